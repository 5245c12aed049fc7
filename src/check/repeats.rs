//! One diagnostic for a fault that shows in many places, with the later places as its labels.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;

use crate::base::diagnostic::Sink;
use crate::{Diagnostic, Span};

/// How many further lines are pointed to.
pub(super) const MOST_USES: usize = 100;

pub(super) struct Repeats<Fault> {
    diagnostics: Vec<Diagnostic>,
    indices: HashMap<Fault, usize>,
    most_labels: usize,
}

impl<Fault: Eq + Hash> Repeats<Fault> {
    pub(super) fn with_most_labels(most_labels: usize) -> Self {
        Self { diagnostics: Vec::new(), indices: HashMap::default(), most_labels }
    }

    pub(super) fn len(&self) -> usize {
        self.diagnostics.len()
    }

    /// `describe` is called if the fault is new.
    pub(super) fn add(&mut self, fault: Fault, span: &Span, describe: impl FnOnce() -> Diagnostic) {
        match self.indices.entry(fault) {
            Entry::Vacant(new) => {
                new.insert(self.diagnostics.len());
                self.diagnostics.push(describe());
            }
            Entry::Occupied(known) => {
                let diagnostic = &mut self.diagnostics[*known.get()];
                let labels = diagnostic.related();
                let mut recent = labels.iter().rev().take(MOST_USES);
                if labels.len() < self.most_labels
                    && diagnostic.span() != span
                    && recent.all(|label| label.span() != span)
                {
                    diagnostic.relate(span.clone(), "also used here");
                }
            }
        }
    }

    pub(super) fn into_vec(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    pub(super) fn report(self, sink: &mut Sink) {
        for diagnostic in self.diagnostics {
            sink.push_distinct(diagnostic);
        }
    }
}

impl<Fault: Eq + Hash> Default for Repeats<Fault> {
    fn default() -> Self {
        Self::with_most_labels(MOST_USES)
    }
}
