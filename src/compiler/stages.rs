//! The stages that a script goes through.

use std::sync::Arc;

use super::ast::Script;
use super::loader::File;
use super::resolve::{Arena, Forest, Resolved};
use super::run::{Built, Files, Inspector, Root, Run, Slot, Turn, Workers};
use super::{Compilation, Compiler};
use crate::Diagnostic;
use crate::base::memory::Budget;

/// Parses, resolves and translates one script, and adds what it defines to `built`.
///
/// With worker threads, `Run::in_order` does as much of this as it can ahead of the script's turn.
fn compile_script<'f: 's, 's>(
    root: Root<'_, 'f>,
    slot: Option<&'s Slot>,
    run: &mut Run<'_, 'f>,
    built: &mut Built<'_>,
) -> Result<(), Diagnostic> {
    let parsed = run.parse(root, slot)?;
    let resolved = run.resolve(parsed)?;
    built.translate(resolved, None, run);
    Ok(())
}

/// Compiles all the listed scripts. If a script is `given`, it compiles only the included scripts,
/// followed by that script.
pub(super) fn compile<I: Inspector>(
    compiler: &Compiler,
    given: Option<Script>,
    start: impl Fn() -> I,
) -> (Compilation, I) {
    let (options, catalogue) = (&compiler.options, compiler.files());
    let listed = catalogue.scripts().filter(|file| given.is_none() || file.is_included()).collect();
    let work = Work { compiler, listed, given: given.map(Arc::new) };
    work.attempt(|workers, budget| {
        let (arena, mut inspector) = (work.arena(), start());
        let roots = work.roots(&arena);
        let files = Files::new(compiler, &catalogue, budget, &arena);
        let resolver = files.resolver();
        let mut run = Run::new(options, &files, &resolver, workers, roots.len());
        let mut built = Built::new(options, budget, &mut inspector);
        let mut slots = Vec::new();
        let of_one_kind = roots.chunk_by(|a, b| a.json().is_some() == b.json().is_some());
        for batch in of_one_kind.flat_map(|roots| roots.chunks(workers.batch_size())) {
            if batch[0].json().is_some() {
                run.each_json(batch, |run, file| built.read_json(file, run));
                continue;
            }
            slots.resize_with(batch.len(), Slot::new);
            let prepare = |script: &_| Built::translate_early(script, options, budget);
            run.in_order(batch, &slots, prepare, |run, turn| match turn {
                Turn::Fresh(root, slot) => compile_script(root, slot, run, &mut built),
                Turn::Resolved(script, early) => {
                    built.translate(script, early, run);
                    Ok(())
                }
            });
            slots.clear();
        }
        (built.finish(run), inspector)
    })
}

/// Resolves scripts without translating them. It resolves the `given` script if there is one, and
/// otherwise the listed scripts for which `is_wanted` returns `true`.
pub(super) fn resolve(
    compiler: &Compiler,
    given: Option<Script>,
    is_wanted: impl Fn(File<'_>) -> bool,
) -> Resolved {
    let catalogue = compiler.files();
    let own = catalogue.scripts().filter(|file| given.is_none() && !file.is_included());
    let listed = own.filter(|&file| !file.is_json() && is_wanted(file)).collect();
    let work = Work { compiler, listed, given: given.map(Arc::new) };
    let forest = work.attempt(|workers, budget| {
        Forest::new(work.arena(), |arena| {
            let roots = work.roots(arena);
            let files = Files::new(compiler, &catalogue, budget, arena);
            let resolver = files.resolver();
            let mut run = Run::new(&compiler.options, &files, &resolver, workers, roots.len());
            let mut scripts = Vec::new();
            for batch in roots.chunks(workers.batch_size()) {
                run.in_order(
                    batch,
                    &[],
                    |_| None::<()>,
                    |run, turn| {
                        let script = match turn {
                            Turn::Fresh(root, slot) => run.resolve(run.parse(root, slot)?)?,
                            Turn::Resolved(script, _) => script,
                        };
                        // Notify the listeners, but ignore their answer, because nothing is
                        // translated.
                        run.listeners_accept(&script);
                        scripts.push(script);
                        Ok(())
                    },
                );
            }
            (scripts, run.finish(&[]))
        })
    });
    Resolved::new(forest, catalogue)
}

/// The scripts to process: the listed scripts, followed by the script that the caller gave, if any.
struct Work<'c> {
    compiler: &'c Compiler,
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

    /// Calls `process` with the worker threads and a memory budget.
    ///
    /// With threads, timing decides which script runs out of memory. So if any script does, the
    /// work is repeated on one thread, which makes the result the same for any number of threads.
    fn attempt<T>(&self, process: impl Fn(&Workers, &Budget) -> T) -> T {
        let options = &self.compiler.options;
        let workers =
            Workers::start(options, self.listed.len() + usize::from(self.given.is_some()));
        let budget = Budget::new(options.limits.memory);
        let result = process(&workers, &budget);
        if budget.refusals() == 0 || !workers.has_threads() {
            return result;
        }
        drop((result, workers));
        process(&Workers::default(), &Budget::new(options.limits.memory))
    }
}
