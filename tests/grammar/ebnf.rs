//! Reads `grammar/ogre-script.ebnf`.

use std::collections::BTreeMap;

use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while1};
use nom::character::complete::{char, multispace0};
use nom::combinator::{all_consuming, opt};
use nom::multi::{many1, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Text(String),
    AnyCharacter,
    Rule(String),
    NotBefore(String),
    After(String),
    Sequence(Vec<Expression>),
    Choice(Vec<Expression>),
    Optional(Box<Expression>),
    Repeated(Box<Expression>),
    Except(Box<Expression>, Box<Expression>),
}

pub type Rules = BTreeMap<String, Expression>;

pub fn file() -> String {
    crate::read("grammar/ogre-script.ebnf")
}

pub fn lines_file() -> String {
    crate::read("grammar/ogre-1.10-lines.ebnf")
}

pub fn rules(text: &str) -> Rules {
    let bare: String = text
        .split("(* ")
        .map(|part| part.split_once(" *)").map_or(part, |halves| halves.1))
        .collect();
    let rule = (token(name), preceded(symbol('='), choice), symbol(';'));
    let (_, list) = all_consuming(terminated(many1(rule), multispace0)).parse(&bare).unwrap();
    let rules: Rules =
        list.iter().map(|(name, body, _)| (name.to_string(), body.clone())).collect();
    assert_eq!(rules.len(), list.len(), "a rule is defined twice");
    rules
}

type Error<'a> = nom::error::Error<&'a str>;

fn token<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Error<'a>>,
) -> impl Parser<&'a str, Output = T, Error = Error<'a>> {
    preceded(multispace0, parser)
}

fn symbol<'a>(symbol: char) -> impl Parser<&'a str, Output = char, Error = Error<'a>> {
    token(char(symbol))
}

fn name(input: &str) -> IResult<&str, &str> {
    take_while1(|letter: char| letter.is_ascii_lowercase() || letter == '_')(input)
}

fn choice(input: &str) -> IResult<&str, Expression> {
    let sequence = separated_list1(symbol(','), term).map(Expression::Sequence);
    separated_list1(symbol('|'), sequence).map(Expression::Choice).parse(input)
}

fn term(input: &str) -> IResult<&str, Expression> {
    let (rest, (wanted, unwanted)) = (primary, opt(preceded(symbol('-'), primary))).parse(input)?;
    Ok(match unwanted {
        Some(unwanted) => (rest, Expression::Except(wanted.into(), unwanted.into())),
        None => (rest, wanted),
    })
}

fn primary(input: &str) -> IResult<&str, Expression> {
    let between = |mark, stop| delimited(symbol(mark), is_not(stop), char(mark));
    let group = |open, close| delimited(symbol(open), choice, symbol(close));
    alt((
        alt((between('"', "\""), between('\'', "'")))
            .map(|text: &str| Expression::Text(text.into())),
        between('?', "?").map(special),
        token(name).map(|name| Expression::Rule(name.into())),
        group('(', ')'),
        group('[', ']').map(|inner| Expression::Optional(inner.into())),
        group('{', '}').map(|inner| Expression::Repeated(inner.into())),
    ))
    .parse(input)
}

fn special(text: &str) -> Expression {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["tab"] => Expression::Text("\t".into()),
        ["CR"] => Expression::Text("\r".into()),
        ["LF"] => Expression::Text("\n".into()),
        ["BOM"] => Expression::Text("\u{feff}".into()),
        ["any", "character"] => Expression::AnyCharacter,
        ["not", "before", rule] => Expression::NotBefore(rule.into()),
        ["after", rule] => Expression::After(rule.into()),
        _ => panic!("there is no special sequence ?{text}?"),
    }
}

impl Expression {
    /// The rules that this names.
    pub fn uses(&self) -> Vec<&str> {
        match self {
            Self::Text(_) | Self::AnyCharacter => Vec::new(),
            Self::Rule(name) | Self::NotBefore(name) | Self::After(name) => vec![name],
            Self::Sequence(parts) | Self::Choice(parts) => {
                parts.iter().flat_map(Self::uses).collect()
            }
            Self::Optional(inner) | Self::Repeated(inner) => inner.uses(),
            Self::Except(wanted, unwanted) => [wanted.uses(), unwanted.uses()].concat(),
        }
    }
}
