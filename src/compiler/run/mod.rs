//! Takes a group's scripts through the resolver, on any thread, and joins them in load order.

pub(super) mod building;
mod conclusions;
pub(super) mod files;
mod findings;
mod growth;
pub(super) mod inspector;
pub(super) mod missing_bases;
pub(super) mod workers;

use self::files::{Files, Slot};
use self::findings::Findings;
use self::growth::{Growth, grew_much};
use self::workers::Workers;
use crate::base::memory::{Budget, Meter};
use crate::compiler::Options;
use crate::compiler::ast::Script;
use crate::compiler::loader::File;
use crate::compiler::resolve::{ResolvedScript, Resolver};
use crate::{Diagnostic, Limits, Span};

/// After so many scripts have not fitted in the memory, the rest are not tried.
const MOST_REFUSALS: usize = 3;

/// A script that is compiled for its own sake.
#[derive(Clone, Copy)]
pub(in crate::compiler) enum Root<'c, 'f> {
    Listed(File<'c>),
    Given(&'f Script),
}

impl Root<'_, '_> {
    fn span(self) -> Span {
        match self {
            Self::Listed(file) => file.span(),
            Self::Given(script) => script.source().between(0, 0),
        }
    }
}

/// What is done with each resolved script, which lives for `'s`.
pub(in crate::compiler) trait Stage<'s> {
    /// The part of the work that a thread can do ahead of the script's turn.
    type Prepared: Send;

    fn prepare(
        script: &ResolvedScript<'s>,
        options: &Options,
        budget: &Budget,
    ) -> Option<Self::Prepared>;

    fn join(
        &mut self,
        script: ResolvedScript<'s>,
        prepared: Option<Self::Prepared>,
        run: &mut Run<'_, '_>,
    );
}

/// What a thread has done ahead of a script's turn.
struct Ahead<'s, Prepared> {
    script: ResolvedScript<'s>,
    prepared: Option<Prepared>,
    /// The result holds only if these are still the limits when the turn comes.
    limits: Limits,
}

/// Some of a group's scripts, which any thread can resolve. One that has a slot may be parsed
/// into that, and so be freed with it.
struct Batch<'r, 'f, 's> {
    options: &'r Options,
    files: &'r Files<'r, 'f>,
    resolver: &'r Resolver<'r, 'f>,
    roots: &'r [Root<'r, 'f>],
    slots: &'s [Slot],
}

impl<'f: 's, 's> Batch<'_, 'f, 's> {
    fn resolve(&self, index: usize, limits: &Limits) -> Result<ResolvedScript<'s>, Diagnostic> {
        let root = self.roots[index];
        let script = match (root, self.slots.get(index)) {
            (Root::Listed(file), Some(slot)) => self.files.load_briefly(file, slot)?,
            (Root::Listed(file), None) => self.files.load(file)?,
            (Root::Given(script), _) => script,
        };
        let resolved = self.resolver.resolve(script, limits);
        resolved.map_err(|_| Diagnostic::out_of_memory(root.span(), limits, "the file is left out"))
    }

    fn work_ahead<S: Stage<'s>>(
        &self,
        index: usize,
        limits: Limits,
    ) -> Option<Ahead<'s, S::Prepared>> {
        if self.files.budget.refusals() > 0 {
            return None;
        }
        let script = self.resolve(index, &limits).ok()?;
        // A script that grew much waits its turn, so that a batch of them cannot fill the memory.
        if grew_much(&script, &limits) {
            return None;
        }
        let prepared = S::prepare(&script, self.options, self.files.budget);
        Some(Ahead { script, prepared, limits })
    }
}

/// One pass over a group's scripts.
pub(in crate::compiler) struct Run<'r, 'f> {
    pub(in crate::compiler) options: &'r Options,
    pub(in crate::compiler) files: &'r Files<'r, 'f>,
    resolver: &'r Resolver<'r, 'f>,
    workers: &'r Workers,
    pub(in crate::compiler) findings: Findings,
    growth: Growth,
    /// Holds the memory of the diagnostics.
    meter: Meter,
    has_given_up: bool,
    done: usize,
    total: usize,
}

impl<'r, 'f> Run<'r, 'f> {
    pub(in crate::compiler) fn new(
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

    /// Resolves each root and hands it to the stage, in order.
    pub(in crate::compiler) fn batch<'s, S: Stage<'s>>(
        &mut self,
        roots: &'r [Root<'r, 'f>],
        slots: &'s [Slot],
        stage: &mut S,
    ) where
        'f: 's,
    {
        let Self { options, files, resolver, workers, .. } = *self;
        let batch = Batch { options, files, resolver, roots, slots };
        let limits = self.growth.limits();
        workers.in_order(
            roots.len(),
            |index| batch.work_ahead::<S>(index, limits),
            |index, ahead| self.take_turn(&batch, index, ahead, stage),
        );
        self.done += roots.len();
        if let Some(report) = &options.progress {
            report(self.done, self.total);
        }
    }

    fn take_turn<'s, S: Stage<'s>>(
        &mut self,
        batch: &Batch<'_, 'f, 's>,
        index: usize,
        ahead: Option<Ahead<'s, S::Prepared>>,
        stage: &mut S,
    ) where
        'f: 's,
    {
        if !self.may_go_on(batch.roots[index]) {
            return;
        }
        let limits = self.growth.limits();
        let (mut script, prepared) = match ahead {
            Some(ahead) if ahead.limits == limits => (ahead.script, ahead.prepared),
            _ => match batch.resolve(index, &limits) {
                Ok(script) => (script, None),
                Err(unreadable) => return self.findings.sink.push(unreadable),
            },
        };
        self.findings.take_from(&mut script);
        self.growth.add(&mut script, &mut self.findings.sink);
        stage.join(script, prepared, self);
    }

    /// Charges for the diagnostics so far, and gives up before `next` if the memory is spent.
    fn may_go_on(&mut self, next: Root<'_, '_>) -> bool {
        if self.has_given_up {
            return false;
        }
        let uncharged = self.findings.sink.footprint().saturating_sub(self.meter.charged());
        // With threads, the first refusal already means that the run starts again without them.
        let most_refusals = if self.workers.has_threads() { 1 } else { MOST_REFUSALS };
        if self.meter.charge(uncharged).is_err() || self.files.budget.refusals() >= most_refusals {
            self.has_given_up = true;
            let left_out = "this script and all that load after it are left out";
            let error = Diagnostic::out_of_memory(next.span(), &self.options.limits, left_out);
            self.findings.sink.push(error);
        }
        !self.has_given_up
    }

    /// Tells every listener of a resolved script. Returns whether all let it be translated.
    pub(in crate::compiler) fn listeners_accept(&self, script: &ResolvedScript<'_>) -> bool {
        let mut is_accepted = true;
        for listener in &self.options.extensions.listeners {
            is_accepted &= listener.resolved(script.view()).is_continue();
        }
        is_accepted
    }
}
