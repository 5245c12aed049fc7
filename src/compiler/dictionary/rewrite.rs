//! Fixes that a row can propose for a statement without knowing where the statement is written.

pub(crate) enum Rewrite {
    Keyword(&'static str),
    /// Replaces the value at this index with other text.
    Value(usize, String),
    RemoveValue(usize),
    /// Removes the value at this index and all the values after it.
    RemoveFrom(usize),
    /// Like `RemoveFrom`, but is not offered if the values could be the rest of an unquoted name.
    RemoveSurplus(usize),
    /// Joins the values up to and including this index into one quoted value.
    QuoteThrough(usize),
    LineBefore(&'static str),
    RemoveLine,
}

/// The replacement for a deprecated row.
#[derive(Clone, Copy)]
pub(crate) enum Successor {
    /// The row cannot be replaced by editing its line alone.
    Unknown,
    Keyword(&'static str),
    Nothing,
}

/// Returns help, and possibly a fix, for a word that contains punctuation from another language,
/// such as a semicolon.
pub(super) fn for_foreign_punctuation(
    word: &str,
    at: usize,
) -> Option<(&'static str, Option<Rewrite>)> {
    let replacement_edit = |text: String| Some(Rewrite::Value(at, text));
    Some(if word == ";" {
        ("remove the semicolon", Some(Rewrite::RemoveValue(at)))
    } else if word.ends_with(';') {
        ("remove the semicolon", replacement_edit(word.trim_end_matches(';').to_owned()))
    } else if word.starts_with("//") || word.contains(" //") {
        ("`//` does not start a comment here; put the comment on its own line", None)
    } else if word.contains("//") {
        let spaced = word.replacen("//", " //", 1);
        ("put a space before `//`, or it is part of the word", replacement_edit(spaced))
    } else if let Some(rest) = word.strip_prefix('#') {
        ("a comment starts with `//`", replacement_edit(format!("//{rest}")))
    } else if word == "=" {
        ("remove the `=`", Some(Rewrite::RemoveValue(at)))
    } else {
        return None;
    })
}
