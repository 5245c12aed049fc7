//! Resolves a group's scripts, possibly on several threads, and processes the results in load
//! order.

mod building;
mod conclusions;
mod files;
mod findings;
mod growth;
mod inspector;
mod missing_bases;
mod workers;

pub(super) use building::Built;
pub(super) use files::{Files, Slot};
pub(crate) use inspector::Inspector;
pub(super) use workers::Workers;

use self::findings::Findings;
use self::growth::{Growth, exceeds_own_allowance};
use crate::base::memory::Meter;
use crate::compiler::Options;
use crate::compiler::ast::Script;
use crate::compiler::loader::File;
use crate::compiler::model::Definition;
use crate::compiler::resolve::{ResolvedScript, Resolver};
use crate::{Diagnostic, Span};

/// After this many scripts have exceeded the memory limit, the remaining scripts are skipped.
const MAX_REFUSALS: usize = 3;

/// A script that is compiled directly, rather than only imported.
#[derive(Clone, Copy)]
pub(super) enum Root<'c, 'f> {
    Listed(File<'c>),
    Given(&'f Script),
}

impl<'c> Root<'c, '_> {
    /// Returns the file, if it is a `.material.json`.
    pub(super) fn json(self) -> Option<File<'c>> {
        match self {
            Self::Listed(file) => Some(file).filter(|file| file.is_json()),
            Self::Given(_) => None,
        }
    }

    fn span(self) -> Span {
        match self {
            Self::Listed(file) => file.span(),
            Self::Given(script) => script.source().between(0, 0),
        }
    }
}

/// The state of a script when its turn comes.
pub(super) enum Turn<'c, 'f, 's, Prepared> {
    /// The script still has to be parsed and resolved. If there is a slot, the script may be parsed
    /// into it, and is then freed with the slot.
    Fresh(Root<'c, 'f>, Option<&'s Slot>),
    /// A worker thread has resolved the script, and may also have prepared the next stage.
    Resolved(ResolvedScript<'s>, Option<Prepared>),
}

fn parse<'f: 's, 's>(
    files: &Files<'_, 'f>,
    root: Root<'_, 'f>,
    slot: Option<&'s Slot>,
) -> Result<&'s Script, Diagnostic> {
    match (root, slot) {
        (Root::Listed(file), Some(slot)) => files.load_temporarily(file, slot),
        (Root::Listed(file), None) => files.load(file),
        (Root::Given(script), _) => Ok(script),
    }
}

/// One pass over a group's scripts.
pub(super) struct Run<'r, 'f> {
    pub(super) options: &'r Options,
    pub(super) files: &'r Files<'r, 'f>,
    resolver: &'r Resolver<'r, 'f>,
    workers: &'r Workers,
    findings: Findings,
    growth: Growth,
    /// Accounts for the memory of the diagnostics.
    meter: Meter,
    has_given_up: bool,
    done: usize,
    total: usize,
}

impl<'r, 'f> Run<'r, 'f> {
    pub(super) fn new(
        options: &'r Options,
        files: &'r Files<'r, 'f>,
        resolver: &'r Resolver<'r, 'f>,
        workers: &'r Workers,
        total: usize,
    ) -> Self {
        let mut findings = Findings::new(&options.limits);
        findings.sink.extend(files.catalogue.diagnostics().iter().cloned());
        let (growth, meter) = (Growth::new(options.limits), files.budget.meter());
        Self {
            options,
            files,
            resolver,
            workers,
            findings,
            growth,
            meter,
            has_given_up: false,
            done: 0,
            total,
        }
    }

    pub(super) fn parse<'s>(
        &self,
        root: Root<'_, 'f>,
        slot: Option<&'s Slot>,
    ) -> Result<&'s Script, Diagnostic>
    where
        'f: 's,
    {
        parse(self.files, root, slot)
    }

    /// Applies imports, inheritance and variables.
    pub(super) fn resolve<'s>(
        &mut self,
        script: &'s Script,
    ) -> Result<ResolvedScript<'s>, Diagnostic>
    where
        'f: 's,
    {
        let limits = self.growth.limits();
        let Ok(resolved) = self.resolver.resolve(script, &limits) else {
            let whole_file = Span::of_label(script.source().label().clone());
            return Err(Diagnostic::out_of_memory(whole_file, &limits, "the file is left out"));
        };
        Ok(self.admit(resolved))
    }

    fn admit<'s>(&mut self, mut script: ResolvedScript<'s>) -> ResolvedScript<'s> {
        self.findings.take_from(&mut script);
        self.growth.add(&mut script, &mut self.findings.sink);
        script
    }

    /// Calls `in_turn` for each root, in order. Meanwhile, any worker threads resolve the following
    /// roots and call `prepare` on them.
    pub(super) fn in_order<'s, Prepared: Send>(
        &mut self,
        roots: &[Root<'r, 'f>],
        slots: &'s [Slot],
        prepare: impl Fn(&ResolvedScript<'s>) -> Option<Prepared> + Sync,
        mut in_turn: impl FnMut(&mut Self, Turn<'r, 'f, 's, Prepared>) -> Result<(), Diagnostic>,
    ) where
        'f: 's,
    {
        let Self { files, resolver, workers, .. } = *self;
        let limits = self.growth.limits();
        let work_ahead = |index: usize| {
            let root = Some(roots[index]).filter(|_| files.budget.refusals() == 0)?;
            let script = resolver.resolve(parse(files, root, slots.get(index)).ok()?, &limits).ok();
            // A script that grew a lot is resolved again in its turn, so that a batch of such
            // scripts cannot fill the memory.
            let script = script.filter(|script| !exceeds_own_allowance(script, &limits))?;
            Some((prepare(&script), script))
        };
        workers.in_order(roots.len(), work_ahead, |index, ahead| {
            if !self.may_continue(roots[index]) {
                return;
            }
            // A worker's result is valid only if the limits have not changed since it started.
            let turn = match ahead.filter(|_| limits == self.growth.limits()) {
                Some((prepared, script)) => Turn::Resolved(self.admit(script), prepared),
                None => Turn::Fresh(roots[index], slots.get(index)),
            };
            if let Err(unusable) = in_turn(self, turn) {
                self.findings.sink.push(unusable);
            }
        });
        self.count_as_done(roots.len());
    }

    /// Calls `read` for each root, all of which must be JSON files. This uses no worker threads,
    /// because an alias in one file affects the files after it.
    pub(super) fn each_json(
        &mut self,
        roots: &[Root<'r, 'f>],
        mut read: impl FnMut(&mut Self, File<'r>),
    ) {
        for &root in roots {
            if let Some(file) = root.json().filter(|_| self.may_continue(root)) {
                read(self, file);
            }
        }
        self.count_as_done(roots.len());
    }

    fn count_as_done(&mut self, scripts: usize) {
        self.done += scripts;
        if let Some(report) = &self.options.progress {
            report(self.done, self.total);
        }
    }

    /// Returns the diagnostics. Call it after every script has been processed.
    pub(super) fn finish(self, definitions: &[Definition]) -> Vec<Diagnostic> {
        let Self { options, files, mut findings, .. } = self;
        findings.keep_only_own(files);
        missing_bases::point_to_other_files(&mut findings.sink, files, definitions, options);
        findings.sink.condense()
    }

    /// Charges the memory of the diagnostics so far. If a budget is exhausted, it reports an error
    /// at `next` and returns `false`, as do all later calls.
    fn may_continue(&mut self, next: Root<'_, '_>) -> bool {
        if self.has_given_up {
            return false;
        }
        if let Some(error) = self.growth.too_many_imports_error(|| next.span()) {
            self.findings.sink.push(error);
            self.has_given_up = true;
            return false;
        }
        let uncharged = self.findings.sink.footprint().saturating_sub(self.meter.charged());
        // With threads, a single refusal makes the compilation restart on one thread, so stop now.
        let max_refusals = if self.workers.has_threads() { 1 } else { MAX_REFUSALS };
        if self.meter.charge(uncharged).is_err() || self.files.budget.refusals() >= max_refusals {
            self.has_given_up = true;
            let left_out = "this script and all that load after it are left out";
            let error = Diagnostic::out_of_memory(next.span(), &self.options.limits, left_out);
            self.findings.sink.push(error);
        }
        !self.has_given_up
    }

    /// Passes a resolved script to every listener. Returns `true` if all of them allow it to be
    /// translated.
    pub(super) fn listeners_accept(&self, script: &ResolvedScript<'_>) -> bool {
        let mut is_accepted = true;
        for listener in &self.options.extensions.listeners {
            is_accepted &= listener.resolved(script.view()).is_continue();
        }
        is_accepted
    }
}
