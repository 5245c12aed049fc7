//! Takes a group's scripts through the resolver, on any thread, and joins them in load order.

use std::sync::OnceLock;

use foldhash::HashSet;

use super::Options;
use super::files::Files;
use super::workers::{ROUND, Workers};
use crate::ast::{Item, ObjectId, Script};
use crate::diagnostic::{Sink, code};
use crate::loader::File;
use crate::resolve::{ResolvedScript, Resolver};
use crate::{Diagnostic, Limits, Source};

/// A script that is compiled for its own sake.
#[derive(Clone, Copy)]
pub(super) enum Root<'c, 'f> {
    Listed(File<'c>),
    Given(&'f Script),
}

/// What is known of the group so far.
pub(super) struct Run<'r, 'c, 'f> {
    options: &'c Options,
    pub(super) files: &'r Files<'c, 'f>,
    resolver: &'r Resolver<'r, 'f>,
    pub(super) sink: Sink,
    /// The scripts and the libraries whose own diagnostics have been taken.
    reported_scripts: HashSet<usize>,
    reported_libraries: HashSet<usize>,
    pub(super) used_bases: HashSet<ObjectId>,
    size: usize,
    growth: usize,
    is_overgrown: bool,
    done: usize,
    total: usize,
}

impl<'r, 'c, 'f> Run<'r, 'c, 'f> {
    pub(super) fn new(
        options: &'c Options,
        files: &'r Files<'c, 'f>,
        resolver: &'r Resolver<'r, 'f>,
        faults: Vec<Diagnostic>,
        total: usize,
    ) -> Self {
        let mut sink = Sink::new(&options.limits);
        sink.extend(faults);
        Self {
            options,
            files,
            resolver,

            sink,
            reported_scripts: HashSet::default(),
            reported_libraries: HashSet::default(),
            used_bases: HashSet::default(),
            size: 0,
            growth: 0,
            is_overgrown: false,
            done: 0,
            total,
        }
    }

    /// Resolves each root and hands it to `join`, in order. If there are threads to spare, they
    /// resolve ahead and call `prepare`, whose result `join` then gets.
    ///
    /// A root that has a slot may be parsed into that, and so be freed with it.
    pub(super) fn batch<'s, P: Send>(
        &mut self,
        workers: &Workers,
        roots: &[Root<'c, 'f>],
        slots: &'s [OnceLock<Script>],
        prepare: impl Fn(&ResolvedScript<'s>) -> Option<P> + Sync,
        mut join: impl FnMut(&mut Self, ResolvedScript<'s>, Option<P>),
    ) where
        'f: 's,
    {
        let (files, resolver, first_limits) = (self.files, self.resolver, self.limits());
        let resolve = |index: usize, limits: &Limits| {
            let script = match (roots[index], slots.get(index)) {
                (Root::Listed(file), Some(slot)) => files.load_briefly(file, slot)?,
                (Root::Listed(file), None) => files.load(file)?,
                (Root::Given(script), _) => script,
            };
            Ok(resolver.resolve(script, limits))
        };
        // A script that grew much waits its turn, so that a batch of them cannot fill the memory.
        let work_ahead = |index| {
            let script = resolve(index, &first_limits).ok()?;
            (!grew_much(&script, &first_limits)).then(|| (prepare(&script), script))
        };
        let round = |first: usize| first..roots.len().min(first + ROUND);
        let mut ahead = workers.map(round(0), work_ahead, || ());
        for first in (0..roots.len()).step_by(ROUND) {
            let mut ready = ahead.into_iter();
            ahead = workers.map(round(first + ROUND), work_ahead, || {
                for index in round(first) {
                    let limits = self.limits();
                    let ready = ready.next().flatten().filter(|_| limits == first_limits);
                    let in_turn = || resolve(index, &limits).map(|script| (None, script));
                    match ready.map_or_else(in_turn, Ok) {
                        Ok((prepared, mut script)) => {
                            self.account_for(&mut script);
                            join(self, script, prepared);
                        }
                        Err(unreadable) => self.sink.push(unreadable),
                    }
                }
            });
        }
        self.done += roots.len();
        if let Some(report) = &self.options.progress {
            report(self.done, self.total);
        }
    }

    fn limits(&self) -> Limits {
        if self.is_overgrown { self.options.limits.with_growth(0) } else { self.options.limits }
    }

    /// Takes a script's diagnostics, and holds it to the group's limit on growth.
    fn account_for(&mut self, script: &mut ResolvedScript<'_>) {
        for file in std::iter::once(script.script)
            .chain(script.imports.iter().map(|&(imported, _)| imported))
        {
            if !file.diagnostics().is_empty() && self.reported_scripts.insert(file.source().id()) {
                self.sink.extend(file.diagnostics().iter().cloned());
            }
        }
        for library in script.libraries.drain(..) {
            if self.reported_libraries.insert(library.id) {
                self.sink.extend(library.diagnostics.iter().cloned());
                self.used_bases.extend(&library.used_bases);
            }
        }
        self.sink.extend(script.diagnostics.drain(..));
        self.used_bases.extend(script.used_bases.drain(..));

        self.size += script.script.size();
        self.growth = self.growth.saturating_add(script.growth);
        let allowance =
            self.options.limits.allowance(self.size).saturating_add(self.options.limits.growth);
        if self.growth > allowance && grew_much(script, &self.options.limits) {
            self.is_overgrown = true;
            script.drop_inheritors();
            let first = script.script.items().find_map(|item| {
                if let Item::Object(object) = item {
                    object.inherits().then(|| object.header_span())
                } else {
                    None
                }
            });
            self.sink.report(code::LIMIT_EXCEEDED, first.unwrap_or_else(|| script.script.source().between(0, 0)), |draft| {
                draft.says(format!("inheritance and variables add more than {allowance} statements to the group")).with_help("this file's objects that inherit are left out")
            });
        }
    }

    pub(super) fn listeners_accept(&self, script: &ResolvedScript<'_>) -> bool {
        let verdicts = self
            .options
            .extensions
            .listeners
            .iter()
            .map(|listener| listener.resolved(script.view()));
        verdicts.fold(true, |accepted, verdict| accepted & verdict.is_continue())
    }

    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        let is_own = |source: &Source| !self.files.home(source).1;
        // A line in an included file is the user's fault only if their `set` or import made it one.
        let blames_user = [
            code::UNDEFINED_VARIABLE,
            code::VARIABLE_CYCLE,
            code::INVALID_VARIABLE_VALUE,
            code::IMPORT_CYCLE,
            code::LIMIT_EXCEEDED,
        ];
        self.sink.retain(|diagnostic| {
            is_own(diagnostic.span().source())
                || diagnostic.cause().is_some_and(|cause| is_own(cause.source()))
                || (blames_user.iter().any(|code| code.name == diagnostic.code())
                    && diagnostic.related().iter().any(|related| is_own(related.span().source())))
        });
        self.options.publish(self.sink)
    }
}

impl Options {
    /// The diagnostics as the caller gets them, once the listeners have heard them.
    pub(crate) fn publish(&self, sink: Sink) -> Vec<Diagnostic> {
        let diagnostics = sink.finish(&self.levels);
        for diagnostic in &diagnostics {
            self.extensions.listeners.iter().for_each(|listener| listener.diagnostic(diagnostic));
        }
        diagnostics
    }
}

fn grew_much(script: &ResolvedScript<'_>, limits: &Limits) -> bool {
    script.growth > limits.with_growth(0).allowance(script.script.size())
}
