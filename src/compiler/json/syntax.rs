//! Parses a file, and reports anything that Ogre-Next's stricter parser would reject.
//!
//! A comment, a stray comma or a byte-order mark makes the engine reject the whole file. This
//! module reports such a mistake as an error with a fix, and still keeps the datablocks.

use jsonc_parser::errors::ParseError;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use super::tree::{Value, before_nul};
use crate::base::diagnostic::{Edit, Fix, Sink, code};
use crate::base::memory::{Meter, OutOfMemory};
use crate::{Diagnostic, Limits, Source, Span};

/// The estimated memory for one token, in the tree and in the parser's temporary lists.
const BYTES_PER_TOKEN: usize = 80;

const STOPS_LOADING: &str = "Ogre-Next loses the whole file, and stops loading the group here";

const LENIENT_OPTIONS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_missing_commas: true,
    allow_loose_object_property_names: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Parses the file, and charges the tree's memory to `meter`. Returns an error if none of the file
/// can be read.
pub(super) fn parse<'s>(
    source: &'s Source,
    limits: &Limits,
    meter: &mut Meter,
    sink: &mut Sink,
) -> Result<Value<'s>, Diagnostic> {
    if source.decoding().has_byte_order_mark {
        sink.report(code::BYTE_ORDER_MARK.error_if(true), source.between(0, 0), |draft| {
            draft
                .with_message("JSON cannot start with a byte-order mark")
                .with_help(format!("save the file as UTF-8 without one; {STOPS_LOADING}"))
        });
    }
    let mut faults = Sink::new(limits);
    check_tokens(source, limits, meter, &mut faults)?;
    let tree = tree_of(source)?;
    // Report these only if parsing succeeded. Otherwise, an apparent missing comma could be
    // anything.
    sink.extend(faults.into_vec());
    Ok(tree)
}

/// Parses the file without the checks and the memory limit, for a file that has already passed
/// them.
pub(super) fn tree_of(source: &Source) -> Result<Value<'_>, Diagnostic> {
    let parsed =
        parse_to_ast(before_nul(source.text()), &CollectOptions::default(), &LENIENT_OPTIONS);
    let empty = || {
        Diagnostic::new(code::UNREADABLE_FILE, source.between(0, 0), "this file has no JSON in it")
            .with_help("write `{}`, or remove the file; Ogre-Next stops loading the group here")
    };
    parsed.map_err(|error| malformed(source, &error))?.value.ok_or_else(empty)
}

fn malformed(source: &Source, error: &ParseError) -> Diagnostic {
    let range = error.range();
    let span = source.span(range.start..range.end).unwrap_or_else(|| source.between(0, 0));
    // The error for an unclosed value runs to the end of the file, so show only its first line.
    let span = if span.spans_lines() { span.at_start().to_end_of_line() } else { span };
    let mut reason = error.kind().to_string();
    reason.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    Diagnostic::new(code::UNREADABLE_FILE, span, format!("this is not valid JSON: {reason}"))
        .with_help(STOPS_LOADING)
}

fn check_tokens(
    source: &Source,
    limits: &Limits,
    meter: &mut Meter,
    sink: &mut Sink,
) -> Result<(), Diagnostic> {
    let text = before_nul(source.text());
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let span = |start: usize, end: usize| source.between(start as u32, end as u32);
    // `previous` is the last token that is not a comment, with its end offset. `end_of_last` is the
    // end offset of the last token of any kind.
    let (mut previous, mut end_of_last, mut depth) = ((Token::Colon, 0), 0, 0_usize);
    // A scanner error needs no report here, because the parser fails at the same place or earlier.
    while let Ok(token) = scanner.scan() {
        let start = if token.is_some() { scanner.token_start() } else { text.len() };
        check_whitespace(text, end_of_last..start, source, sink);
        let Some(token) = token else { break };
        end_of_last = scanner.token_end();
        let here = || span(start, scanner.token_end());
        meter.charge(BYTES_PER_TOKEN).map_err(|OutOfMemory| {
            let whole_file = Span::of_label(source.label().clone());
            Diagnostic::out_of_memory(whole_file, limits, "the file is left out")
        })?;
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => {
                report_comment(here(), sink);
                continue;
            }
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Number(number) if number.parse().is_ok_and(f64::is_infinite) => {
                report(
                    here(),
                    "this number is too large for JSON",
                    "write a smaller one",
                    None,
                    sink,
                );
            }
            _ => {}
        }
        if depth > limits.nesting_depth {
            let message = format!("this is nested more than {} levels deep", limits.nesting_depth);
            let error = Diagnostic::new(code::LIMIT_EXCEEDED, here(), message);
            return Err(error.with_help("the file is left out"));
        }
        let (before, end) = std::mem::replace(&mut previous, (token, end_of_last));
        if let (Token::Number(_), Token::Number(_), true) = (&before, &previous.0, end == start) {
            let help = "remove any leading zero, and any sign in the middle of the number";
            report(here(), "this is not a valid JSON number", help, None, sink);
            continue;
        }
        check_comma(&before, &previous.0, || span(end - 1, end), || span(end, end), sink);
    }
    Ok(())
}

/// Reports a trailing or missing comma between two tokens. `comma` returns the span of `before` if
/// that is a comma, and `gap` returns the empty span after `before`.
fn check_comma(
    before: &Token<'_>,
    after: &Token<'_>,
    comma: impl Fn() -> Span,
    gap: impl Fn() -> Span,
    sink: &mut Sink,
) {
    use Token::{CloseBrace, CloseBracket, Colon, Comma, OpenBrace, OpenBracket};
    match (before, after) {
        (Comma, CloseBrace | CloseBracket) => {
            let fix = Fix::safe([Edit::replace(comma(), "")]);
            report(
                comma(),
                "JSON does not allow a comma after the last item",
                "remove it",
                Some(fix),
                sink,
            );
        }
        (Comma | Colon | OpenBrace | OpenBracket, _)
        | (_, Comma | Colon | CloseBrace | CloseBracket) => {}
        _ => {
            let fix = Fix::safe([Edit::replace(gap(), ",")]);
            report(gap(), "a comma is missing here", "add it", Some(fix), sink);
        }
    }
}

/// Reports a comment. Removing it changes no definition, but the fix is not marked as safe because
/// it deletes what the author wrote.
fn report_comment(comment: Span, sink: &mut Sink) {
    let is_alone =
        comment.is_first_on_line() || comment.at_end().to_end_of_line().text().is_empty();
    let removal = if is_alone {
        Edit::remove_with_comments(&comment)
    } else {
        Edit::replace(comment.clone(), "")
    };
    let help = "remove it, or make it a member of a datablock, such as `\"//\": \"text\"`";
    report(comment, "JSON does not allow comments", help, Some(Fix::guess([removal])), sink);
}

/// Reports whitespace that Ogre-Next rejects. Our parser skips all Unicode whitespace, but
/// Ogre-Next accepts only space, tab, CR and LF.
fn check_whitespace(text: &str, gap: std::ops::Range<usize>, source: &Source, sink: &mut Sink) {
    let blanks = text.get(gap.clone()).unwrap_or_default().char_indices();
    for (at, blank) in blanks.filter(|(_, blank)| !matches!(blank, ' ' | '\t' | '\r' | '\n')) {
        let start = (gap.start + at) as u32;
        let span = source.between(start, start + blank.len_utf8() as u32);
        let message = format!("U+{:04X} is not white space in JSON", u32::from(blank));
        let fix = Fix::safe([Edit::replace(span.clone(), " ")]);
        report(span, &message, "replace it with a space", Some(fix), sink);
    }
}

fn report(span: Span, message: &str, help: &str, fix: Option<Fix>, sink: &mut Sink) {
    sink.report(code::INVALID_JSON, span, |draft| {
        draft.with_message(message).with_help(format!("{help}; {STOPS_LOADING}")).with_fix(fix)
    });
}
