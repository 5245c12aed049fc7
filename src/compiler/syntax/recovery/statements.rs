//! Error recovery for statements that start with the wrong token, or are incomplete.

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::multi::{many0_count, many1_count};

use super::last_token_end;
use crate::Span;
use crate::base::diagnostic::{Edit, Quoted, code};
use crate::compiler::syntax::builder::Builder;
use crate::compiler::syntax::escapes::quoted;
use crate::compiler::syntax::input::{Input, Parsed, no_match, node};
use crate::compiler::syntax::lexical::{
    any_token, breaks, close_brace, colon, open_brace, quote, variable,
};
use crate::compiler::syntax::tree::NodeKind;

/// Recovers from a `}` at the top level.
#[cold]
pub(in crate::compiler::syntax) fn stray_close_brace(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    let classify = |()| {
        // If it matches a dropped `{`, OGRE's lexer accepts it and its parser reads a property.
        if builder.parts.borrow_mut().dropped_braces.pop().is_some() {
            return NodeKind::Property;
        }
        if !builder.dialect.counts_braces() {
            return report_ignored_brace(builder, at);
        }
        builder.parts.borrow_mut().has_unmatched_brace = true;
        builder.report(code::UNMATCHED_BRACE, at, at + 1, |draft| {
            draft
                .with_message("this `}` closes nothing")
                .with_help("remove it, or add the missing `{`; OGRE reads no further in this file")
                .with_unsafe_fix(builder.span(at, at + 1).map(|span| Edit::remove_statement(&span)))
        });
        NodeKind::Error
    };
    node(close_brace.map(classify), breaks).parse(input)
}

fn report_ignored_brace(builder: &Builder<'_>, at: usize) -> NodeKind {
    builder.report(code::UNMATCHED_BRACE.as_warning(), at, at + 1, |draft| {
        draft
            .with_message("this `}` closes nothing, and Ogre-Next ignores it")
            .with_help("remove it, or add the missing `{`")
            .with_unsafe_fix(builder.span(at, at + 1).map(|span| Edit::remove_statement(&span)))
    });
    NodeKind::Property
}

/// Recovers from quoted strings, variables, colons and `{` at the start of a statement.
pub(in crate::compiler::syntax) fn stray_tokens(input: Input<'_>) -> Parsed<'_> {
    if matches!(input.first(), None | Some(b'}')) { no_match() } else { skip_stray_tokens(input) }
}

#[cold]
fn skip_stray_tokens(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    let dropped_brace = |input| {
        let (rest, ()) = open_brace(input)?;
        builder.parts.borrow_mut().dropped_braces.push(input.offset() as u32);
        Ok((rest, ()))
    };
    let warn = |_| {
        builder.report(code::IGNORED_TEXT, at, last_token_end(builder), |draft| {
            draft
                .with_message(
                    "OGRE ignores this, because a statement must start with a plain, unquoted word",
                )
                .with_help(match builder.bytes()[at] {
                    b':' => "put the colon on the line of the object's name",
                    b'{' => {
                        "give the block a class, or remove the brace; its \
                     `}` ends the enclosing block"
                    }
                    b'$' => "a variable can only be used as a value",
                    _ => "remove the quotation marks, or start a comment with `//`",
                })
                .with_unsafe_fix(builder.span(at, last_token_end(builder)).and_then(unquoted))
        });
        NodeKind::Error
    };
    node(many1_count(alt((quote, variable, colon, dropped_brace))).map(warn), breaks).parse(input)
}

/// Returns an edit that removes the quotation marks, if `quote` is a single plain word.
fn unquoted(quote: Span) -> Option<Edit> {
    let word = quote.text().strip_prefix('"')?.strip_suffix('"')?;
    (quoted(word) == word).then(|| Edit::replace(quote.clone(), word))
}

pub(in crate::compiler::syntax) fn unclosed_dropped_brace(builder: &Builder<'_>) {
    let brace = builder.parts.borrow().dropped_braces.first().copied();
    if let Some(at) = brace.map(|at| at as usize) {
        builder.report(code::UNCLOSED_BRACE, at, at + 1, |draft| {
            draft
                .with_message("this `{` opens no object and is never closed")
                .with_help("remove it")
                .with_unsafe_fix(builder.span(at, at + 1).map(|span| Edit::remove_statement(&span)))
                .explaining_its_text()
        });
    }
}

/// Consumes the rest of a broken statement's line. Returns the range of the whole statement.
fn rest_of_line(input: Input<'_>) -> Parsed<'_, Range<usize>> {
    let builder = input.builder;
    // The alternative that failed may have recorded tokens past this point.
    builder.forget_from(input.offset());
    let (rest, _) = many0_count(any_token).parse(input)?;
    let parts = builder.parts.borrow();
    Ok((
        rest,
        parts.tokens[parts.first_loose_token as usize].start as usize..last_token_end(builder),
    ))
}

#[cold]
pub(in crate::compiler::syntax) fn broken_import(input: Input<'_>) -> Parsed<'_, NodeKind> {
    let (rest, statement) = rest_of_line(input)?;
    input.builder.report(code::MALFORMED_IMPORT, statement.start, statement.end, |draft| {
        draft.with_message("an import needs a name or `*`, then `from`, then a file").with_help(
            "write `import Name from \"file.material\"`; OGRE builds nothing in this file",
        )
    });
    Ok((rest, NodeKind::Error))
}

#[cold]
pub(in crate::compiler::syntax) fn broken_assignment(input: Input<'_>) -> Parsed<'_, NodeKind> {
    let (rest, statement) = rest_of_line(input)?;
    let mut operands = input.builder.text[statement.clone()].split_ascii_whitespace().skip(1);
    let (message, fix) = match (operands.next(), operands.next()) {
        (Some(name), Some(value)) if name.starts_with('$') => (
            format!("the value of {} must be a word or a quoted string", Quoted(name)),
            format!("set {name} \"{value}\""),
        ),
        (Some(name), None) if name.starts_with('$') => {
            (format!("{} is not given a value", Quoted(name)), format!("set {name} VALUE"))
        }
        (name, value) => (
            "`set` needs a variable, whose name starts with `$`".to_owned(),
            format!("set ${} {}", name.unwrap_or("name"), value.unwrap_or("VALUE")),
        ),
    };
    // Offer a fix only for three words. Otherwise it would contain a placeholder, or drop words.
    let is_whole = input.builder.text[statement.clone()].split_ascii_whitespace().count() == 3;
    let place = input.builder.span(statement.start, statement.end).filter(|_| is_whole);
    input.builder.report(code::MALFORMED_SET, statement.start, statement.end, |draft| {
        draft
            .with_message(message)
            .with_help(format!("write {}; OGRE builds nothing in this file", Quoted(&fix)))
            .with_unsafe_fix(place.map(|span| Edit::replace(span, fix)))
    });
    Ok((rest, NodeKind::Error))
}

#[cold]
pub(in crate::compiler::syntax) fn missing_base(input: Input<'_>) -> Parsed<'_> {
    let end = last_token_end(input.builder);
    input.builder.report(code::MISSING_BASE, end - 1, end, |draft| {
        draft
            .with_message("expected the name of a base after `:`")
            .with_help(if input.first() == Some(&b'$') {
                "a base cannot be a variable; OGRE builds nothing in this file"
            } else {
                "name a base, remove the colon, or put it in quotation marks if it is part of a \
                 name or value; OGRE builds nothing in this file"
            })
            .explaining_its_text()
    });
    Ok((input, ()))
}
