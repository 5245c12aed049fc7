//! Quoting and unescaping strings.

use std::borrow::Cow;

use super::characters::is_word_character;

/// Returns the value of a quoted string, without its quotation marks and escapes. The closing
/// quotation mark may be missing.
pub(crate) fn unescape(quote: &str) -> Cow<'_, str> {
    let inner = quote.strip_prefix('"').unwrap_or(quote);
    let inner = inner.strip_suffix('"').filter(|rest| !rest.ends_with('\\')).unwrap_or(inner);
    if !inner.contains('\\') {
        return inner.into();
    }
    let mut text = String::with_capacity(inner.len());
    let mut characters = inner.chars().peekable();
    while let Some(character) = characters.next() {
        if character != '\\' || !matches!(characters.peek(), Some('\\' | '"')) {
            text.push(character);
        }
    }
    text.into()
}

/// Returns `text` as a single token, adding quotation marks if they are needed.
pub(crate) fn quoted(text: &str) -> Cow<'_, str> {
    let starts_other_token =
        ["\"", "$", "//", "/*", "\u{feff}"].iter().any(|start| text.starts_with(start));
    let needs_marks = text.is_empty() || starts_other_token || !text.bytes().all(is_word_character);
    if needs_marks { format!("\"{}\"", text.replace('"', "\\\"")).into() } else { text.into() }
}
