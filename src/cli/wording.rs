//! The library speaks of options, since its callers may have no command line. Here they are flags.

use crate::Diagnostic;

const MARK: &str = "the option `";

/// The options that advice names. A texture has options too, so not every name is one of ours.
const OPTIONS: [&str; 11] = [
    "allow",
    "allow-missing",
    "classes",
    "config",
    "dialect",
    "encoding",
    "include",
    "limit",
    "model-path",
    "plugin",
    "resource-path",
];

/// `None` if the text names no option.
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
