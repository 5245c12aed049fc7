//! Merges diagnostics that have the same cause, so that each cause is reported once.
//!
//! This is the last step of a report. Fixes, editors, `allow` comments, selections and baselines
//! all work on the unmerged diagnostics, where each location has its own.

mod consequences;
mod copies;
mod grouping;
mod repetitions;

use crate::{Compilation, Compiler};

pub(super) fn merge_by_cause(checked: &mut Compilation, parser: &Compiler) {
    let mut all = std::mem::take(&mut checked.diagnostics);
    all = copies::join(all, checked);
    all = consequences::join(all, parser);
    checked.diagnostics = repetitions::join(all);
}
