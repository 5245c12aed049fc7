//! Error recovery for blocks that lack a brace, or are nested too deeply.

use super::last_token_end;
use crate::Dialect;
use crate::base::class::Class;
use crate::base::diagnostic::{Diagnostic, Edit, Quoted, code};
use crate::base::sorting::IndirectSort;
use crate::compiler::syntax::builder::{Builder, Parts};
use crate::compiler::syntax::input::{Input, Parsed, no_match};
use crate::compiler::syntax::lexical::{any_token, breaks, close_brace, open_brace};
use crate::compiler::syntax::scan;
use crate::compiler::syntax::tree::{NodeKind, Statement, TokenKind};

/// The maximum number of blocks whose indentation is checked to find the block that lacks its `}`.
const MAX_BLOCKS_COMPARED: usize = 256;

/// Matches before a `}` that is not part of a word, without consuming it. If the file lacks a `}`,
/// this also matches before a statement that cannot be inside the open block.
pub(in crate::compiler::syntax) fn block_ends(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    if (input.first() == Some(&b'}') && !scan::continues_word(builder.bytes(), at + 1))
        || (builder.repairs.missing_braces > 0 && belongs_outside(builder, at))
    {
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
    let class_of = |word| Class::meant_by(word, builder.dialect);
    let mut enclosing = open_objects(&parts)
        .map(|object| class_of(parts.tokens[object.first_token as usize].lexeme(builder.text)));
    match class_of(word) {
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

/// Returns the objects whose blocks are currently open, innermost first.
fn open_objects(parts: &Parts) -> impl Iterator<Item = &Statement> {
    let statement = |index: u32| parts.statements.get(index as usize);
    std::iter::successors(statement(parts.parent), move |object| statement(object.parent))
}

fn indentation(builder: &Builder<'_>, at: usize) -> usize {
    let start = scan::line_start(builder.bytes(), at);
    scan::blanks_end(builder.bytes(), start) - start
}

/// Finds the headers that seem to lack a `{`, by pairing each unmatched `}` with an earlier header
/// that has no block. Returns their offsets.
pub(super) fn headers_without_braces(parts: &Parts, text: &str, dialect: Dialect) -> Vec<u32> {
    let first_of = |statement: &Statement| parts.tokens[statement.first_token as usize];
    let class_of =
        |statement: &Statement| Class::meant_by(first_of(statement).lexeme(text), dialect);
    let (mut candidates, mut headers) = (Vec::new(), Vec::new());
    for statement in &parts.statements {
        let (first, class) = (first_of(statement), class_of(statement));
        let parent = parts.statements.get(statement.parent as usize).map(class_of);
        // In a program, `target` is a property.
        let is_child = match class {
            Class::Target => parent == Some(Class::Technique),
            _ => parent.is_some() && class.is_nested(),
        };
        let is_definition =
            parent.is_none() && (class.is_definition() || first.lexeme(text) == "abstract");
        let is_element = class.is_overlay_element();
        match statement.kind {
            NodeKind::Object if is_definition && !is_element => candidates.clear(),
            NodeKind::Property if is_definition || is_element || is_child => {
                candidates.push(first.start);
            }
            NodeKind::Error if first.kind == TokenKind::CloseBrace => {
                headers.extend(candidates.pop())
            }
            _ => {}
        }
    }
    headers.indirect_sort();
    headers
}

/// Matches in place of the `{` after a header that [`headers_without_braces`] has found.
pub(in crate::compiler::syntax) fn missing_open_brace(input: Input<'_>) -> Parsed<'_> {
    if !input.builder.repairs.open_headers.is_empty() && report_if_open_header(input.builder) {
        Ok((input, ()))
    } else {
        no_match()
    }
}

#[cold]
fn report_if_open_header(builder: &Builder<'_>) -> bool {
    let parts = builder.parts.borrow();
    let Some(header) = parts.statements.last() else { return false };
    let start = parts.tokens[header.first_token as usize].start;
    let end = parts.tokens[header.header_end as usize - 1].end;
    drop(parts);
    let is_open = builder.repairs.open_headers.binary_search(&start).is_ok();
    if is_open {
        builder.report(code::UNMATCHED_BRACE, start as usize, end as usize, |draft| {
            draft
                .with_message("this header has no `{`, so a `}` further down closes nothing")
                .with_help("add `{` after it; OGRE builds nothing in this file")
                .with_unsafe_fix(
                    builder.span(start as usize, end as usize).map(|span| Edit::after(&span, " {")),
                )
        });
    }
    is_open
}

/// Matches in place of the `}` of a block that is ended early, or is open at the end of the text.
#[cold]
pub(in crate::compiler::syntax) fn missing_close_brace(input: Input<'_>) -> Parsed<'_> {
    let (builder, at) = (input.builder, input.offset());
    let mut parts = builder.parts.borrow_mut();
    let object = parts.parent as usize;
    // A block that lacks both braces may have no tokens at all.
    let first = (parts.statements[object].header_end as usize).min(parts.tokens.len() - 1);
    let brace = parts.tokens[first];
    if input.is_empty() {
        parts.blocks_left_open += 1;
    } else {
        parts.blocks_ended_early += 1;
    }
    // Report only one of the blocks that end at the same place, and none if an unclosed quoted
    // string may have swallowed the brace.
    let is_known = parts.last_block_end.replace(at) == Some(at)
        || (input.is_empty()
            && parts.quote_left_open
            && unclosed_quote_contains_brace(&parts, builder));
    drop(parts);
    if !is_known {
        builder.report(code::UNCLOSED_BRACE, brace.start as usize, brace.end as usize, |draft| {
            describe_open_block(draft.with_message("this `{` is never closed"), builder, object, at)
        });
    }
    Ok((input, ()))
}

fn unclosed_quote_contains_brace(parts: &Parts, builder: &Builder<'_>) -> bool {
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
    // The missing `}` probably belongs to the first block whose `}` is indented less than its
    // header.
    let misaligned = parts.statements[object + 1..]
        .iter()
        .filter(|inner| inner.kind == NodeKind::Object)
        .filter(|inner| parts.tokens[inner.tokens_end as usize - 1].kind == TokenKind::CloseBrace)
        .filter(|inner| parts.tokens[inner.header_end as usize].kind == TokenKind::OpenBrace)
        .take(MAX_BLOCKS_COMPARED)
        .filter(|inner| {
            indentation(builder, start_of(inner.tokens_end - 1))
                < indentation(builder, start_of(inner.first_token))
        })
        .min_by_key(|inner| inner.tokens_end);
    if let Some(brace) = misaligned.map(|inner| start_of(inner.header_end))
        && let Some(span) = builder.span(brace, brace + 1)
    {
        diagnostic
            .relate(span, "judging by the indentation, this is the block that is missing its `}`");
    }
    diagnostic = diagnostic.with_unsafe_fix(closing_braces(builder, &parts, misaligned, end));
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

/// Returns an edit that closes the `misaligned` block if there is one, and otherwise closes the
/// blocks that end at `end`.
fn closing_braces(
    builder: &Builder<'_>,
    parts: &Parts,
    misaligned: Option<&Statement>,
    end: usize,
) -> Option<Edit> {
    let span_of = |token: u32| {
        let range = parts.tokens.get(token as usize)?.range();
        builder.span(range.start, range.end)
    };
    let (blocks, last_token): (Vec<_>, _) = match misaligned {
        Some(block) => (vec![block], block.tokens_end.checked_sub(2)?),
        None => {
            let next = Class::meant_by(
                &builder.text[end..scan::word_end(builder.bytes(), end)],
                builder.dialect,
            );
            let count = if next.is_nested() { 1 } else { usize::MAX };
            (open_objects(parts).take(count).collect(), parts.tokens.len() as u32 - 1)
        }
    };
    let last = span_of(last_token)?;
    let mut text = String::new();
    for block in blocks {
        text.extend([last.line_break(), span_of(block.first_token)?.indentation(), "}"]);
    }
    Some(Edit::after(&last.with_its_comment(), text))
}

/// Skips the contents of a block that exceeds the nesting limit, without recursion.
pub(in crate::compiler::syntax) fn too_deep(input: Input<'_>) -> Parsed<'_> {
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
            .with_message(format!("blocks nest more than {} deep", builder.depth_limit))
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
