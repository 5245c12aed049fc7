//! Collects one diagnostic for a fault that appears in many places. The later places become its
//! labels.

use std::hash::Hash;

use foldhash::HashMap;

use crate::Diagnostic;
use crate::base::diagnostic::{ALSO_USED, Sink};
use crate::names::Use;

/// The maximum number of additional locations that a diagnostic points to.
pub(super) const MAX_USES: usize = 100;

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

    /// Records that `used` runs into `fault`. `name` is the name that `used` refers to. `describe`
    /// is called only the first time that the fault is seen.
    pub(super) fn add(
        &mut self,
        fault: Fault,
        used: &Use<'_>,
        name: &str,
        describe: impl FnOnce() -> Diagnostic,
    ) {
        let index = *self.indices.entry(fault).or_insert_with(|| {
            self.diagnostics.push(describe());
            self.diagnostics.len() - 1
        });
        let (diagnostic, span) = (&mut self.diagnostics[index], used.span);
        diagnostic.add_user(used.user_span.clone(), name);
        let labels = diagnostic.related();
        let mut recent = labels.iter().rev().take(MAX_USES);
        if labels.len() < self.most_labels
            && diagnostic.span() != span
            && recent.all(|label| label.span() != span)
        {
            diagnostic.relate(span.clone(), ALSO_USED);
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
        Self::with_most_labels(MAX_USES)
    }
}
