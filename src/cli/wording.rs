//! Rewrites the options that messages name as flags, so that "the option `dialect`" becomes
//! `--dialect`. The library says "option" because its callers may have no command line.

use crate::Diagnostic;

const MARK: &str = "the option `";

/// The options that messages can name. A texture has options too, so not every name after [`MARK`]
/// is a flag.
const OPTIONS: [&str; 12] = [
    "allow",
    "allow-missing",
    "classes",
    "config",
    "dialect",
    "encoding",
    "group",
    "include",
    "limit",
    "model-path",
    "plugin",
    "resource-path",
];

/// Returns the text with each option rewritten as its flag, or `None` if the text names no option.
pub fn with_flags(text: &str) -> Option<String> {
    let (start, rest) = text.split_once(MARK)?;
    let pieces = rest.split(MARK).map(|piece| match piece.split([' ', '`']).next() {
        Some(name @ "include") => format!("`-I{}", &piece[name.len()..]),
        Some(name) if OPTIONS.contains(&name) => format!("`--{piece}"),
        _ => format!("{MARK}{piece}"),
    });
    Some(std::iter::once(start.to_owned()).chain(pieces).collect())
}

pub fn reworded(diagnostic: &Diagnostic) -> Diagnostic {
    let mut copy = diagnostic.clone();
    copy.reword(with_flags);
    copy
}
