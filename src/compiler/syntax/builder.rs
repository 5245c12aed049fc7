//! Builds the flat syntax tree while the grammar matches the text.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::kind::Grammar;
use super::tree::{NO_PARENT, NodeKind, RawToken, Statement, SyntaxTree, TokenKind};
use crate::base::diagnostic::code::{self, Code};
use crate::base::diagnostic::{Diagnostic, Draft, Sink};
use crate::{Dialect, Limits, Source, Span};

/// The missing braces and quotation marks that an earlier parse of the same text detected.
#[derive(Default)]
pub(super) struct Repairs {
    pub(super) cut_quotes: bool,
    /// The offset of each header that lacks its `{`.
    pub(super) open_headers: Vec<u32>,
    pub(super) missing_braces: usize,
    /// The offset of each object and import. A header alone does not show whether a block follows
    /// it.
    pub(super) starts: Vec<u32>,
}

pub(super) struct Builder<'a> {
    pub(super) text: &'a str,
    pub(super) dialect: Dialect,
    pub(super) repairs: &'a Repairs,
    pub(super) depth_limit: usize,
    pub(super) depth: Cell<usize>,
    /// The source, or `None` when parsing a variable's value, for which nothing is reported.
    source: Option<&'a Source>,
    has_special_tokens: Cell<bool>,
    pub(super) parts: RefCell<Parts>,
}

/// The output of a parse, and the state that error recovery needs.
pub(super) struct Parts {
    pub(super) tokens: Vec<RawToken>,
    pub(super) statements: Vec<Statement>,
    /// The start and end of each quoted string that has escapes or is not closed.
    pub(super) escaped_quotes: Vec<(u32, u32)>,
    pub(super) sink: Sink,
    /// The index of the object whose block is being parsed.
    pub(super) parent: u32,
    /// The index of the first token that does not belong to a statement yet.
    pub(super) first_loose_token: u32,
    /// The offset of each `{` that did not open a block, and whose `}` has not been seen yet.
    pub(super) dropped_braces: Vec<u32>,
    /// The offset of the `}` in a pair of braces that is part of a value.
    pub(super) brace_in_text: Option<usize>,
    pub(super) blocks_left_open: usize,
    pub(super) blocks_ended_early: usize,
    /// The offset at which the last block without a `}` was assumed to end.
    pub(super) last_block_end: Option<usize>,
    pub(super) quote_left_open: bool,
    pub(super) has_unmatched_brace: bool,
}

impl Parts {
    pub(super) fn into_tree(self, source: Source, grammar: Grammar) -> SyntaxTree {
        let Self { tokens, statements, escaped_quotes, sink, .. } = self;
        SyntaxTree::new(source, grammar, tokens, statements, &escaped_quotes, sink.into_vec())
    }
}

impl<'a> Builder<'a> {
    pub(super) fn for_script(
        source: &'a Source,
        dialect: Dialect,
        limits: &Limits,
        repairs: &'a Repairs,
    ) -> Self {
        let fits = source.text().len() < u32::MAX as usize
            && super::most_memory_for(source.text(), dialect, limits) <= limits.memory;
        let mut builder = Self::new(
            if fits { source.text() } else { "" },
            Some(source),
            dialect,
            limits,
            repairs,
        );
        if !fits {
            builder.report(code::LIMIT_EXCEEDED, 0, 0, |draft| {
                draft.with_message("the text is too long to parse within the memory limit")
            });
        }
        // Real scripts have a token for every 12 bytes or so, and a statement for every 40.
        let (length, parts) = (builder.text.len(), builder.parts.get_mut());
        parts.tokens = Vec::with_capacity(length / 9 + 4);
        parts.statements = Vec::with_capacity(length / 28 + 4);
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
        let (depth, has_special_tokens) = Default::default();
        Self {
            text,
            dialect,
            repairs,
            depth_limit: limits.nesting_depth,
            depth,
            source,
            has_special_tokens,
            parts: RefCell::new(parts),
        }
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    #[inline(always)]
    pub(super) fn push_token(&self, range: Range<usize>, kind: TokenKind) {
        self.parts.borrow_mut().tokens.push(RawToken::new(range.start, range.end, kind));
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

    /// Records that the current statement contains more than plain words and quoted strings.
    pub(super) fn mark_special_token(&self) {
        self.has_special_tokens.set(true);
    }

    pub(super) fn note_escaped_quote(&self, quote: Range<usize>) {
        self.parts.borrow_mut().escaped_quotes.push((quote.start as u32, quote.end as u32));
    }

    /// Returns `true` if OGRE's lexer would treat a symbol at `offset` as the end of the preceding
    /// word.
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

    /// Groups the tokens that do not belong to a statement yet into a new statement.
    #[inline(always)]
    pub(super) fn push_statement(&self, kind: NodeKind) {
        let parts = &mut *self.parts.borrow_mut();
        let end = parts.tokens.len() as u32;
        parts.statements.push(Statement {
            kind,
            has_special_tokens: self.has_special_tokens.take(),
            first_token: std::mem::replace(&mut parts.first_loose_token, end),
            header_end: end,
            tokens_end: end,
            next: parts.statements.len() as u32 + 1,
            parent: parts.parent,
        });
    }

    pub(super) fn open_object(&self) {
        let parts = &mut *self.parts.borrow_mut();
        parts.parent = parts.statements.len() as u32 - 1;
        parts.first_loose_token = parts.tokens.len() as u32;
        self.depth.set(self.depth.get() + 1);
    }

    pub(super) fn close_object(&self) {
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

    /// Reports a problem. The parts are not borrowed while `build` runs, so it may read the tree.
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
