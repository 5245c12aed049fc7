//! One compilation: scripts are resolved and translated in batches, on any thread, and their
//! results are joined in load order.

use std::sync::Arc;

use foldhash::HashSet;

use super::compilation::{Compilation, ScriptRecord};
use super::files::Files;
use super::{Compiler, Options};
use crate::ast::{Item, Script};
use crate::diagnostic::{Quoted, Sink, code};
use crate::loader::{Catalogue, File};
use crate::resolve::{Arena, Resolved, ResolvedScript, Resolver};
use crate::translate::{Event, Linker, Registry, Translated, translate_script};
use crate::{Diagnostic, Limits, Source};

/// Limits change only between batches, so the result does not depend on the number of threads.
const BATCH: usize = 64;

#[derive(Clone, Copy)]
enum Root<'c, 'f> {
    Listed(File<'c>),
    Given(&'f Script),
}

/// A script's translation, made ahead of its turn.
type Ahead = (Translated, Vec<Event>);

/// What is known of the group so far.
struct Run<'r, 'c, 'f> {
    options: &'c Options,
    files: &'r Files<'c, 'f>,
    resolver: &'r Resolver<'r, 'f>,
    sink: Sink,
    /// The scripts and libraries whose own diagnostics have been taken, by address.
    reported: HashSet<usize>,
    libraries: Vec<Arc<dyn Send + Sync + 'f>>,
    used_bases: HashSet<(usize, u32)>,
    size: usize,
    growth: usize,
    is_overgrown: bool,
}

fn arena(compiler: &Compiler) -> Arena {
    Arena { scripts: boxcar::Vec::new(), presets: Arc::clone(&compiler.presets) }
}

fn catalogue(compiler: &Compiler) -> (Catalogue, Vec<Diagnostic>) {
    let (catalogue, faults) =
        Catalogue::new(Arc::clone(&compiler.loaders), compiler.options.limits.file_size);
    (
        catalogue,
        faults
            .into_iter()
            .filter(|(is_included, _)| !is_included)
            .map(|(_, fault)| fault)
            .collect(),
    )
}

pub(super) fn resolve(compiler: &Compiler, given: Option<Script>) -> Resolved {
    let (catalogue, faults) = catalogue(compiler);
    Resolved::new(arena(compiler), |arena| {
        let roots = match given {
            Some(script) => vec![Root::Given(arena.keep(Arc::new(script)))],
            None => catalogue
                .scripts()
                .into_iter()
                .filter(|file| !file.is_included())
                .map(Root::Listed)
                .collect(),
        };
        let files = Files::new(compiler, &catalogue, arena);
        let resolver = Resolver::new(&files, compiler.options.dialect, &arena.presets);
        let mut run = Run::new(&compiler.options, &files, &resolver, faults);
        let mut scripts = Vec::new();
        run.each(
            &roots,
            |_| None::<()>,
            |run, script, _| {
                let _ = run.listeners_accept(&script);
                scripts.push(script);
            },
        );
        (scripts, run.finish())
    })
}

pub(super) fn compile(compiler: &Compiler, given: Option<Script>) -> Compilation {
    let ((catalogue, faults), arena) = (catalogue(compiler), arena(compiler));
    let Options { dialect, limits, extensions, .. } = &compiler.options;
    let listed = catalogue
        .scripts()
        .into_iter()
        .filter(|file| given.is_none() || file.is_included())
        .map(Root::Listed);
    let mut roots: Vec<_> = listed.collect();
    roots.extend(given.map(|script| Root::Given(arena.keep(Arc::new(script)))));

    let files = Files::new(compiler, &catalogue, &arena);
    let resolver = Resolver::new(&files, *dialect, &arena.presets);
    let mut run = Run::new(&compiler.options, &files, &resolver, faults);
    let mut registry = Registry::new(limits);
    let (mut records, mut custom, mut untyped, mut templates) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());

    let translate_ahead = |script: &ResolvedScript<'_>| -> Option<Ahead> {
        let (mut events, mut asked) = (Vec::new(), false);
        let translated = translate_script(
            script,
            *dialect,
            limits,
            extensions,
            Linker::Later { events: &mut events, asked: &mut asked },
        );
        (!asked).then_some((translated, events))
    };
    run.each(&roots, translate_ahead, |run, script, ahead| {
        let (group, is_included) = run.files.home(script.script.source());
        let first = registry.definitions.len();
        registry.group = group;
        let translated = match ahead {
            Some((translated, events)) => {
                events.into_iter().for_each(|event| registry.apply(event));
                Some(translated)
            }
            None => run.listeners_accept(&script).then(|| {
                translate_script(&script, *dialect, limits, extensions, Linker::Now(&mut registry))
            }),
        };
        if let Some(translated) = translated.filter(|_| !is_included) {
            run.sink.extend(translated.sink.into_vec());
            custom.extend(translated.custom);
            untyped.extend(translated.untyped);
            templates.extend(script.script.templates());
        }
        let imports =
            script.imports.iter().map(|(imported, _)| imported.source().clone()).collect();
        records.push(ScriptRecord {
            source: script.script.source().clone(),
            imports,
            definitions: first..registry.definitions.len(),
            group,
            is_included,
        });
    });

    run.sink.extend(
        registry.take_diagnostics(limits, |name| compiler.options.is_made_at_run_time(name)),
    );
    templates.retain(|template| !run.used_bases.contains(&template.id()));
    for stray in templates.iter().filter(|template| !template.is_abstract()) {
        run.sink.report(code::TOP_LEVEL_STRAY, stray.header_span(), |draft| {
            let help = format!(
                "it belongs in {}; if it is meant as a base, write `abstract` before it",
                stray.class_id().home().unwrap_or_default()
            );
            draft
                .says(format!(
                    "OGRE ignores a {} at the top level, and nothing inherits from this one",
                    Quoted(stray.class())
                ))
                .with_help(help)
        });
    }
    let unused_bases = templates
        .iter()
        .map(|template| (template.name().unwrap_or_default().into(), template.header_span()))
        .collect();
    let diagnostics = run.finish();
    Compilation {
        dialect: *dialect,
        catalogue,
        registry,
        scripts: records,
        custom,
        untyped,
        unused_bases,
        diagnostics,
    }
}

impl<'r, 'c, 'f> Run<'r, 'c, 'f> {
    fn new(
        options: &'c Options,
        files: &'r Files<'c, 'f>,
        resolver: &'r Resolver<'r, 'f>,
        faults: Vec<Diagnostic>,
    ) -> Self {
        let mut sink = Sink::new(&options.limits);
        sink.extend(faults);
        let (reported, libraries, used_bases) = Default::default();
        Self {
            options,
            files,
            resolver,
            sink,
            reported,
            libraries,
            used_bases,
            size: 0,
            growth: 0,
            is_overgrown: false,
        }
    }

    /// Resolves each root and hands it to `join`, in order. If there are threads to spare, they
    /// resolve ahead and call `prepare`, whose result `join` then gets.
    fn each<P: Send>(
        &mut self,
        roots: &[Root<'c, 'f>],
        prepare: impl Fn(&ResolvedScript<'f>) -> Option<P> + Sync,
        mut join: impl FnMut(&mut Self, ResolvedScript<'f>, Option<P>),
    ) {
        let workers = Workers::start(self.options, roots.len());
        let (files, resolver) = (self.files, self.resolver);
        for (batch, first) in roots.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let limits = if self.is_overgrown {
                self.options.limits.with_growth(0)
            } else {
                self.options.limits
            };
            let resolve = |root: &Root<'c, 'f>| match *root {
                Root::Listed(file) => {
                    files.load(file).map(|script| resolver.resolve(script, &limits))
                }
                Root::Given(script) => Ok(resolver.resolve(script, &limits)),
            };
            // A script that grew much waits its turn, so that a batch of them cannot fill the memory.
            let work_ahead = |root: &Root<'c, 'f>| {
                resolve(root)
                    .ok()
                    .filter(|script| !grew_much(script, &limits))
                    .map(|script| (prepare(&script), script))
            };
            let mut ahead = workers.map(batch, work_ahead).into_iter();
            for root in batch {
                match ahead
                    .next()
                    .flatten()
                    .map_or_else(|| resolve(root).map(|script| (None, script)), Ok)
                {
                    Ok((prepared, mut script)) => {
                        self.account_for(&mut script);
                        join(self, script, prepared);
                    }
                    Err(unreadable) => self.sink.push(unreadable),
                }
            }
            if let Some(report) = &self.options.progress {
                report(first + batch.len(), roots.len());
            }
        }
    }

    /// Takes a script's diagnostics, and holds it to the group's limit on growth.
    fn account_for(&mut self, script: &mut ResolvedScript<'f>) {
        for file in std::iter::once(script.script)
            .chain(script.imports.iter().map(|&(imported, _)| imported))
        {
            if !file.diagnostics().is_empty() && self.reported.insert(file.source().id()) {
                self.sink.extend(file.diagnostics().iter().cloned());
            }
        }
        for library in script.libraries.drain(..) {
            if self.reported.insert(Arc::as_ptr(&library).addr()) {
                self.sink.extend(library.diagnostics.iter().cloned());
                self.used_bases.extend(&library.used_bases);
                // Kept so that no other gets its address.
                self.libraries.push(library);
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

    fn listeners_accept(&self, script: &ResolvedScript<'f>) -> bool {
        let verdicts = self
            .options
            .extensions
            .listeners
            .iter()
            .map(|listener| listener.resolved(script.view()));
        verdicts.fold(true, |accepted, verdict| accepted & verdict.is_continue())
    }

    fn finish(mut self) -> Vec<Diagnostic> {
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

/// The threads of one compilation, if it has any.
struct Workers(#[cfg(feature = "parallel")] Option<rayon::ThreadPool>);

#[cfg(feature = "parallel")]
impl Workers {
    fn start(options: &Options, scripts: usize) -> Self {
        /// Enough for a debug build at the deepest nesting that can be allowed.
        const STACK: usize = 16 << 20;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = options
            .jobs
            .map_or(1, |jobs| if jobs == 0 { cores() } else { jobs })
            .min(scripts)
            .min(BATCH);
        // If threads cannot be had, the calling one does the work.
        let start =
            || rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK).build().ok();
        Self((threads > 1 && options.extensions.is_empty()).then(start).flatten())
    }

    /// The results in order, or none if there are no threads.
    fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        use rayon::prelude::*;
        self.0
            .as_ref()
            .map(|pool| pool.install(|| items.par_iter().with_max_len(1).map(work).collect()))
            .unwrap_or_default()
    }
}

#[cfg(not(feature = "parallel"))]
impl Workers {
    fn start(_: &Options, _: usize) -> Self {
        Self()
    }

    fn map<T, R>(&self, _: &[T], _: impl Fn(&T) -> R) -> Vec<R> {
        Vec::new()
    }
}
