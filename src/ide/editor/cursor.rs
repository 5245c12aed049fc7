//! The context of a cursor, in text that may be incomplete.

use std::ops::Range;

use crate::compiler::ast::{Object, Script};
use crate::compiler::syntax::TokenKind;
use crate::compiler::syntax::tree::RawToken;

pub(super) struct Cursor<'a> {
    /// The blocks that are open at the cursor, innermost first.
    pub(super) blocks: Vec<Object<'a>>,
    /// The words of the statement that come before the cursor's word.
    pub(super) before: Vec<&'a str>,
    /// The words of the statement that come after the cursor's word, on the same line.
    pub(super) after: Vec<&'a str>,
    /// The range of the word at the cursor, which is empty between words.
    pub(super) word: Range<u32>,
}

impl<'a> Cursor<'a> {
    /// Returns the context at `offset`, or `None` inside a comment.
    pub(super) fn at(script: &'a Script, offset: u32) -> Option<Self> {
        let (tree, text) = (script.syntax().storage(), script.source().text());
        let here = script.source().span(offset as usize..offset as usize)?;
        let is_comment = |kind| matches!(kind, TokenKind::LineComment | TokenKind::BlockComment);
        let mut tokens = script.syntax().root().tokens();
        let touched = tokens.find(|token| token.span().end >= offset && offset > 0);
        let is_past = |end: u32| offset == end && text[..offset as usize].ends_with("*/");
        if touched.is_some_and(|token| is_comment(token.kind()) && !is_past(token.span().end)) {
            return None;
        }

        let is_brace =
            |token: &RawToken| matches!(token.kind, TokenKind::OpenBrace | TokenKind::CloseBrace);
        let is_word = |token: &&RawToken| !is_brace(token) && token.kind != TokenKind::Colon;
        let line_start = text[..offset as usize].rfind(['\r', '\n']).map_or(0, |at| at as u32 + 1);
        let line_end = here.to_end_of_line().end;
        let (earlier, later) = tree.tokens_around(offset);
        let touching =
            earlier.last().filter(|token| token.end >= offset && token.start >= line_start);
        let starting = later.first().filter(|token| token.start == offset);
        // A string that is not closed yet runs into the following lines, so we cut it at the end of
        // this line.
        let word = touching.filter(is_word).or(starting.filter(is_word));
        let word = word.map_or(offset..offset, |token| token.start..token.end.min(line_end));

        let plain = |token: &RawToken| token.lexeme(text).trim_matches('"');
        let earlier = tree.tokens_around(word.start).0;
        let before =
            earlier.iter().rev().take_while(|token| token.start >= line_start && !is_brace(token));
        let mut before = Vec::from_iter(before.map(plain));
        before.reverse();
        let after = tree.tokens_around(word.end).1.iter();
        let after = after
            .take_while(|token| token.start < line_end && !is_brace(token))
            .map(plain)
            .collect();
        Some(Self { blocks: open_blocks(script, earlier), before, after, word })
    }
}

/// Returns the blocks that are open after the tokens `earlier`, innermost first.
///
/// The parser guesses where an unclosed block ends, but for a cursor that block is still open. So
/// we count the braces ourselves, from the start of the last definition.
fn open_blocks<'a>(script: &'a Script, earlier: &[RawToken]) -> Vec<Object<'a>> {
    let end = earlier.last().map_or(0, |token| token.end);
    let begun = script.objects().take_while(|object| object.span().start < end);
    let last =
        begun.filter(|object| object.is_abstract() || object.class_id().is_definition()).last();
    let start = last.map_or(0, |object| object.span().start);
    let mut open = Vec::new();
    for token in &earlier[earlier.partition_point(|token| token.start < start)..] {
        match token.kind {
            TokenKind::OpenBrace => open.push(token.start),
            TokenKind::CloseBrace => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().rev().filter_map(|brace| script.objects_at(brace).next()).collect()
}
