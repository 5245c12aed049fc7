//! The flat tree that grows as the grammar matches.

use std::cell::{Cell, RefCell, RefMut};

use nom::Parser;

use super::input::{Input, Located, Parsed};
use super::recovery::Repairs;
use super::tree::{NO_PARENT, NodeKind, RawToken, Statement, TokenKind};
use crate::diagnostic::code::{self, Code};
use crate::diagnostic::{Diagnostic, Draft, Sink};
use crate::{Dialect, Limits, Source, Span};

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

pub(super) struct Builder<'a> {
    pub(super) text: &'a str,
    pub(super) dialect: Dialect,
    pub(super) repairs: &'a Repairs,
    pub(super) depth_limit: usize,
    pub(super) depth: Cell<usize>,
    /// A variable's text has none, and reports nothing.
    source: Option<&'a Source>,
    irregular: Cell<bool>,
    pub(super) parts: RefCell<Parts>,
}

/// What a parse yields.
pub(super) struct Parts {
    pub(super) tokens: Vec<RawToken>,
    pub(super) statements: Vec<Statement>,
    /// The start and end of each quote whose text is not what stands between its marks.
    pub(super) escaped_quotes: Vec<(u32, u32)>,
    pub(super) sink: Sink,
    /// The object whose block is being read.
    pub(super) parent: u32,
    /// The first token that is in no statement yet.
    pub(super) first_loose_token: u32,
    /// Each `{` that opened nothing, and whose `}` is still to come.
    pub(super) dropped_braces: Vec<u32>,
    /// The `}` of a pair of braces that are part of a value.
    pub(super) brace_in_text: Option<usize>,
    pub(super) blocks_left_open: usize,
    pub(super) blocks_ended_early: usize,
    /// Where the last block that lacks its `}` was taken to end.
    pub(super) last_block_end: Option<usize>,
    pub(super) quote_left_open: bool,
    pub(super) has_unmatched_brace: bool,
}

impl<'a> Builder<'a> {
    pub(super) fn for_script(
        source: &'a Source,
        dialect: Dialect,
        limits: &Limits,
        repairs: &'a Repairs,
    ) -> Self {
        let fits = source.text().len() < u32::MAX as usize
            && super::most_memory_for(source.text(), limits) <= limits.memory;
        let builder = Self::new(
            if fits { source.text() } else { "" },
            Some(source),
            dialect,
            limits,
            repairs,
        );
        if !fits {
            builder.report(code::LIMIT_EXCEEDED, 0, 0, |draft| {
                draft.says("the text is too long to be parsed within the limit on memory")
            });
        }
        // Real scripts have a token for every 12 bytes or so, and a statement for every 40.
        builder.parts.borrow_mut().tokens.reserve(builder.text.len() / 9 + 4);
        builder.parts.borrow_mut().statements.reserve(builder.text.len() / 28 + 4);
        builder
    }

    pub(super) fn for_value(text: &'a str, dialect: Dialect, repairs: &'a Repairs) -> Self {
        Self::new(text, None, dialect, &Limits::default(), repairs)
    }

    fn new(
        text: &'a str,
        source: Option<&'a Source>,
        dialect: Dialect,
        limits: &Limits,
        repairs: &'a Repairs,
    ) -> Self {
        let parts = Parts {
            tokens: Vec::new(),
            statements: Vec::new(),
            escaped_quotes: Vec::new(),
            sink: Sink::new(limits),
            parent: NO_PARENT,
            first_loose_token: 0,
            dropped_braces: Vec::new(),
            brace_in_text: None,
            blocks_left_open: 0,
            blocks_ended_early: 0,
            last_block_end: None,
            quote_left_open: false,
            has_unmatched_brace: false,
        };
        let (depth, irregular) = Default::default();
        Self {
            text,
            dialect,
            repairs,
            depth_limit: limits.nesting_depth,
            depth,
            source,
            irregular,
            parts: RefCell::new(parts),
        }
    }

    pub(super) fn input(&'a self) -> Located<'a> {
        Located::new_extra(self.bytes(), self)
    }

    pub(super) fn finish(self) -> Parts {
        super::recovery::unclosed_dropped_brace(&self);
        self.parts.into_inner()
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    #[inline(always)]
    pub(super) fn push_token(&self, start: usize, end: usize, kind: TokenKind) {
        self.tokens().push(RawToken::new(start, end, kind));
    }

    /// For a leaf that records a run of tokens.
    #[inline(always)]
    pub(super) fn tokens(&self) -> RefMut<'_, Vec<RawToken>> {
        RefMut::map(self.parts.borrow_mut(), |parts| &mut parts.tokens)
    }

    pub(super) fn forget_from(&self, offset: usize) {
        let parts = &mut *self.parts.borrow_mut();
        parts
            .tokens
            .truncate(parts.tokens.partition_point(|token| (token.start as usize) < offset));
        parts.escaped_quotes.truncate(
            parts.escaped_quotes.partition_point(|&(start, _)| (start as usize) < offset),
        );
    }

    pub(super) fn is_value(&self) -> bool {
        self.source.is_none()
    }

    /// Notes that the statement being read has more than plain words and quotes.
    pub(super) fn mark_irregular(&self) {
        self.irregular.set(true);
    }

    pub(super) fn note_escaped_quote(&self, start: usize, end: usize) {
        self.parts.borrow_mut().escaped_quotes.push((start as u32, end as u32));
    }

    /// Whether a symbol at `offset` ends the word before it, as OGRE's lexer sees it.
    pub(super) fn ends_word_at(&self, offset: usize) -> bool {
        let (mut at, mut ends_word) = (offset as u32, false);
        for token in self.parts.borrow().tokens.iter().rev() {
            if token.end != at || token.kind == TokenKind::Quote {
                break;
            }
            ends_word = !ends_word;
            if matches!(token.kind, TokenKind::Word | TokenKind::Variable) {
                break;
            }
            at = token.start;
        }
        ends_word
    }

    #[inline(always)]
    fn push_statement(&self, kind: NodeKind) {
        let parts = &mut *self.parts.borrow_mut();
        let end = parts.tokens.len() as u32;
        parts.statements.push(Statement {
            kind,
            irregular: self.irregular.take(),
            first_token: std::mem::replace(&mut parts.first_loose_token, end),
            header_end: end,
            tokens_end: end,
            next: parts.statements.len() as u32 + 1,
            parent: parts.parent,
        });
    }

    #[inline(always)]
    fn open_object(&self) {
        let parts = &mut *self.parts.borrow_mut();
        parts.parent = parts.statements.len() as u32 - 1;
        parts.first_loose_token = parts.tokens.len() as u32;
        self.depth.set(self.depth.get() + 1);
    }

    #[inline(always)]
    fn close_object(&self) {
        let parts = &mut *self.parts.borrow_mut();
        let next = parts.statements.len() as u32;
        parts.first_loose_token = parts.tokens.len() as u32;
        let object = &mut parts.statements[parts.parent as usize];
        (object.kind, object.next, object.tokens_end) =
            (NodeKind::Object, next, parts.first_loose_token);
        parts.parent = object.parent;
        self.depth.set(self.depth.get() - 1);
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Option<Span> {
        Some(self.source?.between(start as u32, end as u32))
    }

    /// `build` may read the tree.
    pub(super) fn report(
        &self,
        code: Code,
        start: usize,
        end: usize,
        build: impl FnOnce(Draft) -> Diagnostic,
    ) {
        if let Some(span) = self.span(start, end)
            && self.parts.borrow().sink.has_room(code, span.source())
        {
            let diagnostic = build(Draft::new(code, span));
            self.parts.borrow_mut().sink.push(diagnostic);
        }
    }
}
