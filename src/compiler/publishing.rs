//! Which of the faults that were found the caller is told of.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Options;
use super::allowances::{Allowances, may_have_allowances};
use crate::base::diagnostic::cut_floods;
use crate::compiler::syntax;
use crate::{Diagnostic, Source, Span};

type Test = dyn Fn(&Diagnostic) -> bool + Send + Sync;

/// What a caller hides, beyond what its levels do.
#[derive(Clone, Default)]
pub(crate) struct Selection {
    pub(crate) is_hidden: Option<Arc<Test>>,
    /// The only files to report on, by their paths as the loaders spell them.
    pub(crate) only: Option<Arc<HashSet<PathBuf>>>,
}

impl Selection {
    fn has(&self, diagnostic: &Diagnostic) -> bool {
        let is_wanted = |span: &Span| match (&self.only, span.source().path()) {
            (Some(only), Some(path)) => only.contains(path),
            (only, _) => only.is_none(),
        };
        diagnostic.span_and_cause().any(is_wanted)
            && !self.is_hidden.as_ref().is_some_and(|is_hidden| is_hidden(diagnostic))
    }
}

impl Options {
    pub(crate) fn allowances_in(&self, source: &Source) -> Option<Allowances> {
        may_have_allowances(source).then(|| {
            let grammar = syntax::Grammar::of(source.name(), self.dialect);
            Allowances::of(&syntax::parse_with(source.clone(), grammar, self.dialect, &self.limits))
        })
    }

    /// Drops what comments, the selection and the levels hide.
    pub(crate) fn select(&self, diagnostics: &mut Vec<Diagnostic>) {
        let mut by_source = HashMap::default();
        diagnostics.retain(|diagnostic| {
            let is_allowed = diagnostic.span_and_cause().any(|span| {
                let read = || self.allowances_in(span.source());
                let allowances = by_source.entry(span.source().id()).or_insert_with(read);
                allowances.as_mut().is_some_and(|it| it.hide(diagnostic, span))
            });
            !is_allowed && self.selection.has(diagnostic)
        });
        self.levels.apply(diagnostics);
    }

    /// Makes the diagnostics what the caller gets, and tells the listeners. `sift` may drop more.
    pub(crate) fn publish(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        sift: impl FnOnce(&mut Vec<Diagnostic>),
    ) {
        if self.is_trial {
            return;
        }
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
