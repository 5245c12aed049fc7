//! What the grammar does with text that breaks its rules: report it, and keep the rest.

mod blocks;
mod statements;
mod tokens;

use std::ops::Range;

pub(super) use blocks::*;
pub(super) use statements::*;
pub(super) use tokens::*;

use super::builder::{Builder, Parts};
use super::scan;
use super::tree::{NO_PARENT, NodeKind, RawToken, TokenKind};

/// How far along a line to look for the partner of a glued brace.
const LOOKAHEAD: usize = 256;

/// What an earlier parse of the same text showed to be missing.
#[derive(Default)]
pub(super) struct Repairs {
    cut_quotes: bool,
    /// The offset of each header that lacks its `{`.
    open_headers: Vec<u32>,
    missing_braces: usize,
    /// The offset of each object and import, since a header does not show whether a block follows.
    starts: Vec<u32>,
}

impl Repairs {
    /// The repairs for one more parse, if that could place a fault better. There are three at most.
    pub(super) fn next(&self, parts: &Parts, text: &str) -> Option<Self> {
        if self.missing_braces > 0 || !(parts.blocks_left_open > 0 || parts.has_unmatched_brace) {
            return None;
        }
        let runs_on = |token: &RawToken| {
            token.kind == TokenKind::Quote && is_runaway(text.as_bytes(), token.range())
        };
        if !self.cut_quotes && parts.tokens.iter().any(runs_on) {
            return Some(Self { cut_quotes: true, ..Self::default() });
        }
        if self.open_headers.is_empty() {
            let open_headers = blocks::headers_without_braces(parts, text);
            if !open_headers.is_empty() {
                return Some(Self { cut_quotes: self.cut_quotes, open_headers, ..Self::default() });
            }
        }
        // Only the last top-level object can hold the ones that should have followed it.
        let open = parts.statements.iter().rposition(|statement| statement.parent == NO_PARENT)?;
        let starts = parts.statements[open..]
            .iter()
            .filter(|statement| matches!(statement.kind, NodeKind::Object | NodeKind::Import))
            .map(|statement| parts.tokens[statement.first_token as usize].start)
            .collect();
        (parts.blocks_left_open > 0).then_some(Self {
            cut_quotes: self.cut_quotes,
            open_headers: self.open_headers.clone(),
            missing_braces: parts.blocks_left_open,
            starts,
        })
    }
}

/// A quote that spans lines, and whose last mark looks more like the opening of another.
pub(crate) fn is_runaway(bytes: &[u8], quote: Range<usize>) -> bool {
    bytes.get(quote.end).is_some_and(|&next| !scan::is_delimiter(next))
        && scan::line_end(&bytes[..quote.end], quote.start) < quote.end
}

fn last_token_end(builder: &Builder<'_>) -> usize {
    builder.parts.borrow().tokens.last().map_or(0, |token| token.end as usize)
}
