//! Pieces of messages.

use std::fmt;

/// A script's word in backticks, cut short if it would swamp a message.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 200;
        let cut = if self.0.len() > LONGEST { self.0.char_indices().nth(LONGEST) } else { None };
        f.write_str("`")?;
        f.write_str(cut.map_or(self.0, |(at, _)| &self.0[..at]))?;
        f.write_str(if cut.is_some() { "...`" } else { "`" })
    }
}

/// `1 file`, `2 files`, `2 meshes`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with("sh") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// At most so many of the names in backticks, and then how many more there are.
pub(crate) fn listed(names: impl ExactSizeIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let shown: Vec<_> = names.take(most).map(|name| Quoted(name.as_ref()).to_string()).collect();
    if more == 0 { shown.join(", ") } else { format!("{} and {more} more", shown.join(", ")) }
}
