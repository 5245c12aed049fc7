//! How a row says what would mend its statement, without knowing where that is written.

pub(crate) enum Rewrite {
    Keyword(&'static str),
    /// Other text for the value at this index.
    Value(usize, String),
    RemoveValue(usize),
    /// Removes the value at this index and all after it.
    RemoveFrom(usize),
    /// The same, unless those values may be the rest of a name that lacks its quotation marks.
    RemoveSurplus(usize),
    /// Makes one value of all up to this index.
    QuoteThrough(usize),
    LineBefore(&'static str),
    RemoveLine,
}

/// What takes the place of a deprecated row.
#[derive(Clone, Copy)]
pub(crate) enum Successor {
    /// No edit of the one line is enough.
    Unknown,
    Keyword(&'static str),
    Nothing,
}

/// Help for a word with punctuation from another language, and the rewrite that follows it.
pub(super) fn of_punctuation(word: &str, at: usize) -> Option<(&'static str, Option<Rewrite>)> {
    let respelt = |text: String| Some(Rewrite::Value(at, text));
    Some(if word == ";" {
        ("remove the semicolon", Some(Rewrite::RemoveValue(at)))
    } else if word.ends_with(';') {
        ("remove the semicolon", respelt(word.trim_end_matches(';').to_owned()))
    } else if word.starts_with("//") || word.contains(" //") {
        ("this is no comment here; put a comment on a line of its own", None)
    } else if word.contains("//") {
        let spaced = word.replacen("//", " //", 1);
        ("put a space before `//`, or it is part of the word", respelt(spaced))
    } else if let Some(rest) = word.strip_prefix('#') {
        ("a comment starts with `//`", respelt(format!("//{rest}")))
    } else if word == "=" {
        ("remove the `=`", Some(Rewrite::RemoveValue(at)))
    } else {
        return None;
    })
}
