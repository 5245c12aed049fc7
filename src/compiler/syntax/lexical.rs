//! The tokens: the grammar's leaves.
//!
//! These are the only hand-tuned parsers. Each scans plain bytes, records its tokens, and
//! advances once, past its gap.

use super::builder::Builder;
use super::input::{Input, Parsed, advance_to, no_match};
use super::tree::{RawToken, TokenKind};
use super::{scan, token_faults};

/// `byte_order_mark = bom , { blank } , [ "//" , { line_character - mark_character } ] ,
/// ? not before line_character ?`
pub(super) fn byte_order_mark(input: Input<'_>) -> Parsed<'_> {
    const MARK: char = '\u{feff}';
    if input.builder.text.starts_with(MARK) {
        advance_to(input, MARK.len_utf8())
    } else {
        no_match()
    }
}

/// A word with exactly this text or, in Ogre-Next, with any beginning of it.
#[inline]
pub(super) fn keyword(text: &'static str) -> impl Fn(Input<'_>) -> Parsed<'_> {
    #[inline(always)]
    move |input| match input.rest.strip_prefix(text.as_bytes()) {
        Some(rest) if rest.first().is_none_or(|&byte| scan::is_delimiter(byte)) => word(input),
        None if input.first() == text.as_bytes().first() => abbreviation(input, text),
        _ => no_match(),
    }
}

#[cold]
fn abbreviation<'a>(input: Input<'a>, keyword: &str) -> Parsed<'a> {
    let written = &input.rest[..scan::word_end(input.rest, 1)];
    let is_meant =
        input.builder.dialect.abbreviates_keywords() && keyword.as_bytes().starts_with(written);
    if is_meant { word(input) } else { no_match() }
}

/// `words = word , { word }`
#[inline(always)]
pub(super) fn words(input: Input<'_>) -> Parsed<'_> {
    let builder = input.builder;
    let mut at = input.offset();
    while starts_word(builder, at) {
        at = take_simple_words(builder, at);
        if matches!(builder.bytes().get(at), Some(b'\r' | b'\n')) {
            break;
        }
        at = gap_end(builder, at);
    }
    if at == input.offset() { no_match() } else { advance_to(input, at) }
}

/// `word = ( bare_text - ( "$" , word_character ) ) , gap`
pub(super) fn word(input: Input<'_>) -> Parsed<'_> {
    let at = input.offset();
    if starts_word(input.builder, at) {
        advance_to(input, take_word(input.builder, at, TokenKind::Word))
    } else {
        no_match()
    }
}

/// `variable = ( bare_text - word ) , gap`
#[inline]
pub(super) fn variable(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    if input.first() != Some(&b'$') || starts_word(builder, at) {
        return no_match();
    }
    builder.mark_special_token();
    advance_to(input, take_word(builder, at, TokenKind::Variable))
}

/// `quote = '"' , { '\"' | ? any character ? - '"' } , '"' , gap`
#[inline]
pub(super) fn quote(input: Input<'_>) -> Parsed<'_> {
    if input.first() == Some(&b'"') {
        advance_to(input, take_quote(input.builder, input.offset()))
    } else {
        no_match()
    }
}

/// `colon = ( mark - ( "{" | "}" ) ) , gap`
#[inline]
pub(super) fn colon(input: Input<'_>) -> Parsed<'_> {
    let (rest, ()) = punctuation(input, b':', TokenKind::Colon)?;
    input.builder.mark_special_token();
    Ok((rest, ()))
}

/// `open_brace = ( mark - ( "}" | ":" ) ) , gap`
#[inline(always)]
pub(super) fn open_brace(input: Input<'_>) -> Parsed<'_> {
    punctuation(input, b'{', TokenKind::OpenBrace)
}

/// `close_brace = ( mark - ( "{" | ":" ) ) , gap`
#[inline(always)]
pub(super) fn close_brace(input: Input<'_>) -> Parsed<'_> {
    punctuation(input, b'}', TokenKind::CloseBrace)
}

/// `any_token = word | quote | variable | colon`
pub(super) fn any_token(input: Input<'_>) -> Parsed<'_> {
    word(input).or_else(|_| quote(input)).or_else(|_| variable(input)).or_else(|_| colon(input))
}

/// `line_break = ? CR ? | ? LF ?`
#[inline(always)]
pub(super) fn line_break(input: Input<'_>) -> Parsed<'_> {
    if matches!(input.first(), Some(b'\r' | b'\n')) {
        advance_to(input, input.offset() + 1)
    } else {
        no_match()
    }
}

/// `gap = { blank | comment }`
pub(super) fn gap(input: Input<'_>) -> Parsed<'_> {
    advance_to(input, gap_end(input.builder, input.offset()))
}

/// `breaks = { blank | line_break | comment }`
#[inline(always)]
pub(super) fn breaks(input: Input<'_>) -> Parsed<'_> {
    let builder = input.builder;
    let at = scan::whitespace_end(builder.bytes(), input.offset());
    advance_to(
        input,
        if builder.bytes().get(at) == Some(&b'/') { comments_end(builder, at) } else { at },
    )
}

fn comments_end(builder: &Builder<'_>, mut at: usize) -> usize {
    while let Some(end) = comment_end(builder, at) {
        at = scan::whitespace_end(builder.bytes(), end);
    }
    at
}

#[inline(always)]
fn gap_end(builder: &Builder<'_>, mut at: usize) -> usize {
    let bytes = builder.bytes();
    // Most gaps are empty or one space.
    at += usize::from(bytes.get(at) == Some(&b' '));
    if matches!(bytes.get(at), Some(b' ' | b'\t' | b'/')) { long_gap_end(builder, at) } else { at }
}

fn long_gap_end(builder: &Builder<'_>, start: usize) -> usize {
    let mut at = scan::blanks_end(builder.bytes(), start);
    while let Some(end) = comment_end(builder, at) {
        at = scan::blanks_end(builder.bytes(), end);
    }
    at
}

#[inline(always)]
fn comment_end(builder: &Builder<'_>, at: usize) -> Option<usize> {
    if builder.bytes().get(at) != Some(&b'/') {
        return None;
    }
    let comment = scan::comment(builder.bytes(), at)?;
    if !comment.closed {
        token_faults::unclosed_comment(builder, at);
    }
    Some(comment.end)
}

/// Comments need no test here, because the token before has taken them with its gap.
#[inline(always)]
fn starts_word(builder: &Builder<'_>, at: usize) -> bool {
    let first = builder.bytes().get(at);
    first.is_some_and(|&byte| scan::starts_simple_word(byte)) || starts_unusual_word(builder, at)
}

fn starts_unusual_word(builder: &Builder<'_>, at: usize) -> bool {
    match builder.bytes().get(at) {
        None | Some(b'"' | b'\r' | b'\n') => false,
        Some(b':' | b'{' | b'}') if stands_alone(builder, at) => false,
        Some(b'$' | b':' | b'{' | b'}') => symbol_starts_word(builder, at),
        Some(_) => true,
    }
}

fn symbol_starts_word(builder: &Builder<'_>, at: usize) -> bool {
    match builder.bytes()[at] {
        b'$' => stands_alone(builder, at) && builder.dialect.lone_dollar_is_word(),
        b':' => is_glued(builder, at),
        _ => is_glued(builder, at) && token_faults::brace_is_text(builder, at),
    }
}

#[inline(always)]
pub(super) fn stands_alone(builder: &Builder<'_>, at: usize) -> bool {
    builder.bytes().get(at + 1).is_none_or(|&next| scan::is_delimiter(next))
}

/// Whether OGRE takes the brace or colon at `at` as the start of a word. It does if more follows
/// directly, unless the symbol ends a word; in a run of symbols, every other one ends a word.
#[inline(always)]
pub(super) fn is_glued(builder: &Builder<'_>, at: usize) -> bool {
    !stands_alone(builder, at) && !builder.ends_word_at(at)
}

#[inline(always)]
fn take_word(builder: &Builder<'_>, at: usize, kind: TokenKind) -> usize {
    let end = scan::word_end(builder.bytes(), at + 1);
    builder.push_token(at, end, kind);
    gap_end(builder, end)
}

/// Returns where the last word ends.
#[inline(always)]
fn take_simple_words(builder: &Builder<'_>, at: usize) -> usize {
    let mut tokens = builder.tokens();
    scan::simple_words(builder.bytes(), at, |start, end| {
        tokens.push(RawToken::new(start, end, TokenKind::Word));
    })
}

fn take_quote(builder: &Builder<'_>, at: usize) -> usize {
    let bytes = builder.bytes();
    let closed =
        scan::quote_end(bytes, at).filter(|&end| !token_faults::cuts_quote(builder, at..end));
    let end = closed.unwrap_or_else(|| token_faults::unclosed_quote(builder, at));
    // A quote that starts like a variable is worth a look, since OGRE does not expand it.
    if bytes.get(at + 1) == Some(&b'$') {
        builder.mark_special_token();
    }
    if closed.is_none() || bytes[at..end].contains(&b'\\') {
        builder.note_escaped_quote(at, end);
    }
    builder.push_token(at, end, TokenKind::Quote);
    gap_end(builder, end)
}

#[inline(always)]
fn punctuation(input: Input<'_>, symbol: u8, kind: TokenKind) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    if input.first() != Some(&symbol) {
        return no_match();
    }
    if is_glued(builder, at) {
        if symbol_starts_word(builder, at) {
            return no_match();
        }
        token_faults::glued_brace(builder, at);
    }
    builder.push_token(at, at + 1, kind);
    advance_to(input, gap_end(builder, at + 1))
}
