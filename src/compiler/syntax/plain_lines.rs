//! A short cut through the grammar, for the lines that hold nothing but simple words.
//!
//! Most lines are like that. Taking a run of them in one loop gives the same tree as
//! `entry` would give one by one, in far less time.

use super::Values;
use super::input::{Input, Parsed, advance_to, no_match};
use super::scan::{self, PlainLine};
use super::tree::{NodeKind, RawToken, TokenKind};

/// Makes a property of each line. A block may follow, which makes an object of the last.
#[inline(never)]
pub(super) fn plain_lines(input: Input<'_>) -> Parsed<'_> {
    let (builder, start) = (input.builder, input.offset());
    // A repair can put a brace before any line.
    if builder.repairs.has_braces() {
        return no_match();
    }
    let (bytes, parts) = (builder.bytes(), &mut *builder.parts.borrow_mut());
    let mut at = start;
    while let Some(line) = scan::plain_line(bytes, at) {
        if may_be_keyword(line.first_word(bytes)) {
            break;
        }
        let known_tokens = parts.tokens.len();
        if !push_words(&line, bytes, &mut parts.tokens) {
            parts.tokens.truncate(known_tokens);
            break;
        }
        parts.push_statement(NodeKind::Property, false);
        at = scan::whitespace_end(bytes, line.end);
    }
    if at == start { no_match() } else { advance_to(input, at) }
}

/// The whole grammar then decides, since a dialect may know a keyword by its beginning.
#[inline(always)]
fn may_be_keyword(word: &[u8]) -> bool {
    matches!(word, b"set" | b"se" | b"s" | b"import" | b"impor" | b"impo" | b"imp" | b"im" | b"i")
}

/// Returns whether all the words were simple ones, and not quotes, variables or comments.
#[inline(always)]
fn push_words(line: &PlainLine, bytes: &[u8], tokens: &mut Vec<RawToken>) -> bool {
    for word in line.words() {
        if !scan::starts_simple_word(bytes[word.start]) {
            return false;
        }
        tokens.push(RawToken::new(word.start, word.end, TokenKind::Word));
    }
    true
}

/// The tokens of a variable's text, if it is nothing but simple words with a space between each.
pub(super) fn plain_words(text: &str) -> Option<Values> {
    u32::try_from(text.len()).ok()?;
    if !scan::starts_simple_word(text.bytes().next()?) {
        return None;
    }
    let mut words = Values::new();
    let end = scan::simple_words(text.as_bytes(), 0, |start, end| {
        words.push(RawToken::new(start, end, TokenKind::Word));
    });
    (end == text.len()).then_some(words)
}
