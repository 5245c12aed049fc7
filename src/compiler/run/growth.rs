//! Enforces the limit on how much inheritance, variables and imports may add to a whole group.

use crate::base::diagnostic::{Sink, code};
use crate::compiler::resolve::ResolvedScript;
use crate::{Diagnostic, Limits, Span};

/// The number of imports that may be followed for each script, and for each unit of the limit
/// `growth`.
const IMPORTS_PER_SCRIPT: usize = 100;
const IMPORTS_PER_GROWTH: usize = 10;

/// The total written size of the scripts so far, and how much resolving has added to it.
pub(super) struct Growth {
    limits: Limits,
    written: usize,
    added: usize,
    is_past_limit: bool,
    /// The number of imports that were followed, not counting those that scripts could share.
    imports: usize,
    max_imports: usize,
}

impl Growth {
    pub(super) fn new(limits: Limits) -> Self {
        let max_imports = limits.growth.saturating_mul(IMPORTS_PER_GROWTH);
        Self { limits, written: 0, added: 0, is_past_limit: false, imports: 0, max_imports }
    }

    /// Returns an error at the `next` script if the earlier scripts have imported too many files.
    pub(super) fn too_many_imports_error(&self, next: impl FnOnce() -> Span) -> Option<Diagnostic> {
        (self.imports > self.max_imports).then(|| {
            let message = format!(
                "the scripts so far import more than {} files in total, so this script and all \
                 that load after it are left out",
                self.max_imports
            );
            let help =
                "import only the files that a script needs, or raise the option `limit growth=N`";
            Diagnostic::new(code::LIMIT_EXCEEDED, next(), message).with_help(help)
        })
    }

    /// Returns the limits for the next script. Once the group has exceeded the growth limit, each
    /// script gets only the free allowance for its own size.
    pub(super) fn limits(&self) -> Limits {
        if self.is_past_limit { self.limits.with_growth(0) } else { self.limits }
    }

    /// Adds a script to the totals. If it takes the group past the limit, its objects that use
    /// inheritance are dropped.
    pub(super) fn add(&mut self, script: &mut ResolvedScript<'_>, sink: &mut Sink) {
        self.imports += script.imports.own().len();
        // An import that is written in the script is part of the input, so it raises the limit.
        let earned = IMPORTS_PER_SCRIPT + script.script.imports().len();
        self.max_imports = self.max_imports.saturating_add(earned);
        self.written += script.script.size();
        self.added = self.added.saturating_add(script.growth);
        let allowance = self.limits.allowance(self.written).saturating_add(self.limits.growth);
        if self.added <= allowance || !exceeds_own_allowance(script, &self.limits) {
            return;
        }
        self.is_past_limit = true;
        script.drop_inheritors();
        let place = match script.script.objects().find(|object| object.inherits()) {
            Some(first_heir) => first_heir.header_span(),
            None => script.script.source().between(0, 0),
        };
        sink.report(code::LIMIT_EXCEEDED, place, |draft| {
            draft
                .with_message(format!(
                    "inheritance and variables add more than {allowance} statements to the group"
                ))
                .with_help("the objects in this file that inherit from a base are left out")
        });
    }
}

/// Returns `true` if a script has grown by more than the free allowance for its own size.
pub(super) fn exceeds_own_allowance(script: &ResolvedScript<'_>, limits: &Limits) -> bool {
    script.growth > limits.with_growth(0).allowance(script.script.size())
}
