//! Error recovery for the script grammar. Each rule reports a syntax error, and lets parsing
//! continue.

mod blocks;
mod statements;

pub(super) use blocks::*;
pub(super) use statements::*;

use super::builder::{Builder, Parts, Repairs};
use super::scan::is_runaway;
use super::tree::{NO_PARENT, NodeKind, RawToken, TokenKind};
use crate::Dialect;

impl Repairs {
    /// Returns the repairs for another parse, if that could locate an error more precisely. A text
    /// is parsed again at most three times.
    pub(super) fn next(&self, parts: &Parts, text: &str, dialect: Dialect) -> Option<Self> {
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
            let open_headers = blocks::headers_without_braces(parts, text, dialect);
            if !open_headers.is_empty() {
                return Some(Self { cut_quotes: self.cut_quotes, open_headers, ..Self::default() });
            }
        }
        // An unclosed block swallows all later objects, so only the last top-level object matters.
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

fn last_token_end(builder: &Builder<'_>) -> usize {
    builder.parts.borrow().tokens.last().map_or(0, |token| token.end as usize)
}
