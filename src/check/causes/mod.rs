//! Tells each cause once.
//!
//! This is the last step of a report. Fixes, editors, comments, selections and baselines all work
//! on the diagnostics as they were found, with one at each place.

mod consequences;
mod copies;
mod grouping;
mod repetitions;

use crate::{Compilation, Compiler};

pub(super) fn tell_once(checked: &mut Compilation, parser: &Compiler) {
    let mut all = std::mem::take(&mut checked.diagnostics);
    all = copies::join(all, checked);
    all = consequences::join(all, parser);
    checked.diagnostics = repetitions::join(all);
}
