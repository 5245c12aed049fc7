//! What the combinators run on.
//!
//! `LocatedSpan` counts line breaks whenever it is sliced, which for a slice at every token costs
//! as much as the rest of the parse. So a script is a `LocatedSpan` that advances once for each
//! top-level statement, and [`located`] lends each statement's rules a lighter view of it.

use std::iter::{Copied, Enumerate};
use std::slice::Iter;

use nom::{IResult, Needed, Parser};
use nom_locate::LocatedSpan;

use super::builder::Builder;
use super::tree::NodeKind;
use crate::base::source::LineMark;

pub(super) type Located<'a> = LocatedSpan<&'a [u8], &'a Builder<'a>>;

/// The rest of the text, and the tree that is being built from it.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) rest: &'a [u8],
    pub(super) builder: &'a Builder<'a>,
}

/// A failure carries nothing: it only sends nom to the next alternative. Faults go to the sink.
pub(super) type Parsed<'a, Output = ()> = IResult<Input<'a>, Output, ()>;

/// Runs `rule` on a located span, advances the span past what it took, and notes its line.
#[inline(always)]
pub(super) fn located<'a, Output>(
    mut rule: impl Parser<Input<'a>, Output = Output, Error = ()>,
) -> impl FnMut(Located<'a>) -> IResult<Located<'a>, Output, ()> {
    move |span| {
        let (after, output) = rule.parse(Input { rest: span.fragment(), builder: span.extra })?;
        let rest = nom::Input::take_from(&span, after.offset() - span.location_offset());
        span.extra.parts.borrow_mut().line_marks.push(LineMark::at(&rest));
        Ok((rest, output))
    }
}

pub(super) fn whole<'a>(builder: &'a Builder<'a>) -> Located<'a> {
    Located::new_extra(builder.bytes(), builder)
}

/// Makes a statement of the tokens that `head` matches and whatever `tail` adds to them.
#[inline(always)]
pub(super) fn node<'a>(
    mut head: impl Parser<Input<'a>, Output = NodeKind, Error = ()>,
    mut tail: impl Parser<Input<'a>, Error = ()>,
) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    #[inline(always)]
    move |input| {
        let builder = input.builder;
        let (input, kind) = head.parse(input)?;
        builder.push_statement(kind);
        let (input, _) = tail.parse(input)?;
        Ok((input, ()))
    }
}

/// Makes the latest statement an object, and the parent of the statements that `body` matches.
#[inline(always)]
pub(super) fn nested<'a>(
    mut body: impl Parser<Input<'a>, Error = ()>,
) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    // The one call in the grammar's recursion, so that all the rules around it can be inlined.
    #[inline(never)]
    move |input| {
        input.builder.open_object();
        let (input, _) = body.parse(input)?;
        input.builder.close_object();
        Ok((input, ()))
    }
}

/// Forgets the tokens that `rule` has recorded if it then fails.
pub(super) fn attempt<'a, Output>(
    mut rule: impl Parser<Input<'a>, Output = Output, Error = ()>,
) -> impl FnMut(Input<'a>) -> Parsed<'a, Output> {
    move |input| rule.parse(input).inspect_err(|_| input.builder.forget_from(input.offset()))
}

/// Matches where `rule` does, but takes and records nothing.
pub(super) fn ahead<'a>(
    mut rule: impl Parser<Input<'a>, Error = ()>,
) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    move |input| {
        rule.parse(input)?;
        input.builder.forget_from(input.offset());
        Ok((input, ()))
    }
}

#[inline(always)]
pub(super) fn no_match<'a, Output>() -> Parsed<'a, Output> {
    Err(nom::Err::Error(()))
}

#[inline(always)]
pub(super) fn advance_to(input: Input<'_>, offset: usize) -> Parsed<'_> {
    Ok((Input { rest: &input.builder.bytes()[offset..], ..input }, ()))
}

impl<'a> Input<'a> {
    #[inline(always)]
    pub(super) fn offset(&self) -> usize {
        self.rest.as_ptr().addr() - self.builder.bytes().as_ptr().addr()
    }

    #[inline(always)]
    pub(super) fn first(&self) -> Option<&'a u8> {
        self.rest.first()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }
}

impl<'a> nom::Input for Input<'a> {
    type Item = u8;
    type Iter = Copied<Iter<'a, u8>>;
    type IterIndices = Enumerate<Self::Iter>;

    #[inline(always)]
    fn input_len(&self) -> usize {
        self.rest.len()
    }

    fn take(&self, index: usize) -> Self {
        Self { rest: &self.rest[..index], ..*self }
    }

    fn take_from(&self, index: usize) -> Self {
        Self { rest: &self.rest[index..], ..*self }
    }

    fn take_split(&self, index: usize) -> (Self, Self) {
        (self.take_from(index), self.take(index))
    }

    fn position<P: Fn(u8) -> bool>(&self, predicate: P) -> Option<usize> {
        self.rest.position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.rest.iter_elements()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.rest.iter_indices()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        self.rest.slice_index(count)
    }
}
