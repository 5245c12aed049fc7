//! The tokens of a script: one function for each rule of `grammar/ogre-script.ebnf`.
//!
//! Each rule records its token in the tree, and then consumes the gap after it. nom does not force
//! rules to be inlined, so the few rules that run for nearly every token are marked
//! `#[inline(always)]`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while, take_while1};
use nom::combinator::{peek, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, preceded};

use super::characters::{is_blank, is_line_character, is_whitespace, is_word_character};
use super::input::{Input, Parsed, Rule, record};
use super::spelling::{before_name, end_of_mark, spacing, word_start};
use super::token_faults::{check_quote, is_cut, unclosed_quote};
use super::tree::TokenKind;
use crate::base::source::encoding::BYTE_ORDER_MARK;

/// Records the text that `rule` matches as a token, and consumes the gap after it.
fn token<'a>(kind: TokenKind, mut rule: impl Rule<'a>) -> impl FnMut(Input<'a>) -> Parsed<'a> {
    #[inline(always)]
    move |input| gap(record(kind, &mut rule, input)?.0)
}

/// `byte_order_mark = bom , { blank } , [ "//" , { line_character - mark_character } ] ,
/// ? not before line_character ?`
pub(super) fn byte_order_mark(input: Input<'_>) -> Parsed<'_> {
    // Whatever follows is accepted here. `encoding.rs` reports the text that OGRE would misread.
    tag(BYTE_ORDER_MARK).map(drop).parse(input)
}

/// Matches a word that is exactly `text`. In Ogre-Next, any prefix of `text` matches too.
pub(super) fn keyword<'a>(text: &'static str) -> impl Rule<'a, Output = ()> {
    preceded(peek(tag(&text[..1])), move |input| whole_or_abbreviated(text, input))
}

#[inline(never)]
fn whole_or_abbreviated<'a>(keyword: &str, input: Input<'a>) -> Parsed<'a> {
    let may_be_short = input.builder.dialect.abbreviates_keywords();
    let is_meant = |word: &Input<'_>| {
        word.bytes == keyword.as_bytes()
            || (may_be_short && keyword.as_bytes().starts_with(word.bytes))
    };
    token(TokenKind::Word, verify(take_while1(is_word_character), is_meant))(input)
}

/// `words = word , { word }`
pub(super) fn words(input: Input<'_>) -> Parsed<'_> {
    // The closure gives this loop its own inlined copy of `word`.
    let words = many0_count(|input| word(input));
    verify(words, |&count| count > 0).map(drop).parse(input)
}

/// `word = ( bare_text - ( "$" , word_character ) ) , gap`
#[inline(always)]
pub(super) fn word(input: Input<'_>) -> Parsed<'_> {
    token(TokenKind::Word, (word_start, take_while(is_word_character)))(input)
}

/// `variable = ( bare_text - word ) , gap`
pub(super) fn variable(input: Input<'_>) -> Parsed<'_> {
    token(TokenKind::Variable, (tag("$"), before_name, take_while(is_word_character)))
        .map(|()| input.builder.mark_special_token())
        .parse(input)
}

/// `quote = '"' , { '\"' | ? any character ? - '"' } , '"' , gap`
pub(super) fn quote(input: Input<'_>) -> Parsed<'_> {
    let plain_text = take_till1(|byte| matches!(byte, b'"' | b'\\'));
    let contents = many0_count(alt((plain_text, tag("\\\""), tag("\\"))));
    let closed =
        verify(recognize(delimited(tag("\""), contents, tag("\""))), |quote| !is_cut(*quote));
    let unclosed = recognize((tag("\""), take_while(is_line_character))).map(unclosed_quote);
    let mut text = alt((closed.map(check_quote), unclosed));
    // `token` discards the output, so without `parse`, nom would skip the two `map` functions.
    token(TokenKind::Quote, |input| text.parse(input))(input)
}

/// `colon = ( mark - ( "{" | "}" ) ) , gap`
pub(super) fn colon(input: Input<'_>) -> Parsed<'_> {
    token(TokenKind::Colon, (tag(":"), end_of_mark))
        .map(|()| input.builder.mark_special_token())
        .parse(input)
}

/// `open_brace = ( mark - ( "}" | ":" ) ) , gap`
#[inline(always)]
pub(super) fn open_brace(input: Input<'_>) -> Parsed<'_> {
    token(TokenKind::OpenBrace, (tag("{"), end_of_mark))(input)
}

/// `close_brace = ( mark - ( "{" | ":" ) ) , gap`
#[inline(always)]
pub(super) fn close_brace(input: Input<'_>) -> Parsed<'_> {
    token(TokenKind::CloseBrace, (tag("}"), end_of_mark))(input)
}

/// `any_token = word | quote | variable | colon`
pub(super) fn any_token(input: Input<'_>) -> Parsed<'_> {
    alt((word, quote, variable, colon)).parse(input)
}

/// `line_break = ? CR ? | ? LF ?`
pub(super) fn line_break(input: Input<'_>) -> Parsed<'_> {
    alt((tag("\r"), tag("\n"))).map(drop).parse(input)
}

/// `gap = { blank | comment }`
#[inline(always)]
pub(super) fn gap(input: Input<'_>) -> Parsed<'_> {
    spacing(is_blank, input)
}

/// `breaks = { blank | line_break | comment }`
pub(super) fn breaks(input: Input<'_>) -> Parsed<'_> {
    spacing(is_whitespace, input)
}
