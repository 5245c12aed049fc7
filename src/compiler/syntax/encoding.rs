//! Warnings about a file's encoding, byte-order mark and line endings.

use super::kind::Grammar;
use super::tree::RawToken;
use crate::Source;
use crate::base::diagnostic::{Sink, code};

pub(super) fn check(source: &Source, grammar: Grammar, tokens: &[RawToken], sink: &mut Sink) {
    let (decoding, text) = (source.decoding(), source.text());
    let start = || {
        tokens.first().map_or(source.between(0, 0), |token| source.between(token.start, token.end))
    };
    if decoding.encoding.is_utf16() {
        sink.report(code::BYTE_ORDER_MARK, start(), |draft| {
            draft
                .with_message("this file is UTF-16, which OGRE cannot read")
                .with_help("save it as UTF-8 without a byte-order mark")
        });
    } else if (decoding.has_byte_order_mark || text.starts_with('\u{feff}'))
        && (grammar.reads_lines() || mark_breaks_first_line(text))
    {
        sink.report(code::BYTE_ORDER_MARK, start(), |draft| {
            draft
                .with_message(
                    "OGRE reads this file's byte-order mark as part of the first word, and so \
                     misreads the first statement",
                )
                .with_help("save the file as UTF-8 without a byte-order mark")
        });
    }
    if grammar.reads_lines() {
        check_line_ends(source, sink);
    }
    if decoding.has_undecodable_bytes {
        let token_at = |offset| {
            tokens
                .get(tokens.partition_point(|token| token.range().end <= offset))
                .filter(|token| token.range().contains(&offset))
        };
        for token in memchr::memmem::find_iter(text.as_bytes(), "\u{fffd}").filter_map(token_at) {
            sink.report(code::UNDECODABLE_TEXT, source.between(token.start, token.end), |draft| {
                draft
                    .with_message(
                        "this contains bytes that are not valid in the file's encoding (UTF-8 by \
                         default)",
                    )
                    .with_help(
                        "save the file as UTF-8, or name its encoding, as in \
                         the option `encoding windows-1252`",
                    )
            });
        }
    }
}

fn check_line_ends(source: &Source, sink: &mut Sink) {
    let text = source.text();
    let is_inside_line = |&at: &usize| {
        let after = text[at..].trim_start_matches(['\r', ' ', '\t']);
        !after.is_empty() && !after.starts_with('\n')
    };
    // Check only the last CR of a run, so that a long run is not scanned repeatedly.
    let mut returns = memchr::memchr_iter(b'\r', text.as_bytes())
        .filter(|&at| !text[at + 1..].trim_start_matches([' ', '\t']).starts_with('\r'));
    if let Some(at) = returns.find(is_inside_line) {
        sink.report(code::IGNORED_TEXT, source.between(at as u32, at as u32), |draft| {
            draft
                .with_message(
                    "this line ends in a CR without an LF, so OGRE 1.10 joins it to the next line",
                )
                .with_help("save the file with LF or CRLF line ends")
        });
    }
}

/// Returns `true` if a byte-order mark would make OGRE misread the first line. A blank line or a
/// plain `//` comment only becomes a stray property, which is harmless.
fn mark_breaks_first_line(text: &str) -> bool {
    let first_line =
        text.trim_start_matches('\u{feff}').split(['\r', '\n']).next().unwrap_or_default().trim();
    !first_line.is_empty()
        && (!first_line.starts_with("//") || first_line.contains([':', '{', '}']))
}
