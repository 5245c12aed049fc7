//! Quotes users' text in Markdown, so that it is not read as markup.

use crate::base::diagnostic::printable;

/// Returns a run of at least `min_length` backticks that is longer than any run in `text`.
fn fence(text: &str, min_length: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(min_length.max(longest + 1))
}

pub(super) fn code(text: &str) -> String {
    let (fence, space) =
        (fence(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", printable(text))
}

/// Returns a fenced code block. `lines` must have no control characters except line feeds.
pub(super) fn script(lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}ogre-script\n{}\n{fence}", lines.trim_end())
}
