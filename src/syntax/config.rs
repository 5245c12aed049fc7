//! The grammar of `resources.cfg`. It is not INI: nothing is escaped, and a tab or a colon can
//! stand for `=`.

use nom::branch::alt;
use nom::bytes::complete::{is_a, is_not};
use nom::character::complete::{char, one_of};
use nom::combinator::{rest, value};
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Parser};

const SEPARATORS: &str = "\t:=";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Line<'a> {
    Section(&'a str),
    Setting {
        key: &'a str,
        value: &'a str,
    },
    /// A comment, or a line with no separator.
    Nothing,
}

pub(crate) fn line(text: &str) -> Line<'_> {
    alt((comment, section, setting)).parse(text.trim()).map_or(Line::Nothing, |(_, line)| line)
}

fn comment(input: &str) -> IResult<&str, Line<'_>, ()> {
    value(Line::Nothing, one_of("#@")).parse(input)
}

fn section(input: &str) -> IResult<&str, Line<'_>, ()> {
    preceded(char('['), rest)
        .map_opt(|name: &str| name.strip_suffix(']').map(Line::Section))
        .parse(input)
}

fn setting(input: &str) -> IResult<&str, Line<'_>, ()> {
    separated_pair(is_not(SEPARATORS), is_a(SEPARATORS), rest)
        .map(|(key, value): (&str, &str)| Line::Setting { key: key.trim(), value: value.trim() })
        .parse(input)
}
