//! Holds a whole group to the limit on what inheritance and variables may add.

use crate::Limits;
use crate::base::diagnostic::{Sink, code};
use crate::compiler::resolve::ResolvedScript;

/// What the scripts so far have written, and what resolving has added to that.
pub(super) struct Growth {
    limits: Limits,
    written: usize,
    added: usize,
    is_overgrown: bool,
}

impl Growth {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, written: 0, added: 0, is_overgrown: false }
    }

    /// The limits for the next script. Once the group is overgrown, each gets only its own share.
    pub(super) fn limits(&self) -> Limits {
        if self.is_overgrown { self.limits.with_growth(0) } else { self.limits }
    }

    /// Counts a script. If it takes the group past the limit, it loses the objects that inherit.
    pub(super) fn add(&mut self, script: &mut ResolvedScript<'_>, sink: &mut Sink) {
        self.written += script.script.size();
        self.added = self.added.saturating_add(script.growth);
        let allowance = self.limits.allowance(self.written).saturating_add(self.limits.growth);
        if self.added <= allowance || !grew_much(script, &self.limits) {
            return;
        }
        self.is_overgrown = true;
        script.drop_inheritors();
        let place = match script.script.objects().find(|object| object.inherits()) {
            Some(first_heir) => first_heir.header_span(),
            None => script.script.source().between(0, 0),
        };
        sink.report(code::LIMIT_EXCEEDED, place, |draft| {
            draft
                .says(format!(
                    "inheritance and variables add more than {allowance} statements to the group"
                ))
                .with_help("this file's objects that inherit are left out")
        });
    }
}

/// Whether a script has grown by more than its own size entitles it to.
pub(super) fn grew_much(script: &ResolvedScript<'_>, limits: &Limits) -> bool {
    script.growth > limits.with_growth(0).allowance(script.script.size())
}
