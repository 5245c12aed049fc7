//! Narrowing a long list by what has been typed.

use super::completion::Completion;

/// Whether the letters of `typed` come in `name` in their order, in any case.
pub(super) fn resembles(name: &str, typed: &str) -> bool {
    let mut letters = name.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// Those that start with the text come first.
pub(crate) fn narrow(completions: &mut Vec<Completion>, typed: &str) {
    let typed = typed.trim_matches('"');
    completions.retain(|completion| resembles(&completion.label, typed));
    completions.sort_by_key(|completion| !completion.label.starts_with(typed));
}
