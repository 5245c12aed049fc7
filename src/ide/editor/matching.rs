//! Filters a long list by the text that has been typed.

use super::completion::Completion;
use crate::base::sorting::IndirectSort;

/// Returns whether the characters of `typed` appear in `name` in order, ignoring ASCII case.
pub(super) fn resembles(name: &str, typed: &str) -> bool {
    let mut letters = name.chars();
    typed.chars().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted)))
}

/// Keeps the completions that resemble `typed`, and moves those that start with it to the front.
pub(crate) fn narrow(completions: &mut Vec<Completion>, typed: &str) {
    let typed = typed.trim_matches('"');
    completions.retain(|completion| resembles(&completion.label, typed));
    completions.indirect_sort_by_key(|completion| !completion.label.starts_with(typed));
}
