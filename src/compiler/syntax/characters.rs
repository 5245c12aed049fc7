//! The rules under "Characters" in `grammar/ogre-script.ebnf` that need no context.
//!
//! They are generic over the grammar's input and plain bytes, so the tree can also use them to
//! recognise the comments between its tokens.

use nom::branch::alt;
use nom::bytes::complete::{tag, take, take_until, take_while};
use nom::combinator::{peek, rest, success, value, verify};
use nom::multi::many1_count;
use nom::sequence::preceded;
use nom::{Compare, FindSubstring, IResult, Input, Parser};

/// Bytes that nom can compare with a string and search for one.
pub(super) trait Text:
    Input<Item = u8> + Compare<&'static str> + FindSubstring<&'static str>
{
}

impl<T: Input<Item = u8> + Compare<&'static str> + FindSubstring<&'static str>> Text for T {}

/// How a comment ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comment {
    Line,
    Block,
    Unclosed,
}

/// `comment = "/" , ( rest_of_line | rest_of_block , { rest_of_block } ,
/// ( rest_of_line | ? not before star ? ) )`
pub(super) fn comment<T: Text>(input: T) -> IResult<T, Comment, ()> {
    let ending = alt((rest_of_line, unclosed_block, success(Comment::Block)));
    let blocks = preceded(many1_count(rest_of_block), ending);
    preceded(tag("/"), alt((rest_of_line, blocks, unclosed_block))).parse(input)
}

/// `rest_of_line = "/" , { line_character }`
fn rest_of_line<T: Text>(input: T) -> IResult<T, Comment, ()> {
    value(Comment::Line, (tag("/"), take_while(is_line_character))).parse(input)
}

/// `rest_of_block = "*/" | star , { ? any character ? - "*/" } , "*/"`
fn rest_of_block<T: Text>(input: T) -> IResult<T, (), ()> {
    value((), (peek(tag("*")), take_until("*/"), tag("*/"))).parse(input)
}

/// Matches a block comment that is never closed. As in OGRE, it runs to the end of the text.
fn unclosed_block<T: Text>(input: T) -> IResult<T, Comment, ()> {
    value(Comment::Unclosed, (tag("*"), rest)).parse(input)
}

/// Matches one byte for which `is_in_class` returns `true`. nom's `satisfy` is not suitable,
/// because it would treat a byte above 127 as a character of two bytes.
pub(super) fn one<T: Text>(
    is_in_class: impl Fn(u8) -> bool,
) -> impl Parser<T, Output = T, Error = ()> {
    verify(take(1_usize), move |byte: &T| byte.iter_elements().all(&is_in_class))
}

/// Builds a lookup table for a set of bytes. A lookup takes half as many instructions as comparing
/// a byte with each member.
const fn class(mut members: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = members {
        (table[*byte as usize], members) = (true, rest);
    }
    table
}

/// `blank = " " | ? tab ?`
pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Returns `true` for a space, a tab or a line break.
pub(super) fn is_whitespace(byte: u8) -> bool {
    (const { &class(b" \t\r\n") })[usize::from(byte)]
}

/// `line_character = ? any character ? - line_break`
pub(super) fn is_line_character(byte: u8) -> bool {
    !(const { &class(b"\r\n") })[usize::from(byte)]
}

/// `word_character = line_character - ( blank | mark_character )`
pub(super) fn is_word_character(byte: u8) -> bool {
    !(const { &class(b" \t\r\n{}:") })[usize::from(byte)]
}

/// Returns `true` for a word character that does not start a quoted string or a variable.
pub(super) fn is_letter(byte: u8) -> bool {
    !(const { &class(b" \t\r\n{}:$\"") })[usize::from(byte)]
}
