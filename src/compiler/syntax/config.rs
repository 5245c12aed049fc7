//! The grammar of `resources.cfg`. It is not INI: nothing is escaped, and a tab or a colon can
//! stand for `=`.

use nom::branch::alt;
use nom::bytes::complete::{is_a, is_not, take_till};
use nom::character::complete::{char, one_of};
use nom::combinator::{consumed, rest, value};
use nom::multi::many0;
use nom::sequence::{preceded, separated_pair};
use nom::{IResult, Input, Parser};
use nom_locate::LocatedSpan;

use crate::{Source, Span};

const SEPARATORS: &str = "\t:=";

type Text<'a> = LocatedSpan<&'a str>;
type Parsed<'a, Output> = IResult<Text<'a>, Output, ()>;

pub(crate) struct Setting {
    /// The name of the enclosing section. It is empty for a line before the first section.
    pub(crate) section: Span,
    pub(crate) line: Span,
    pub(crate) key: Span,
    pub(crate) value: Span,
}

#[derive(Clone)]
enum Line<'a> {
    Section(Text<'a>),
    Setting {
        whole: Text<'a>,
        key: Text<'a>,
        value: Text<'a>,
    },
    /// A comment, or a line with no separator.
    Nothing,
}

pub(crate) fn parse(source: &Source) -> Vec<Setting> {
    let span = |text: Text<'_>| {
        let start = text.location_offset();
        source.between(start as u32, (start + text.len()) as u32)
    };
    let mut settings = Vec::new();
    let mut section = source.between(0, 0);
    let lines = many0(line).parse(Text::new(source.text())).map(|(_, lines)| lines);
    for line in lines.unwrap_or_default() {
        match line {
            Line::Section(name) => {
                section = span(name);
            }
            Line::Setting { whole, key, value } => {
                settings.push(Setting {
                    section: section.clone(),
                    line: span(whole),
                    key: span(trim(key)),
                    value: span(trim(value)),
                });
            }
            Line::Nothing => {}
        }
    }
    settings
}

fn line(input: Text<'_>) -> Parsed<'_, Line<'_>> {
    let line_breaks = take_till(|character| !matches!(character, '\r' | '\n'));
    let (input, text) = preceded(line_breaks, is_not("\r\n")).parse(input)?;
    let line = alt((comment, section, setting)).parse(trim(text));
    Ok((input, line.map_or(Line::Nothing, |(_, line)| line)))
}

fn comment(input: Text<'_>) -> Parsed<'_, Line<'_>> {
    value(Line::Nothing, one_of("#@")).parse(input)
}

fn section(input: Text<'_>) -> Parsed<'_, Line<'_>> {
    preceded(char('['), rest)
        .map_opt(|name: Text<'_>| Some(Line::Section(name.take(name.strip_suffix(']')?.len()))))
        .parse(input)
}

fn setting(input: Text<'_>) -> Parsed<'_, Line<'_>> {
    consumed(separated_pair(is_not(SEPARATORS), is_a(SEPARATORS), rest))
        .map(|(whole, (key, value))| Line::Setting { whole, key, value })
        .parse(input)
}

fn trim(text: Text<'_>) -> Text<'_> {
    let text = text.take_from(text.len() - text.trim_start_matches([' ', '\t']).len());
    text.take(text.trim_end_matches([' ', '\t']).len())
}
