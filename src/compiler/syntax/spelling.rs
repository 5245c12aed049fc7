//! The lexical rules that depend on the dialect or on the preceding tokens.
//!
//! The rare cases are kept out of line, so that the common ones are small enough to be inlined.

use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::combinator::{consumed, recognize, verify};
use nom::multi::many0_count;
use nom::{Input as _, Parser};

use super::builder::Builder;
use super::characters::{self, Comment, is_letter, one};
use super::input::{Input, Parsed, no_match};
use super::scan::continues_word;
use super::token_faults::{brace_is_text, glued_brace, unclosed_comment};

/// `{ space | comment }`, where `is_space` defines which bytes are spaces.
#[inline(always)]
pub(super) fn spacing(is_space: impl Fn(u8) -> bool + Copy, input: Input<'_>) -> Parsed<'_> {
    let (input, _) = take_while(is_space)(input)?;
    if input.first() == Some(&b'/') {
        return Ok((input.take_from(length_of_comments(is_space, input)), ()));
    }
    Ok((input, ()))
}

#[inline(never)]
fn length_of_comments(is_space: impl Fn(u8) -> bool, input: Input<'_>) -> usize {
    let mut comments = recognize(many0_count((comment, take_while(is_space))));
    comments.parse(input).map_or(0, |(_, text)| text.input_len())
}

/// Matches a comment, and reports it if it is never closed.
fn comment(input: Input<'_>) -> Parsed<'_> {
    let (rest, (text, ending)) = consumed(characters::comment).parse(input)?;
    if ending == Comment::Unclosed {
        unclosed_comment(text);
    }
    Ok((rest, ()))
}

/// `word_start = word_character - ( '"' | "//" | "/*" ) | ":" - mark`, but not a variable's `$`.
pub(super) fn word_start(input: Input<'_>) -> Parsed<'_> {
    // There is no need to test for a comment, because the previous token's gap has consumed it.
    let symbol = one(|byte| matches!(byte, b'$' | b':' | b'{' | b'}'));
    let symbol = verify(symbol, |symbol: &Input<'_>| starts_word(symbol.builder, symbol.offset()));
    alt((one(is_letter), symbol)).map(drop).parse(input)
}

/// Matches after a `$` that starts a variable, without consuming anything.
pub(super) fn before_name(input: Input<'_>) -> Parsed<'_> {
    if starts_word(input.builder, input.offset() - 1) { no_match() } else { Ok((input, ())) }
}

/// Matches after a brace or colon that is a token of its own, without consuming anything.
pub(super) fn end_of_mark(input: Input<'_>) -> Parsed<'_> {
    let is_mark =
        !continues_word(input.bytes, 0) || is_mark_anyway(input.builder, input.offset() - 1);
    if is_mark { Ok((input, ())) } else { no_match() }
}

/// Returns `true` if the brace or colon at `at` is a token even though a word character follows it.
/// A glued brace that OGRE would misread is reported, but still counts as a token so that the
/// object is kept.
#[inline(never)]
fn is_mark_anyway(builder: &Builder<'_>, at: usize) -> bool {
    let is_mark = !starts_word(builder, at);
    if is_mark && is_glued(builder, at) {
        glued_brace(builder, at);
    }
    is_mark
}

/// Returns `true` if the `$`, colon or brace at `at` is the first character of a word.
#[inline(never)]
fn starts_word(builder: &Builder<'_>, at: usize) -> bool {
    match builder.bytes()[at] {
        b'$' => builder.dialect.lone_dollar_is_word() && !continues_word(builder.bytes(), at + 1),
        b':' => is_glued(builder, at),
        _ => is_glued(builder, at) && brace_is_text(builder, at),
    }
}

/// Returns `true` if OGRE reads the brace or colon at `at` as the start of a word.
///
/// It does so if a word character follows directly, unless the symbol ends the preceding word. In a
/// run of symbols, every second symbol ends a word.
fn is_glued(builder: &Builder<'_>, at: usize) -> bool {
    continues_word(builder.bytes(), at + 1) && !builder.ends_word_at(at)
}
