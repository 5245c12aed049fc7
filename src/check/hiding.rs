//! Handles the side effects of hiding diagnostics with `allow` comments or a baseline.

use foldhash::HashMap;

use crate::compiler::Options;
use crate::compiler::allowances::{Allowances, may_have_allowances};
use crate::{Diagnostic, Source};

impl Options {
    /// Returns a warning for each `allow` comment in `scripts` that hides none of the
    /// `diagnostics`.
    pub(super) fn unused_allowances<'a>(
        &self,
        scripts: impl Iterator<Item = &'a Source>,
        diagnostics: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let read = |source: &'a Source| Some((source.label(), self.allowances_in(source)?));
        let mut by_file: HashMap<_, _> = scripts.filter_map(read).collect();
        for diagnostic in diagnostics {
            for span in diagnostic.span_and_cause() {
                if let Some(allowances) = by_file.get_mut(span.source().label()) {
                    allowances.hide(diagnostic, span);
                }
            }
        }
        by_file.into_values().flat_map(Allowances::into_unused).collect()
    }

    /// Returns whether the limit per file may have dropped diagnostics that should appear once
    /// others are hidden. This matters in files with `allow` comments, and in every file if there
    /// is a baseline.
    pub(super) fn may_have_dropped_diagnostics(
        &self,
        diagnostics: &[Diagnostic],
        has_baseline: bool,
    ) -> bool {
        let mut counts = HashMap::<_, usize>::default();
        diagnostics.iter().any(|diagnostic| {
            let source = diagnostic.span().source();
            let count = counts.entry((source.id(), diagnostic.code())).or_default();
            *count += 1;
            *count - 1 == self.limits.diagnostics_per_file
                && (has_baseline || may_have_allowances(source))
        })
    }
}
