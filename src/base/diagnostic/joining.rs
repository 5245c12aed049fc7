//! Makes one diagnostic of several, and takes places out of one again.

use std::borrow::Cow;

use foldhash::HashSet;

use super::{ALSO_USED, Diagnostic, Fix, Related};
use crate::Span;

impl Diagnostic {
    /// Takes in diagnostics of the same cause. `label` says what each one's place is called. Their
    /// related places and their edits are kept, so the fix mends them all.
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
        self.0.related.retain(|it| seen.insert((it.span.place(), it.message.clone())));

        let (is_safe, mut seen) = (fixes.iter().all(Fix::is_safe), HashSet::default());
        let edits = fixes.iter().flat_map(Fix::edits);
        let edits =
            edits.filter(|edit| seen.insert((edit.span().start_point(), edit.text()))).cloned();
        self.0.fix = (!fixes.is_empty()).then(|| Fix::new(is_safe, edits));
        self
    }

    pub(crate) fn saying(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// How many places it has at which the fault shows.
    #[cfg(feature = "cli")]
    pub(crate) fn count_of_uses(&self) -> usize {
        1 + self.related().iter().filter(|it| it.is_use()).count()
    }

    /// Keeps only the places of the fault that are wanted. If its own is not, it moves to the first
    /// that is, or else to `otherwise`. Returns whether it has a place left.
    pub(crate) fn keep_uses(
        &mut self,
        is_wanted: impl Fn(&Span) -> bool,
        otherwise: Option<Span>,
    ) -> bool {
        self.0.related.retain(|it| !it.is_use() || is_wanted(&it.span));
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
