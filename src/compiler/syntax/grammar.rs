//! The structure of a script: one function for each rule of `grammar/ogre-script.ebnf`.
//!
//! The tokens record themselves as they match, and [`node`] groups them into statements. Where
//! a rule has begun and cannot go on, its last alternative is a recovery that reports the fault.

use nom::branch::alt;
use nom::combinator::{not, opt};
use nom::multi::many0_count;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::input::{Input, Located, Parsed, located, nested, node};
use super::lexical::{
    any_token, breaks, byte_order_mark, close_brace, colon, gap, keyword, line_break, open_brace,
    quote, variable, word, words,
};
use super::plain_lines::plain_lines;
use super::recovery::{
    block_ends, broken_assignment, broken_import, missing_base, missing_close_brace,
    missing_open_brace, stray_close_brace, stray_tokens, too_deep,
};
use super::tree::NodeKind;

/// `script = ( byte_order_mark | ? not before bom ? ) , breaks , { statement }`
pub(super) fn script(input: Located<'_>) -> IResult<Located<'_>, (), ()> {
    let statements = many0_count(located(alt((statement, stray_close_brace))));
    (located((opt(byte_order_mark), breaks)), statements).map(drop).parse(input)
}

/// `statement = import | assignment | entry - keyword`
#[inline(always)]
fn statement(input: Input<'_>) -> Parsed<'_> {
    alt((plain_entries, import, assignment, entry, stray_tokens)).parse(input)
}

/// `import = "import" , end_of_keyword , atom , ( any_token | line_break , breaks ) , atom ,
/// breaks`
#[inline(always)]
fn import(input: Input<'_>) -> Parsed<'_> {
    let from = alt((any_token, preceded(line_break, breaks)));
    let operands = (atom, from, atom).map(|_| NodeKind::Import);
    node(preceded(keyword("import"), alt((operands, broken_import))), breaks).parse(input)
}

/// `assignment = "set" , end_of_keyword , variable , atom , breaks`
#[inline(always)]
fn assignment(input: Input<'_>) -> Parsed<'_> {
    let operands = (variable, atom).map(|_| NodeKind::Assignment);
    node(preceded(keyword("set"), alt((operands, broken_assignment))), breaks).parse(input)
}

/// `entry = header , breaks , [ block ]`
#[inline(always)]
fn entry(input: Input<'_>) -> Parsed<'_> {
    node(header.map(|()| NodeKind::Property), (breaks, opt(block))).parse(input)
}

/// `header = words , { words | quote | variable | bases }`
#[inline(always)]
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
#[inline(always)]
fn block(input: Input<'_>) -> Parsed<'_> {
    let (input, ()) = open_brace(input).or_else(|_| missing_open_brace(input))?;
    nested(|input| {
        let (input, ()) = breaks(input)?;
        let statements = many0_count(preceded(not(block_ends), statement));
        let (input, ()) = alt((too_deep, statements.map(drop))).parse(input)?;
        match close_brace(input) {
            Ok((input, ())) => breaks(input),
            Err(_) => missing_close_brace(input),
        }
    })(input)
}

/// `atom = word | quote`
fn atom(input: Input<'_>) -> Parsed<'_> {
    alt((word, quote)).parse(input)
}

/// `value = gap , { words | quote | variable }`
pub(super) fn value(input: Input<'_>) -> Parsed<'_> {
    (gap, many0_count(alt((words, quote, variable)))).map(drop).parse(input)
}

/// Takes any number of [`entry`] whose headers are simple, of which only the last can have a block.
#[inline(always)]
fn plain_entries(lines: Input<'_>) -> Parsed<'_> {
    let (input, ()) = plain_lines(lines)?;
    let (input, ()) = if input.first() == Some(&b'/') { breaks(input)? } else { (input, ()) };
    block(input).or(Ok((input, ())))
}
