//! The two ways through the pipeline: as far as resolved trees, and on to definitions.

use std::sync::Arc;

use super::compilation::Compilation;
use super::run::building::{Building, Built};
use super::run::files::{Files, Slot};
use super::run::inspector::Inspector;
use super::run::workers::Workers;
use super::run::{Root, Run, Stage, missing_bases};
use super::{Compiler, Options};
use crate::Diagnostic;
use crate::base::memory::Budget;
use crate::compiler::ast::Script;
use crate::compiler::loader::{Catalogue, File};
use crate::compiler::model::Definition;
use crate::compiler::resolve::{Arena, Forest, Resolved, ResolvedScript, Resolver};

/// The scripts to go through: listed ones, and then one that the caller gave.
struct Work<'c> {
    compiler: &'c Compiler,
    catalogue: &'c Catalogue,
    listed: Vec<File<'c>>,
    given: Option<Arc<Script>>,
}

impl<'c> Work<'c> {
    fn arena(&self) -> Arena {
        Arena { scripts: boxcar::Vec::new(), presets: Arc::clone(&self.compiler.presets) }
    }

    fn roots<'f>(&self, arena: &'f Arena) -> Vec<Root<'c, 'f>> {
        let given = self.given.iter().map(|script| Root::Given(arena.keep(Arc::clone(script))));
        self.listed.iter().copied().map(Root::Listed).chain(given).collect()
    }

    /// Which script finds the memory spent depends on the threads' timing. So if any does, the
    /// work is done again on one thread, and the result is the same for any number of them.
    fn attempt<T>(&self, go_through: impl Fn(&Workers, &Budget) -> T) -> T {
        let options = &self.compiler.options;
        let workers =
            Workers::start(options, self.listed.len() + usize::from(self.given.is_some()));
        let budget = Budget::new(options.limits.memory);
        let result = go_through(&workers, &budget);
        if budget.refusals() == 0 || !workers.has_threads() {
            return result;
        }
        drop((result, workers));
        go_through(&Workers::default(), &Budget::new(options.limits.memory))
    }

    fn resolve(&self, workers: &Workers, budget: &Budget) -> Forest {
        let options = &self.compiler.options;
        Forest::new(self.arena(), |arena| {
            let roots = self.roots(arena);
            let files = Files::new(self.compiler, self.catalogue, budget, arena);
            let resolver = Resolver::new(&files, options.dialect, &arena.presets, budget);
            let mut run = Run::new(options, &files, &resolver, workers, roots.len());
            let mut scripts = Vec::new();
            for batch in roots.chunks(workers.batch_size()) {
                run.batch(batch, &[], &mut scripts);
            }
            (scripts, finish(run, &[]))
        })
    }

    fn compile(
        &self,
        workers: &Workers,
        budget: &Budget,
        inspector: &mut dyn Inspector,
    ) -> (Built, Vec<Diagnostic>) {
        let (options, arena) = (&self.compiler.options, self.arena());
        let roots = self.roots(&arena);
        let files = Files::new(self.compiler, self.catalogue, budget, &arena);
        let resolver = Resolver::new(&files, options.dialect, &arena.presets, budget);
        let mut run = Run::new(options, &files, &resolver, workers, roots.len());
        let (mut built, mut slots) = (Built::new(options, budget, roots.len()), Vec::new());
        for batch in roots.chunks(workers.batch_size()) {
            slots.resize_with(batch.len(), Slot::new);
            run.batch(batch, &slots, &mut Building { built: &mut built, inspector });
            slots.clear();
        }
        built.conclude(options, &mut run.findings);
        let diagnostics = finish(run, &built.registry.definitions);
        (built, diagnostics)
    }
}

/// Resolving only keeps the trees.
impl<'s> Stage<'s> for Vec<ResolvedScript<'s>> {
    type Prepared = ();

    fn prepare(_: &ResolvedScript<'s>, _: &Options, _: &Budget) -> Option<()> {
        None
    }

    fn join(&mut self, script: ResolvedScript<'s>, _: Option<()>, run: &mut Run<'_, '_>) {
        // The listeners hear of the script, but there is no translation for them to stop.
        run.listeners_accept(&script);
        self.push(script);
    }
}

fn finish(run: Run<'_, '_>, definitions: &[Definition]) -> Vec<Diagnostic> {
    let Run { options, files, mut findings, .. } = run;
    findings.keep_only_own(files);
    missing_bases::point_to_other_files(&mut findings.sink, files, definitions, options);
    findings.sink.condense()
}

pub(super) fn resolve(compiler: &Compiler, given: Option<Script>) -> Resolved {
    let catalogue = compiler.files();
    let listed = catalogue.scripts().filter(|file| given.is_none() && !file.is_included());
    let work = Work {
        compiler,
        catalogue: &catalogue,
        listed: listed.collect(),
        given: given.map(Arc::new),
    };
    let mut forest = work.attempt(|workers, budget| work.resolve(workers, budget));
    compiler.options.publish(&mut forest.diagnostics, |_| {});
    Resolved::new(forest, catalogue)
}

pub(super) fn compile<I: Inspector>(
    compiler: &Compiler,
    given: Option<Script>,
    start: impl Fn() -> I,
) -> (Compilation, I) {
    let catalogue = compiler.files();
    let listed = catalogue.scripts().filter(|file| given.is_none() || file.is_included());
    let work = Work {
        compiler,
        catalogue: &catalogue,
        listed: listed.collect(),
        given: given.map(Arc::new),
    };
    let ((built, diagnostics), inspector) = work.attempt(|workers, budget| {
        let mut inspector = start();
        (work.compile(workers, budget, &mut inspector), inspector)
    });
    (built.into_compilation(compiler.options.dialect, catalogue, diagnostics), inspector)
}
