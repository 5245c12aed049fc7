//! Users' text in Markdown, where it must stay text.

use crate::base::diagnostic::printable;

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub(super) fn code(text: &str) -> String {
    let (fence, space) =
        (fence(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", printable(text))
}

/// `lines` must have no control characters but line feeds.
pub(super) fn script(lines: &str) -> String {
    let fence = fence(lines, 3);
    format!("{fence}ogre-script\n{}\n{fence}", lines.trim_end())
}
