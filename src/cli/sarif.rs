//! Prints diagnostics as SARIF 2.1.0, which code-scanning services read.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::report::{note, path_for_ci};
use crate::base::diagnostic::{Fix, printable};
use crate::base::sorting::IndirectSort;
use crate::base::sorting::sorted_unique;
use crate::base::source::encoding::without_byte_marks;
use crate::ide::lsp;
use crate::{Diagnostic, Span};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/\
                      sarif-schema-2.1.0.json";

const MANUAL: &str = include_str!("../../docs/diagnostics.md");

/// GitHub rejects the whole log if it has more results than this.
const MAX_RESULTS: usize = 25_000;
/// GitHub also rejects the log if one result has more locations than this.
const MAX_LOCATIONS: usize = 1000;

pub fn write(out: &mut dyn Write, all: &[Diagnostic]) -> io::Result<()> {
    let (mut diagnostics, mut notices) = (Vec::from_iter(all), Vec::new());
    if all.len() > MAX_RESULTS {
        diagnostics.indirect_sort_by_key(|diagnostic| !diagnostic.is_error());
        diagnostics.truncate(MAX_RESULTS);
        let notice = format!(
            "the log has only {MAX_RESULTS} of the {} results, errors first, because that is \
             GitHub's limit",
            all.len()
        );
        note(&format!("note: {notice}"));
        notices.push(json!({ "level": "warning", "message": message(&notice) }));
    }
    let codes = sorted_unique(diagnostics.iter().map(|diagnostic| diagnostic.code()));
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(codes.iter().map(|code| rule(code))),
    });
    let results = Vec::from_iter(diagnostics.iter().map(|diagnostic| result(diagnostic, &codes)));
    let run = json!({
        "tool": { "driver": driver },
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notices }],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    });
    writeln!(out, "{:#}", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

/// Returns the rule for a code. Its description is the first paragraph of the code's section in the
/// manual.
fn rule(code: &str) -> Value {
    let mut lines = MANUAL.lines().skip_while(|line| line.strip_prefix("### ") != Some(code));
    let paragraph = lines.by_ref().skip(2).take_while(|line| !line.is_empty());
    let about = message(&Vec::from_iter(paragraph).join(" "));
    let title = message(&code.replace('-', " "));
    json!({ "id": code, "shortDescription": title, "fullDescription": about, "help": about })
}

fn result(diagnostic: &Diagnostic, codes: &[&str]) -> Value {
    let help = diagnostic.help().map(|help| format!("; {help}")).unwrap_or_default();
    let related =
        diagnostic.related().iter().take(MAX_LOCATIONS - 1).enumerate().map(|(id, related)| {
            let (place, message) = (location(related.span()), message(related.message()));
            json!({ "id": id, "physicalLocation": place, "message": message })
        });
    json!({
        "ruleId": diagnostic.code(),
        "ruleIndex": codes.partition_point(|code| *code < diagnostic.code()),
        "level": diagnostic.severity(),
        "message": message(&format!("{}{help}", diagnostic.message())),
        "locations": [{ "physicalLocation": location(diagnostic.span()) }],
        "relatedLocations": Vec::from_iter(related),
        "fixes": Vec::from_iter(
            diagnostic
                .fixes()
                .iter()
                .filter(|fix| fix.is_textual())
                .map(|fix| fix_object(fix, diagnostic))
        ),
    })
}

/// Returns a message object with the text escaped. In SARIF, braces make a placeholder and
/// `[text](target)` makes a link.
fn message(text: &str) -> Value {
    let mut text = printable(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({ "text": text })
}

fn artifact(span: &Span) -> Value {
    json!({ "uri": lsp::uri_of(&path_for_ci(span.source())) })
}

fn region(span: &Span) -> Value {
    let end = span.at_end();
    json!({
        "startLine": span.line(), "startColumn": span.column(),
        "endLine": end.line(), "endColumn": end.column(),
    })
}

fn location(span: &Span) -> Value {
    json!({ "artifactLocation": artifact(span), "region": region(span) })
}

fn fix_object(fix: &Fix, diagnostic: &Diagnostic) -> Value {
    let by_file = fix.edits().chunk_by(|a, b| a.span().source().id() == b.span().source().id());
    let changes = by_file.map(|edits| {
        let replacements = edits.iter().map(|edit| {
            let text = without_byte_marks(edit.text());
            json!({ "deletedRegion": region(edit.span()), "insertedContent": { "text": text } })
        });
        let replacements = Vec::from_iter(replacements);
        json!({ "artifactLocation": artifact(edits[0].span()), "replacements": replacements })
    });
    json!({
        "description": message(diagnostic.help().unwrap_or(diagnostic.message())),
        "artifactChanges": Vec::from_iter(changes),
        "properties": { "safe": fix.is_safe() },
    })
}
