//! Helpers for building the text of messages.

use std::fmt;

/// Displays a word from a script in backticks, and truncates it if it is very long.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_CHARACTERS: usize = 200;
        let cut = if self.0.len() > MAX_CHARACTERS {
            self.0.char_indices().nth(MAX_CHARACTERS)
        } else {
            None
        };
        f.write_str("`")?;
        f.write_str(cut.map_or(self.0, |(at, _)| &self.0[..at]))?;
        f.write_str(if cut.is_some() { "...`" } else { "`" })
    }
}

/// Formats a number with a singular or plural noun: `1 file`, `2 files`, `2 meshes`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// Lists up to `most` names in backticks, followed by the number of names that were left out.
pub(crate) fn listed(names: impl ExactSizeIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let shown: Vec<_> = names.take(most).map(|name| Quoted(name.as_ref()).to_string()).collect();
    if more == 0 { shown.join(", ") } else { format!("{} and {more} more", shown.join(", ")) }
}
