//! Choosing which diagnostics the caller receives.

use foldhash::HashMap;

use super::Options;
use super::allowances::{Allowances, may_have_allowances};
use crate::base::diagnostic::limit_per_file;
use crate::compiler::syntax;
use crate::{Diagnostic, Source};

impl Options {
    pub(crate) fn allowances_in(&self, source: &Source) -> Option<Allowances> {
        may_have_allowances(source).then(|| {
            let grammar = syntax::Grammar::of(source.name(), self.dialect);
            Allowances::of(&syntax::parse_with(source.clone(), grammar, self.dialect, &self.limits))
        })
    }

    /// Removes the diagnostics that `allow` comments hide, and then applies the levels.
    pub(crate) fn select(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut by_source = HashMap::default();
        diagnostics.retain(|diagnostic| {
            let is_allowed = diagnostic.span_and_cause().any(|span| {
                let read = || self.allowances_in(span.source());
                let allowances = by_source.entry(span.source().id()).or_insert_with(read);
                allowances.as_mut().is_some_and(|allowances| allowances.hide(diagnostic, span))
            });
            !is_allowed
        });
        self.levels.apply(diagnostics);
    }

    /// Filters and limits the diagnostics for the caller, and passes them to the listeners. `sift`
    /// can remove further diagnostics before the limit is applied.
    pub(crate) fn publish(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        sift: impl FnOnce(&mut Vec<Diagnostic>),
    ) {
        self.select(diagnostics);
        sift(diagnostics);
        *diagnostics =
            limit_per_file(std::mem::take(diagnostics), self.limits.diagnostics_per_file);
        for diagnostic in diagnostics.iter() {
            for listener in &self.extensions.listeners {
                listener.diagnostic(diagnostic);
            }
        }
    }
}
