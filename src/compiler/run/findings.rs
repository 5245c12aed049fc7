//! Collects the diagnostics of a group's scripts, and records which bases are used.

use foldhash::HashSet;

use super::files::Files;
use crate::base::diagnostic::Sink;
use crate::base::diagnostic::code::{self, Code};
use crate::base::source::SourceId;
use crate::compiler::ast::{ObjectId, Script};
use crate::compiler::resolve::{ImportWalk, ResolvedScript};
use crate::{Diagnostic, Limits, Span};

/// The problems that the user's own `set` or import can cause on a line of an included file.
const CAUSED_BY_USER: [Code; 5] = [
    code::UNDEFINED_VARIABLE,
    code::VARIABLE_CYCLE,
    code::INVALID_VARIABLE_VALUE,
    code::IMPORT_CYCLE,
    code::LIMIT_EXCEEDED,
];

pub(super) struct Findings {
    pub(super) sink: Sink,
    pub(super) used_bases: HashSet<ObjectId>,
    /// The scripts and the libraries whose diagnostics have already been collected.
    reported_scripts: HashSet<SourceId>,
    reported_libraries: HashSet<usize>,
    /// The shared lists of scripts and of libraries that have already been visited.
    walk: ImportWalk,
    reported_hubs: HashSet<usize>,
}

impl Findings {
    pub(super) fn new(limits: &Limits) -> Self {
        Self {
            sink: Sink::new(limits),
            used_bases: HashSet::default(),
            reported_scripts: HashSet::default(),
            reported_libraries: HashSet::default(),
            walk: ImportWalk::default(),
            reported_hubs: HashSet::default(),
        }
    }

    /// Collects the diagnostics and used bases of a script, and of any imports that have not been
    /// seen before.
    pub(super) fn take_from(&mut self, script: &mut ResolvedScript<'_>) {
        self.add_own_faults(script.script);
        for (imported, _) in self.walk.through(&script.imports) {
            self.add_own_faults(imported);
        }
        let shared = script.shared_libraries.take();
        let shared = shared.as_deref().filter(|all| self.reported_hubs.insert(all.as_ptr().addr()));
        for library in shared.into_iter().flatten().cloned().chain(script.libraries.drain(..)) {
            if self.reported_libraries.insert(library.id) {
                self.sink.extend(library.diagnostics.iter().cloned());
                self.used_bases.extend(&library.used_bases);
            }
        }
        self.sink.extend(script.diagnostics.drain(..));
        self.used_bases.extend(script.used_bases.drain(..));
    }

    fn add_own_faults(&mut self, script: &Script) {
        if !script.diagnostics().is_empty() && self.reported_scripts.insert(script.source().id()) {
            self.sink.extend(script.diagnostics().iter().cloned());
        }
    }

    /// Drops the diagnostics in included files, unless the user's own files cause them.
    pub(super) fn keep_only_own(&mut self, files: &Files<'_, '_>) {
        let is_own = |span: &Span| !files.origin(span.source()).is_included;
        self.sink.retain(|diagnostic: &Diagnostic| {
            let may_be_caused = diagnostic.is_among(&CAUSED_BY_USER);
            is_own(diagnostic.span())
                || diagnostic.cause().is_some_and(is_own)
                || (may_be_caused
                    && diagnostic.related().iter().any(|related| is_own(related.span())))
        });
    }
}
