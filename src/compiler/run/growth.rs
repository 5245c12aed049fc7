//! Holds a whole group to the limit on what inheritance, variables and imports may add.

use crate::base::diagnostic::{Sink, code};
use crate::compiler::resolve::ResolvedScript;
use crate::{Diagnostic, Limits, Span};

/// How many imports may be followed for each script, and for each unit of the limit `growth`.
const IMPORTS_PER_SCRIPT: usize = 100;
const IMPORTS_PER_GROWTH: usize = 10;

/// What the scripts so far have written, and what resolving has added to that.
pub(super) struct Growth {
    limits: Limits,
    written: usize,
    added: usize,
    is_overgrown: bool,
    /// How many files were gone through as imports, where scripts could not share that work.
    imports: usize,
    most_imports: usize,
}

impl Growth {
    pub(super) fn new(limits: Limits) -> Self {
        let most_imports = limits.growth.saturating_mul(IMPORTS_PER_GROWTH);
        Self { limits, written: 0, added: 0, is_overgrown: false, imports: 0, most_imports }
    }

    /// The error for the `next` script, if those before it have imported too much.
    pub(super) fn excess_of_imports(&self, next: impl FnOnce() -> Span) -> Option<Diagnostic> {
        (self.imports > self.most_imports).then(|| {
            let message = format!(
                "the scripts so far import more than {} files between them, so this script and \
                 all that load after it are left out",
                self.most_imports
            );
            let help = "import only the files that a script needs, or raise the limit `growth`";
            Diagnostic::new(code::LIMIT_EXCEEDED, next(), message).with_help(help)
        })
    }

    /// The limits for the next script. Once the group is overgrown, each gets only its own share.
    pub(super) fn limits(&self) -> Limits {
        if self.is_overgrown { self.limits.with_growth(0) } else { self.limits }
    }

    /// Counts a script. If it takes the group past the limit, it loses the objects that inherit.
    pub(super) fn add(&mut self, script: &mut ResolvedScript<'_>, sink: &mut Sink) {
        self.imports += script.imports.own().len();
        // A written import is input, and so pays for itself.
        let earned = IMPORTS_PER_SCRIPT + script.script.imports().len();
        self.most_imports = self.most_imports.saturating_add(earned);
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
