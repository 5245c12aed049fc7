//! The structure of a script: one function for each rule of `grammar/ogre-script.ebnf`.
//!
//! The rules for tokens add them to the tree as they match, and [`node`] groups them into
//! statements. If a rule can fail after it has started to match, its last alternative is a recovery
//! rule that reports the error.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{not, opt};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::input::{Input, Parsed, nested, node};
use super::lexical::{
    any_token, breaks, byte_order_mark, close_brace, colon, gap, keyword, line_break, open_brace,
    quote, variable, word, words,
};
use super::recovery::{
    block_ends, broken_assignment, broken_import, missing_base, missing_close_brace,
    missing_open_brace, stray_close_brace, stray_tokens, too_deep,
};
use super::tree::NodeKind;

/// `script = ( byte_order_mark | ? not before bom ? ) , breaks , { statement }`
pub(super) fn script(input: Input<'_>) -> Parsed<'_> {
    let statements = many0_count(alt((statement, stray_close_brace)));
    (opt(byte_order_mark), breaks, statements).map(drop).parse(input)
}

/// `statement = import | assignment | entry - keyword`
fn statement(input: Input<'_>) -> Parsed<'_> {
    alt((import, assignment, entry, stray_tokens)).parse(input)
}

/// `import = "import" , end_of_keyword , atom , ( any_token | line_break , breaks ) , atom ,
/// breaks`
fn import(input: Input<'_>) -> Parsed<'_> {
    let from = alt((any_token, preceded(line_break, breaks)));
    let operands = (atom, from, atom).map(|_| NodeKind::Import);
    node(preceded(keyword("import"), alt((operands, broken_import))), breaks).parse(input)
}

/// `assignment = "set" , end_of_keyword , variable , atom , breaks`
fn assignment(input: Input<'_>) -> Parsed<'_> {
    let operands = (variable, atom).map(|_| NodeKind::Assignment);
    node(preceded(keyword("set"), alt((operands, broken_assignment))), breaks).parse(input)
}

/// `entry = header , breaks , [ block ]`
fn entry(input: Input<'_>) -> Parsed<'_> {
    node(header.map(|()| NodeKind::Property), (breaks, opt(block))).parse(input)
}

/// `header = words , { words | quote | variable | bases }`
fn header(input: Input<'_>) -> Parsed<'_> {
    let rest = preceded(not(line_break), many0_count(alt((words, quote, variable, bases))));
    (words, opt(rest)).map(drop).parse(input)
}

/// `bases = colon , breaks , atom , { atom }`
fn bases(input: Input<'_>) -> Parsed<'_> {
    let names = (breaks, atom, many0_count(atom)).map(drop);
    preceded(colon, alt((names, missing_base))).parse(input)
}

/// `block = open_brace , breaks , { statement } , close_brace , breaks`
fn block(input: Input<'_>) -> Parsed<'_> {
    let statements = many0_count(preceded(not(block_ends), statement)).map(drop);
    let end = alt((terminated(close_brace, breaks), missing_close_brace));
    let contents = (breaks, alt((too_deep, statements)), end);
    preceded(alt((open_brace, missing_open_brace)), nested(contents)).parse(input)
}

/// `atom = word | quote`
fn atom(input: Input<'_>) -> Parsed<'_> {
    alt((word, quote)).parse(input)
}

/// `value = gap , { words | quote | variable }`
pub(super) fn value(input: Input<'_>) -> Parsed<'_> {
    (gap, many0_count(alt((words, quote, variable)))).map(drop).parse(input)
}
