//! Reporting braces that are glued to a word, and quoted strings and comments that are not closed.

use super::builder::Builder;
use super::characters::is_word_character;
use super::input::Input;
use super::scan::{self, is_runaway};
use crate::base::diagnostic::{Edit, Quoted, code};

/// The maximum number of bytes to search along a line for the partner of a glued brace.
const LOOKAHEAD: usize = 256;

/// Returns `true` if the glued brace at `at` is one of a pair inside a value, as in `{a b }c`. OGRE
/// reads both braces as parts of words, and loses nothing. In a variable's value, every glued brace
/// is part of a word.
#[cold]
pub(super) fn brace_is_text(builder: &Builder<'_>, at: usize) -> bool {
    let bytes = builder.bytes();
    let mut parts = builder.parts.borrow_mut();
    if builder.is_value() || parts.brace_in_text == Some(at) {
        return true;
    }
    if bytes[at] != b'{' || parts.first_loose_token as usize == parts.tokens.len() {
        return false;
    }
    let line = &bytes[at + 1..scan::line_end(&bytes[..bytes.len().min(at + LOOKAHEAD)], at)];
    let partner =
        line.iter().position(|byte| matches!(byte, b'{' | b'}')).map(|distance| at + 1 + distance);
    let is_word = |&close: &usize| {
        bytes[close] == b'}'
            && matches!(bytes[close - 1], b' ' | b'\t')
            && bytes
                .get(close + 1)
                .is_some_and(|&next| is_word_character(next) && !matches!(next, b';' | b'/'))
    };
    parts.brace_in_text = partner.filter(is_word);
    parts.brace_in_text.is_some()
}

#[cold]
pub(super) fn glued_brace(builder: &Builder<'_>, at: usize) {
    let end = scan::word_end(builder.bytes(), at + 1);
    let (word, brace) = (&builder.text[at..end], &builder.text[at..=at]);
    builder.report(code::GLUED_BRACE, at, end, |draft| {
        let (help, corrected) = if word == "};" {
            ("remove the semicolon".to_owned(), brace.to_owned())
        } else {
            (format!("put a space after `{brace}`"), format!("{brace} {}", &word[1..]))
        };
        draft
            .with_message(format!(
                "OGRE reads {} as one word, not as a brace, and loses the object",
                Quoted(word)
            ))
            .with_help(help)
            .with_unsafe_fix(builder.span(at, end).map(|word| Edit::replace(word, corrected)))
            .explaining_its_text()
    });
}

#[cold]
pub(super) fn unclosed_comment(comment: Input<'_>) {
    let (builder, at) = (comment.builder, comment.offset());
    builder.report(code::UNCLOSED_COMMENT, at, at + 2, |draft| {
        draft
            .with_message("this `/*` is never closed, so the rest of the file is a comment")
            .with_help("add `*/` where the comment should end")
    });
}

/// Reports a quoted string that is not closed, and is therefore assumed to end with its line.
#[cold]
pub(super) fn unclosed_quote(quote: Input<'_>) {
    let (builder, at, end) = (quote.builder, quote.offset(), quote.range().end);
    builder.parts.borrow_mut().quote_left_open = true;
    builder.report(code::UNCLOSED_QUOTE, at, end, |draft| {
        let help = if builder.text[at..end].trim_end().ends_with("\\\"") {
            "the backslash escapes the closing quotation mark; use `/` in paths"
        } else {
            "add the closing `\"`; OGRE loses this object and all that follow it"
        };
        let diagnostic = draft.with_message("this quote is never closed").with_help(help);
        let mut line = diagnostic.span().clone();
        let text = line.part(0, line.text().trim_end().len());
        let diagnostic = diagnostic.with_unsafe_fix(Edit::after(&text, "\""));
        line.start = scan::line_start(builder.bytes(), at) as u32;
        diagnostic.explaining(line)
    });
    check_quote(quote);
}

/// Returns `true` if a quoted string should end with its first line even though it has a closing
/// mark.
///
/// That happens only when an earlier parse found unbalanced braces. Otherwise, the string is read
/// as OGRE reads it, and the lints report it.
pub(super) fn is_cut(quote: Input<'_>) -> bool {
    let is_runaway = is_runaway(quote.builder.bytes(), quote.range());
    if is_runaway {
        quote.builder.mark_special_token();
    }
    is_runaway && quote.builder.repairs.cut_quotes
}

/// Records the facts about a quoted string that later stages need.
pub(super) fn check_quote(quote: Input<'_>) {
    // The resolver must see a string that starts like a variable, to warn that it is not expanded.
    if quote.bytes.starts_with(b"\"$") {
        quote.builder.mark_special_token();
    }
    let is_closed = matches!(quote.bytes, [b'"', .., b'"']);
    if !is_closed || quote.bytes.contains(&b'\\') {
        quote.builder.note_escaped_quote(quote.range());
    }
}
