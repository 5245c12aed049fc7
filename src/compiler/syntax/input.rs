//! The input type of the grammar, and the combinators that build the tree.
//!
//! The input is like a `LocatedSpan` that tracks only its offset. `LocatedSpan` counts line breaks
//! whenever it is sliced, which makes compiling much slower, and line numbers are rarely needed.

use std::iter::{Copied, Enumerate};
use std::ops::Range;
use std::slice::Iter;

use nom::{
    Check, Compare, CompareResult, Complete, Emit, FindSubstring, IResult, Needed, Offset, OutputM,
    Parser,
};

use super::builder::Builder;
use super::tree::{NodeKind, TokenKind};

/// A part of the text, and the tree that is being built from it.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) builder: &'a Builder<'a>,
}

/// The result of a rule. The error is empty, because it only makes nom try the next alternative.
/// Syntax errors are reported to the sink.
pub(super) type Parsed<'a, Output = ()> = IResult<Input<'a>, Output, ()>;

/// Any parser of an [`Input`].
pub(super) trait Rule<'a>: Parser<Input<'a>, Error = ()> {}

impl<'a, P: Parser<Input<'a>, Error = ()>> Rule<'a> for P {}

pub(super) fn whole<'a>(builder: &'a Builder<'a>) -> Input<'a> {
    Input { bytes: builder.bytes(), builder }
}

/// Adds the text that `rule` matches to the tree, as one token.
#[inline(always)]
pub(super) fn record<'a>(
    kind: TokenKind,
    rule: &mut impl Rule<'a>,
    input: Input<'a>,
) -> Parsed<'a> {
    // This is `recognize`, in the mode in which nom builds no output.
    let (rest, ()) = rule.process::<OutputM<Check, Emit, Complete>>(input)?;
    input.builder.push_token(input.offset()..rest.offset(), kind);
    Ok((rest, ()))
}

/// Creates a statement from the tokens that `head` matches, and then runs `tail`, which can add a
/// block to the statement.
pub(super) fn node<'a>(
    mut head: impl Rule<'a, Output = NodeKind>,
    mut tail: impl Rule<'a>,
) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    move |input| {
        let builder = input.builder;
        let (input, kind) = head.parse(input)?;
        builder.push_statement(kind);
        let (input, _) = tail.parse(input)?;
        Ok((input, ()))
    }
}

/// Makes the latest statement an object, and the parent of the statements that `body` matches.
pub(super) fn nested<'a>(mut body: impl Rule<'a>) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    move |input| {
        input.builder.open_object();
        let (input, _) = body.parse(input)?;
        input.builder.close_object();
        Ok((input, ()))
    }
}

/// Runs `rule`, and discards the tokens that it has recorded if it fails.
pub(super) fn attempt<'a, Output>(
    mut rule: impl Rule<'a, Output = Output>,
) -> impl FnMut(Input<'a>) -> Parsed<'a, Output> {
    move |input| rule.parse(input).inspect_err(|_| input.builder.forget_from(input.offset()))
}

/// Succeeds if `rule` matches, but consumes no input and records no tokens.
pub(super) fn ahead<'a>(mut rule: impl Rule<'a>) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    move |input| {
        rule.parse(input)?;
        input.builder.forget_from(input.offset());
        Ok((input, ()))
    }
}

pub(super) fn no_match<'a, Output>() -> Parsed<'a, Output> {
    Err(nom::Err::Error(()))
}

impl<'a> Input<'a> {
    pub(super) fn offset(&self) -> usize {
        self.bytes.as_ptr().addr() - self.builder.bytes().as_ptr().addr()
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.offset()..self.offset() + self.bytes.len()
    }

    pub(super) fn first(&self) -> Option<&'a u8> {
        self.bytes.first()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }
}

impl<'a> nom::Input for Input<'a> {
    type Item = u8;
    type Iter = Copied<Iter<'a, u8>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        self.bytes.len()
    }

    fn take(&self, index: usize) -> Self {
        Self { bytes: &self.bytes[..index], ..*self }
    }

    fn take_from(&self, index: usize) -> Self {
        Self { bytes: &self.bytes[index..], ..*self }
    }

    fn take_split(&self, index: usize) -> (Self, Self) {
        (self.take_from(index), self.take(index))
    }

    fn position<P: Fn(u8) -> bool>(&self, predicate: P) -> Option<usize> {
        self.bytes.position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.bytes.iter_elements()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.bytes.iter_indices()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        self.bytes.slice_index(count)
    }
}

impl Offset for Input<'_> {
    fn offset(&self, later: &Self) -> usize {
        self.bytes.offset(later.bytes)
    }
}

impl Compare<&str> for Input<'_> {
    fn compare(&self, text: &str) -> CompareResult {
        // The whole text is in memory, so a match is never incomplete.
        if self.bytes.starts_with(text.as_bytes()) {
            CompareResult::Ok
        } else {
            CompareResult::Error
        }
    }

    fn compare_no_case(&self, text: &str) -> CompareResult {
        self.bytes.compare_no_case(text)
    }
}

impl FindSubstring<&str> for Input<'_> {
    fn find_substring(&self, text: &str) -> Option<usize> {
        self.bytes.find_substring(text)
    }
}
