//! Merging several diagnostics into one, and filtering the places of a merged diagnostic.

use std::borrow::Cow;

use foldhash::HashSet;

use super::{ALSO_USED, Diagnostic, Fix, Related};
use crate::Span;

impl Diagnostic {
    /// Merges `others`, which have the same cause, into this diagnostic. Each of them becomes a
    /// related place, with the message that `label` returns. Their own related places and edits are
    /// kept too, so the merged fix covers all of them.
    pub(crate) fn joined_with(
        mut self,
        others: Vec<Self>,
        label: impl Fn(&Self) -> Cow<'static, str>,
    ) -> Self {
        let mut fixes = Vec::from_iter(self.0.fix.take());
        for other in others {
            self.relate(other.span().clone(), label(&other));
            self.0.severity = self.severity().max(other.severity());
            self.0.related.extend(other.0.related);
            self.0.users.extend(other.0.users);
            fixes.extend(other.0.fix);
        }
        let mut seen = HashSet::default();
        self.0
            .related
            .retain(|related| seen.insert((related.span.place(), related.message.clone())));

        let (is_safe, mut seen) = (fixes.iter().all(Fix::is_safe), HashSet::default());
        let edits = fixes.iter().flat_map(Fix::edits);
        let edits =
            edits.filter(|edit| seen.insert((edit.span().start_point(), edit.text()))).cloned();
        self.0.fix = (!fixes.is_empty()).then(|| Fix::new(is_safe, edits));
        self
    }

    pub(crate) fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// Returns the number of places at which the problem occurs, including the primary span.
    #[cfg(feature = "cli")]
    pub(crate) fn count_of_uses(&self) -> usize {
        1 + self.related().iter().filter(|related| related.is_use()).count()
    }

    /// Keeps only the occurrences of the problem for which `is_wanted` returns `true`.
    ///
    /// If the primary span is not wanted, the diagnostic loses its fix and moves to the first
    /// occurrence that is wanted, or else to `otherwise`. Returns `false` if no place is left.
    pub(crate) fn keep_uses(
        &mut self,
        is_wanted: impl Fn(&Span) -> bool,
        otherwise: Option<Span>,
    ) -> bool {
        self.0.related.retain(|related| !related.is_use() || is_wanted(&related.span));
        if is_wanted(self.span()) {
            return true;
        }
        let first = self.related().iter().position(Related::is_use);
        let Some(span) = first.map(|at| self.0.related.remove(at).span).or(otherwise) else {
            return false;
        };
        (self.0.span, self.0.fix) = (span, None);
        true
    }
}

impl Related {
    fn is_use(&self) -> bool {
        self.message == ALSO_USED
    }
}
