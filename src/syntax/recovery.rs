//! What the grammar does with text that breaks its rules: report it, and keep the rest.

use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::multi::{many0_count, many1_count};

use super::builder::{Builder, Parts, node};
use super::input::{Input, Parsed, no_match};
use super::lexical::{any_token, breaks, close_brace, colon, open_brace, quote, variable};
use super::scan;
use super::tree::{NO_PARENT, NodeKind, RawToken, Statement, TokenKind};
use crate::class::Class;
use crate::diagnostic::{Diagnostic, Quoted, code};

/// How far along a line to look for the partner of a glued brace.
const LOOKAHEAD: usize = 256;

/// What an earlier parse of the same text showed to be missing.
#[derive(Default)]
pub(super) struct Repairs {
    cut_quotes: bool,
    missing_braces: usize,
    /// The offset of each object and import, since a header does not show whether a block follows.
    starts: Vec<u32>,
}

impl Repairs {
    /// The repairs for one more parse, if that could place a fault better. There are two at most.
    pub(super) fn next(&self, parts: &Parts, text: &str) -> Option<Self> {
        if self.missing_braces > 0 || !(parts.blocks_left_open > 0 || parts.has_unmatched_brace) {
            return None;
        }
        let runs_on = |token: &RawToken| {
            token.kind == TokenKind::Quote && is_runaway(text.as_bytes(), token.range())
        };
        if !self.cut_quotes && parts.tokens.iter().any(runs_on) {
            return Some(Self { cut_quotes: true, ..Self::default() });
        }
        // Only the last top-level object can hold the ones that should have followed it.
        let open = parts.statements.iter().rposition(|statement| statement.parent == NO_PARENT)?;
        let starts = parts.statements[open..]
            .iter()
            .filter(|statement| matches!(statement.kind, NodeKind::Object | NodeKind::Import))
            .map(|statement| parts.tokens[statement.first_token as usize].start)
            .collect();
        (parts.blocks_left_open > 0).then_some(Self {
            cut_quotes: self.cut_quotes,
            missing_braces: parts.blocks_left_open,
            starts,
        })
    }
}

/// Whether a quote that has a closing mark is taken to end at its line all the same. If the
/// braces balance without that, it is read as OGRE reads it, with a warning.
pub(super) fn cuts_quote(builder: &Builder<'_>, quote: Range<usize>) -> bool {
    let is_runaway = is_runaway(builder.bytes(), quote.clone());
    if is_runaway && !builder.repairs.cut_quotes {
        let line_end = scan::line_end(builder.bytes(), quote.start);
        builder.report(code::UNCLOSED_QUOTE.error_if(false), quote.start, line_end, |draft| {
            let mut diagnostic = draft
                .says("this quote runs on to where the next one seems to open")
                .with_help("add the closing `\"`; OGRE takes all the lines between for text");
            let (mut mark, mut lines) = (diagnostic.span().clone(), diagnostic.span().clone());
            (mark.start, mark.end) = (quote.end as u32 - 1, quote.end as u32);
            lines.start = scan::line_start(builder.bytes(), quote.start) as u32;
            lines.end = scan::line_end(builder.bytes(), quote.end) as u32;
            diagnostic.relate(mark, "it ends here");
            diagnostic.explaining(lines)
        });
    }
    is_runaway && builder.repairs.cut_quotes
}

/// A quote that spans lines, and whose last mark looks more like the opening of another.
fn is_runaway(bytes: &[u8], quote: Range<usize>) -> bool {
    bytes.get(quote.end).is_some_and(|&next| !scan::is_delimiter(next))
        && scan::line_end(&bytes[..quote.end], quote.start) < quote.end
}

/// Matches, taking nothing, before a statement that cannot be inside the open block, provided
/// that the file lacks a `}`.
#[inline(always)]
pub(super) fn block_ends_early(input: Input<'_>) -> Parsed<'_> {
    let builder = input.builder;
    if builder.repairs.missing_braces > 0 && belongs_outside(builder, input.offset()) {
        Ok((input, ()))
    } else {
        no_match()
    }
}

fn belongs_outside(builder: &Builder<'_>, at: usize) -> bool {
    let parts = builder.parts.borrow();
    if parts.blocks_ended_early == builder.repairs.missing_braces
        || builder.repairs.starts.binary_search(&(at as u32)).is_err()
    {
        return false;
    }
    let word = &builder.text[at..scan::word_end(builder.bytes(), at)];
    let mut enclosing = open_objects(&parts)
        .map(|object| Class::of(parts.tokens[object.first_token as usize].lexeme(builder.text)));
    match Class::of(word) {
        Class::Program(_) => enclosing.next() != Some(Class::Pass),
        Class::OverlayElement | Class::OldElement => false,
        Class::Other => word == "import" || (word == "abstract" && indentation(builder, at) == 0),
        Class::Target | Class::TargetOutput => {
            enclosing.any(|class| matches!(class, Class::Target | Class::TargetOutput))
        }
        Class::Emitter | Class::Affector => {
            enclosing.any(|class| matches!(class, Class::Emitter | Class::Affector))
        }
        class => {
            let inside_sibling = |outer| {
                outer == class
                    || (matches!(outer, Class::ProgramRef(_) | Class::TextureUnit)
                        && matches!(class, Class::ProgramRef(_) | Class::TextureUnit))
            };
            class.is_definition() || enclosing.any(inside_sibling)
        }
    }
}

/// The objects whose blocks are being read, innermost first.
fn open_objects(parts: &Parts) -> impl Iterator<Item = &Statement> {
    let statement = |index: u32| parts.statements.get(index as usize);
    std::iter::successors(statement(parts.parent), move |object| statement(object.parent))
}

fn indentation(builder: &Builder<'_>, at: usize) -> usize {
    let start = scan::line_start(builder.bytes(), at);
    scan::blanks_end(builder.bytes(), start) - start
}

/// Stands in for the `}` of a block that ends early or at the end of the text.
#[cold]
pub(super) fn missing_close_brace(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    let mut parts = builder.parts.borrow_mut();
    let object = parts.parent as usize;
    let brace = parts.tokens[parts.statements[object].header_end as usize];
    if input.is_empty() {
        parts.blocks_left_open += 1;
    } else {
        parts.blocks_ended_early += 1;
    }
    // Blocks that end at the same place are one fault, and an open quote may have eaten the brace.
    let is_known = parts.last_block_end.replace(at) == Some(at)
        || (input.is_empty() && parts.quote_left_open && ate_brace(&parts, builder));
    drop(parts);
    if !is_known {
        builder.report(code::UNCLOSED_BRACE, brace.start as usize, brace.end as usize, |draft| {
            describe_open_block(draft.says("this `{` is never closed"), builder, object, at)
        });
    }
    Ok((input, ()))
}

fn ate_brace(parts: &Parts, builder: &Builder<'_>) -> bool {
    parts.escaped_quotes.iter().any(|&(start, end)| {
        let quote = &builder.text[start as usize..end as usize];
        !quote.ends_with('"') && quote.contains('}')
    })
}

fn describe_open_block(
    mut diagnostic: Diagnostic,
    builder: &Builder<'_>,
    object: usize,
    end: usize,
) -> Diagnostic {
    let parts = builder.parts.borrow();
    let start_of = |token: u32| parts.tokens[token as usize].start as usize;
    // The `}` that is really missing belongs to the first block that closed too far to the left.
    let misaligned = parts.statements[object + 1..]
        .iter()
        .filter(|inner| inner.kind == NodeKind::Object)
        .filter(|inner| parts.tokens[inner.tokens_end as usize - 1].kind == TokenKind::CloseBrace)
        .take(LOOKAHEAD)
        .filter(|inner| {
            indentation(builder, start_of(inner.tokens_end - 1))
                < indentation(builder, start_of(inner.first_token))
        })
        .min_by_key(|inner| inner.tokens_end);
    if let Some(brace) = misaligned.map(|inner| start_of(inner.header_end))
        && let Some(span) = builder.span(brace, brace + 1)
    {
        diagnostic.relate(span, "by the indentation, it is this block that lacks its `}`");
    }
    match builder
        .span(end, scan::word_end(builder.bytes(), end))
        .filter(|next| !next.text().is_empty())
    {
        Some(next) => {
            let help = format!(
                "add `}}` before line {}; OGRE loses this object and all that follow it",
                next.line()
            );
            let label = format!("this {} cannot be inside it", Quoted(next.text()));
            diagnostic.with_related(next, label).with_help(help)
        }
        None => diagnostic.with_help("add the missing `}`; OGRE loses this object"),
    }
}

/// A `}` at the top level.
#[cold]
pub(super) fn stray_close_brace(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    let classify = |()| {
        // If it balances a dropped `{`, OGRE's lexer is content and its parser sees a property.
        if builder.parts.borrow_mut().dropped_braces.pop().is_some() {
            return NodeKind::Property;
        }
        builder.parts.borrow_mut().has_unmatched_brace = true;
        builder.report(code::UNMATCHED_BRACE, at, at + 1, |draft| {
            draft
                .says("this `}` closes nothing")
                .with_help("remove it, or add the missing `{`; OGRE reads no further in this file")
        });
        NodeKind::Error
    };
    node(close_brace.map(classify), breaks).parse(input)
}

/// Quotes, variables, colons and `{` where a statement should start.
#[inline]
pub(super) fn stray_tokens(input: Input<'_>) -> Parsed<'_> {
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
            draft.says("OGRE ignores this, because a statement starts with a bare word").with_help(match builder.bytes()[at] {
                b':' => "put the colon on the line of the object's name",
                b'{' => "give the block a class, or remove the brace; its `}` ends the enclosing block",
                b'$' => "a variable can only stand for a value",
                _ => "remove the quotation marks, or start a comment with `//`",
            })
        });
        NodeKind::Error
    };
    node(many1_count(alt((quote, variable, colon, dropped_brace))).map(warn), breaks).parse(input)
}

pub(super) fn unclosed_dropped_brace(builder: &Builder<'_>) {
    let brace = builder.parts.borrow().dropped_braces.first().copied();
    if let Some(at) = brace.map(|at| at as usize) {
        builder.report(code::UNCLOSED_BRACE, at, at + 1, |draft| {
            draft
                .says("this `{` opens no object and is never closed")
                .with_help("remove it")
                .explaining_its_text()
        });
    }
}

fn last_token_end(builder: &Builder<'_>) -> usize {
    builder.parts.borrow().tokens.last().map_or(0, |token| token.end as usize)
}

/// Takes the rest of a broken statement's line. Returns the whole statement's extent.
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
pub(super) fn broken_import(input: Input<'_>) -> Parsed<'_, NodeKind> {
    let (rest, statement) = rest_of_line(input)?;
    input.builder.report(code::MALFORMED_IMPORT, statement.start, statement.end, |draft| {
        draft.says("an import needs a name or `*`, then `from`, then a file").with_help(
            "write `import Name from \"file.material\"`; OGRE builds nothing in this file",
        )
    });
    Ok((rest, NodeKind::Error))
}

#[cold]
pub(super) fn broken_assignment(input: Input<'_>) -> Parsed<'_, NodeKind> {
    let (rest, statement) = rest_of_line(input)?;
    let mut operands = input.builder.text[statement.clone()].split_ascii_whitespace().skip(1);
    let (message, fix) = match (operands.next(), operands.next()) {
        (Some(name), Some(value)) if name.starts_with('$') => (
            format!("the value of {} must be a word or a quote", Quoted(name)),
            format!("set {name} \"{value}\""),
        ),
        (Some(name), None) if name.starts_with('$') => {
            (format!("{} is set to nothing", Quoted(name)), format!("set {name} VALUE"))
        }
        (name, value) => (
            "`set` needs a variable, whose name starts with `$`".to_owned(),
            format!("set ${} {}", name.unwrap_or("name"), value.unwrap_or("VALUE")),
        ),
    };
    input.builder.report(code::MALFORMED_SET, statement.start, statement.end, |draft| {
        draft
            .says(message)
            .with_help(format!("write {}; OGRE builds nothing in this file", Quoted(&fix)))
    });
    Ok((rest, NodeKind::Error))
}

#[cold]
pub(super) fn missing_base(input: Input<'_>) -> Parsed<'_> {
    let end = last_token_end(input.builder);
    input.builder.report(code::MISSING_BASE, end - 1, end, |draft| {
        draft.says("expected the name of a base after `:`").with_help(if input.first() == Some(&b'$') {
            "a base cannot be a variable; OGRE builds nothing in this file"
        } else {
            "name a base, remove the colon, or quote it if it is text; OGRE builds nothing in this file"
        }).explaining_its_text()
    });
    Ok((input, ()))
}

/// Takes the contents of a block past the nesting limit, without recursion.
#[inline(always)]
pub(super) fn too_deep(input: Input<'_>) -> Parsed<'_> {
    if input.builder.depth.get() > input.builder.depth_limit {
        skip_block(input)
    } else {
        no_match()
    }
}

#[cold]
fn skip_block(input: Input<'_>) -> Parsed<'_> {
    let builder = input.builder;
    let end = last_token_end(builder);
    builder.report(code::LIMIT_EXCEEDED, end - 1, end, |draft| {
        draft
            .says(format!("blocks nest more than {} deep", builder.depth_limit))
            .with_help("look for missing `}` above; this block is skipped")
    });
    let (mut rest, mut depth) = (input, 0_usize);
    loop {
        rest = if let Ok((rest, ())) = any_token(rest) {
            rest
        } else if let Ok((rest, ())) = open_brace(rest) {
            depth += 1;
            rest
        } else if depth > 0 && !rest.is_empty() {
            depth -= 1;
            close_brace(rest)?.0
        } else {
            return Ok((rest, ()));
        };
        rest = breaks(rest)?.0;
    }
}

/// Whether the glued brace at `at` is one of a pair inside a value, as in `{a b }c`. OGRE reads
/// both as words and loses nothing. In a variable's text, every glued brace is a word.
#[cold]
pub(super) fn brace_is_text(builder: &Builder<'_>, at: usize) -> bool {
    let bytes = builder.bytes();
    let mut parts = builder.parts.borrow_mut();
    if builder.is_value() || parts.brace_in_text == Some(at) {
        return true;
    }
    if bytes[at] != b'{' || parts.first_loose_token as usize == parts.tokens.len() {
        return false;
    }
    let line = &bytes[at + 1..scan::line_end(&bytes[..bytes.len().min(at + LOOKAHEAD)], at)];
    let partner =
        line.iter().position(|byte| matches!(byte, b'{' | b'}')).map(|distance| at + 1 + distance);
    let is_word = |&close: &usize| {
        bytes[close] == b'}'
            && matches!(bytes[close - 1], b' ' | b'\t')
            && bytes
                .get(close + 1)
                .is_some_and(|&next| !scan::is_delimiter(next) && !matches!(next, b';' | b'/'))
    };
    parts.brace_in_text = partner.filter(is_word);
    parts.brace_in_text.is_some()
}

#[cold]
pub(super) fn glued_brace(builder: &Builder<'_>, at: usize) {
    let end = scan::word_end(builder.bytes(), at + 1);
    let (word, brace) = (&builder.text[at..end], &builder.text[at..=at]);
    builder.report(code::GLUED_BRACE, at, end, |draft| {
        let help = if word == "};" {
            "remove the semicolon".to_owned()
        } else {
            format!("put a space after `{brace}`")
        };
        draft
            .says(format!(
                "OGRE reads {} as one word, not as a brace, and loses the object",
                Quoted(word)
            ))
            .with_help(help)
            .explaining_its_text()
    });
}

#[cold]
pub(super) fn unclosed_comment(builder: &Builder<'_>, at: usize) {
    builder.report(code::UNCLOSED_COMMENT, at, at + 2, |draft| {
        draft
            .says("this `/*` is never closed, so the rest of the file is a comment")
            .with_help("add `*/` where the comment should end")
    });
}

/// Returns the end of the quote's line, where it is taken to end.
#[cold]
pub(super) fn unclosed_quote(builder: &Builder<'_>, at: usize) -> usize {
    let end = scan::line_end(builder.bytes(), at);
    builder.parts.borrow_mut().quote_left_open = true;
    builder.report(code::UNCLOSED_QUOTE, at, end, |draft| {
        let help = if builder.text[at..end].trim_end().ends_with("\\\"") {
            "a backslash keeps the quotation mark after it from closing; use `/` in paths"
        } else {
            "add the closing `\"`; OGRE loses this object and all that follow it"
        };
        let diagnostic = draft.says("this quote is never closed").with_help(help);
        let mut line = diagnostic.span().clone();
        line.start = scan::line_start(builder.bytes(), at) as u32;
        diagnostic.explaining(line)
    });
    end
}
