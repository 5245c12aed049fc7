//! Error recovery for lines that match no rule. Like OGRE 1.10, it mostly skips them.

use nom::Parser;
use nom::branch::alt;

use super::tokens::{
    ELEMENT_WORDS, SEPARATORS, TEMPLATE_WORD, close_line, filler, import_word, include_word, line,
    open_brace, open_line, phrase, rest_of_line,
};
use crate::Span;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::syntax::builder::Builder;
use crate::compiler::syntax::input::{Input, Parsed, ahead, no_match};
use crate::compiler::syntax::tree::NodeKind;

/// Skips to the next `{`, even in the middle of a line, as OGRE does after a font's name.
pub(super) fn skip_to_open_brace(input: Input<'_>) -> Parsed<'_> {
    let mut rest = input;
    while !rest.is_empty() && rest.first() != Some(&b'{') {
        let before_brace = line(rest).split('{').next().unwrap_or_default();
        (rest, _) = (phrase(before_brace), filler).parse(rest)?;
    }
    report_skipped(input, rest);
    Ok(open_brace(rest).unwrap_or((rest, ())))
}

/// Skips to the next line that contains only `{`, as OGRE does after a header in an overlay script.
pub(super) fn skip_to_open_line(input: Input<'_>) -> Parsed<'_> {
    let rest = skip_lines_until(input, "{")?.0;
    report_skipped(input, rest);
    Ok(open_line(rest).unwrap_or((rest, ())))
}

/// Skips lines until one equals `last`. Returns how many of the skipped lines were `{`.
fn skip_lines_until<'a>(mut input: Input<'a>, last: &str) -> Parsed<'a, usize> {
    let mut open_lines = 0;
    while !input.is_empty() && line(input) != last {
        open_lines += usize::from(line(input) == "{");
        (input, ()) = rest_of_line(input)?;
    }
    Ok((input, open_lines))
}

fn header_of(builder: &Builder<'_>, statement: usize) -> Option<Span> {
    let parts = builder.parts.borrow();
    let statement = parts.statements.get(statement)?;
    let header = &parts.tokens[statement.first_token as usize..statement.header_end as usize];
    builder.span(header.first()?.range().start, header.last()?.range().end)
}

fn report_skipped(from: Input<'_>, to: Input<'_>) {
    if from.is_empty() {
        return;
    }
    let builder = from.builder;
    let latest = builder.parts.borrow().statements.len() - 1;
    let Some(header) = header_of(builder, latest) else { return };
    let help = match header.text() {
        "}" => "look for an extra `}`, which OGRE reads as a name",
        text if text.starts_with("/*") => "OGRE 1.10 has only `//` comments in this kind of file",
        _ => "OGRE 1.10 needs the `{` on a line of its own, right after the header",
    };
    let (start, end) = (header.range().start, header.range().end);
    builder.report(code::IGNORED_TEXT.error_if(true), start, end, |draft| {
        let header = Quoted(header.text());
        let mut diagnostic = draft
            .with_message(format!(
                "OGRE reads {header} as a header, and skips the lines up to the next `{{`"
            ))
            .with_help(help);
        if let Some(brace) = builder.span(to.offset(), to.offset() + 1)
            && !to.is_empty()
        {
            diagnostic.relate(brace, "the block starts here");
        }
        // The braces are mismatched from here on, so later errors are only consequences.
        match builder.span(start, builder.text.len()) {
            Some(rest_of_file) => diagnostic.explaining(rest_of_file),
            None => diagnostic,
        }
    });
}

/// Recovers from a block that is still open at the end of the file. OGRE keeps what it has read.
pub(super) fn missing_close_line(input: Input<'_>) -> Parsed<'_> {
    let builder = input.builder;
    let (parent, is_first) = {
        let parts = &mut *builder.parts.borrow_mut();
        parts.blocks_left_open += 1;
        (parts.parent as usize, parts.blocks_left_open == 1)
    };
    if is_first && let Some(header) = header_of(builder, parent) {
        let range = header.range();
        builder.report(code::UNCLOSED_BRACE.as_warning(), range.start, range.end, |draft| {
            draft
                .with_message(format!(
                    "the file ends before the block of {} is closed",
                    Quoted(header.text())
                ))
                .with_help("OGRE 1.10 ends a block only at a line that holds `}` and nothing else")
        });
    }
    Ok((input, ()))
}

/// Recovers from a line that starts like an element's header, but is not a valid header.
pub(super) fn bad_element(input: Input<'_>) -> Parsed<'_> {
    let mut words = line(input).split(SEPARATORS).filter(|word| !word.is_empty());
    match words.find(|&word| word != TEMPLATE_WORD) {
        Some(word) if ELEMENT_WORDS.contains(&word) => bad_template(input),
        _ => no_match(),
    }
}

/// Recovers from an invalid header by skipping to the first line that is `}`, as OGRE does.
pub(super) fn bad_template(input: Input<'_>) -> Parsed<'_> {
    let (builder, start, header) = (input.builder, input.offset(), line(input));
    let (rest, open_lines) = skip_lines_until(input, "}")?;
    let (rest, ()) = close_line(rest).unwrap_or((rest, ()));
    builder.push_statement(NodeKind::Error);
    let help = if header.contains('{') {
        "OGRE 1.10 needs the `{` on a line of its own"
    } else {
        "write `element Type(Name)` or `element Type(Name) : Template`, with no space in a name"
    };
    builder.report(code::INVALID_VALUE, start, start + header.len(), |draft| {
        let diagnostic =
            draft.with_message("OGRE 1.10 cannot read this element's header").with_help(help);
        // If the element has children, the braces are mismatched from here on.
        let has_children = open_lines + usize::from(header.contains('{')) > 1;
        match builder.span(start, builder.text.len()) {
            Some(rest_of_file) if has_children => diagnostic.explaining(rest_of_file),
            _ => diagnostic,
        }
    });
    Ok((rest, ()))
}

/// Recovers from a line that starts like an include, but does not name a file.
pub(super) fn bad_include(input: Input<'_>) -> Parsed<'_> {
    let (builder, start) = (input.builder, input.offset());
    ahead(alt((import_word, include_word))).parse(input)?;
    builder.report(code::MALFORMED_IMPORT, start, start + line(input).len(), |draft| {
        draft
            .with_message("this line does not name a file as OGRE 1.10 expects")
            .with_help("write `import * from \"file.overlay\"`, with no space in the name")
    });
    skip_line(input)
}

/// Reports and skips the text after the name of an included file.
pub(super) fn ignored_text(input: Input<'_>) -> Parsed<'_> {
    let (builder, start) = (input.builder, input.offset());
    builder.report(code::IGNORED_TEXT, start, start + line(input).len(), |draft| {
        draft
            .with_message("OGRE 1.10 ignores this")
            .with_help("a file's name can have no spaces here")
    });
    skip_line(input)
}

fn skip_line(input: Input<'_>) -> Parsed<'_> {
    let (rest, ()) = rest_of_line(input)?;
    input.builder.push_statement(NodeKind::Error);
    Ok((rest, ()))
}

/// Skips the rest of the file, if the block that has just begun is nested too deeply.
pub(super) fn too_deep(input: Input<'_>) -> Parsed<'_> {
    let builder = input.builder;
    if builder.depth.get() <= builder.depth_limit {
        return no_match();
    }
    builder.report(code::LIMIT_EXCEEDED, input.offset(), input.offset(), |draft| {
        draft
            .with_message(format!("blocks nest more than {} deep", builder.depth_limit))
            .with_help("look for missing `}` above; the rest of the file is skipped")
    });
    // Count this block as reported, so that the enclosing blocks are not reported as unclosed.
    builder.parts.borrow_mut().blocks_left_open += 1;
    let (rest, _) = skip_lines_until(input, "")?;
    Ok((rest, ()))
}
