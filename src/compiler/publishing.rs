//! Which of the faults that were found the caller is told of.

use foldhash::HashMap;

use super::Options;
use super::allowances::{Allowances, may_have_allowances};
use crate::base::diagnostic::cut_floods;
use crate::compiler::syntax;
use crate::{Diagnostic, Source};

impl Options {
    pub(crate) fn allowances_in(&self, source: &Source) -> Option<Allowances> {
        may_have_allowances(source).then(|| {
            let grammar = syntax::Grammar::of(source.name(), self.dialect);
            Allowances::of(&syntax::parse_with(source.clone(), grammar, self.dialect, &self.limits))
        })
    }

    /// Drops what comments and the levels hide.
    pub(crate) fn select(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut by_source = HashMap::default();
        diagnostics.retain(|diagnostic| {
            let is_allowed = diagnostic.span_and_cause().any(|span| {
                let read = || self.allowances_in(span.source());
                let allowances = by_source.entry(span.source().id()).or_insert_with(read);
                allowances.as_mut().is_some_and(|it| it.hide(diagnostic, span))
            });
            !is_allowed
        });
        self.levels.apply(diagnostics);
    }

    /// Makes the diagnostics what the caller gets, and tells the listeners. `sift` may drop more.
    pub(crate) fn publish(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        sift: impl FnOnce(&mut Vec<Diagnostic>),
    ) {
        self.select(diagnostics);
        sift(diagnostics);
        *diagnostics = cut_floods(std::mem::take(diagnostics), self.limits.diagnostics_per_file);
        for diagnostic in diagnostics.iter() {
            for listener in &self.extensions.listeners {
                listener.diagnostic(diagnostic);
            }
        }
    }
}
