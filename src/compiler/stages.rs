//! The two ways through the pipeline: as far as resolved trees, and on to definitions.

use std::sync::{Arc, OnceLock};

use super::compilation::{Compilation, ScriptRecord, Template};
use super::files::Files;
use super::run::{Root, Run};
use super::workers::Workers;
use super::{Compiler, Options};
use crate::ast::Script;
use crate::diagnostic::{Quoted, Sink, code};
use crate::model::Untyped;
use crate::resolve::{Arena, Resolved, ResolvedScript, Resolver, TopLevel};
use crate::translate::{AnyOutput, Event, Linker, Registry, Translated, translate_script};

/// A script's translation, made ahead of its turn.
type Ahead = (Translated, Vec<Event>);

fn arena(compiler: &Compiler) -> Arena {
    Arena { scripts: boxcar::Vec::new(), presets: Arc::clone(&compiler.presets) }
}

pub(super) fn resolve(compiler: &Compiler, given: Option<Script>) -> Resolved {
    let (catalogue, faults) = compiler.catalogue();
    Resolved::new(arena(compiler), |arena| {
        let roots = match given {
            Some(script) => vec![Root::Given(arena.keep(Arc::new(script)))],
            None => {
                let own = catalogue.scripts().filter(|file| !file.is_included());
                own.map(Root::Listed).collect()
            }
        };
        let files = Files::new(compiler, &catalogue, arena);
        let resolver = Resolver::new(&files, compiler.options.dialect, &arena.presets);
        let mut run = Run::new(&compiler.options, &files, &resolver, faults, roots.len());
        let workers = Workers::start(&compiler.options, roots.len());
        let mut scripts = Vec::new();
        for batch in roots.chunks(workers.batch_size()) {
            let keep = |run: &mut Run<'_, '_, '_>, script, _: Option<()>| {
                let _ = run.listeners_accept(&script);
                scripts.push(script);
            };
            run.batch(&workers, batch, &[], |_| None, keep);
        }
        (scripts, run.finish())
    })
}

pub(super) fn compile(compiler: &Compiler, given: Option<Script>) -> Compilation {
    let ((catalogue, faults), arena) = (compiler.catalogue(), arena(compiler));
    let options = &compiler.options;
    let listed = catalogue.scripts().filter(|file| given.is_none() || file.is_included());
    let mut roots: Vec<_> = listed.map(Root::Listed).collect();
    roots.extend(given.map(|script| Root::Given(arena.keep(Arc::new(script)))));

    let files = Files::new(compiler, &catalogue, &arena);
    let resolver = Resolver::new(&files, options.dialect, &arena.presets);
    let mut run = Run::new(options, &files, &resolver, faults, roots.len());
    let workers = Workers::start(&compiler.options, roots.len());
    let mut built = Built::new(options);
    let mut slots = Vec::new();
    for batch in roots.chunks(workers.batch_size()) {
        slots.resize_with(batch.len(), OnceLock::new);
        run.batch(
            &workers,
            batch,
            &slots,
            |script| translate_ahead(script, options),
            |run, script, ahead| built.add(run, script, ahead, options),
        );
        slots.clear();
    }

    let Built { mut registry, scripts, custom, untyped, mut templates } = built;
    let is_made_at_run_time = |name: &str| options.is_made_at_run_time(name);
    run.sink.extend(registry.take_diagnostics(&options.limits, is_made_at_run_time));
    templates.retain(|template| !run.used_bases.contains(&template.id));
    report_strays(&templates, &mut run.sink);
    let diagnostics = run.finish();
    Compilation {
        dialect: options.dialect,
        catalogue,
        registry,
        scripts,
        custom,
        untyped,
        unused_bases: templates,
        diagnostics,
    }
}

/// `None` if the script needs to know what the ones before it defined.
fn translate_ahead(script: &ResolvedScript<'_>, options: &Options) -> Option<Ahead> {
    let (mut events, mut asked) = (Vec::new(), false);
    let translated = options.translate(
        script,
        script.objects(),
        Linker::Later { events: &mut events, asked: &mut asked },
    );
    (!asked).then_some((translated, events))
}

impl Options {
    fn translate<'a, 'f: 'a>(
        &'a self,
        script: &'a ResolvedScript<'a>,
        objects: impl Iterator<Item = TopLevel<'f>>,
        linker: Linker<'a>,
    ) -> Translated {
        translate_script(script, objects, self.dialect, &self.limits, &self.extensions, linker)
    }
}

/// What the scripts so far have yielded.
struct Built {
    registry: Registry,
    scripts: Vec<ScriptRecord>,
    custom: Vec<AnyOutput>,
    untyped: Vec<Untyped>,
    templates: Vec<Template>,
}

impl Built {
    fn new(options: &Options) -> Self {
        let (scripts, custom, untyped, templates) = Default::default();
        Self { registry: Registry::new(&options.limits), scripts, custom, untyped, templates }
    }

    fn add(
        &mut self,
        run: &mut Run<'_, '_, '_>,
        mut script: ResolvedScript<'_>,
        ahead: Option<Ahead>,
        options: &Options,
    ) {
        let (source, registry) = (script.script.source(), &mut self.registry);
        let (group, is_included) = run.files.home(source);
        let first = registry.definitions.len();
        registry.group = group;
        let translated = match ahead {
            Some((translated, events)) => {
                events.into_iter().for_each(|event| registry.apply(event));
                Some(translated)
            }
            None => run.listeners_accept(&script).then(|| {
                let objects = script.take_objects();
                options.translate(&script, objects, Linker::Now(registry))
            }),
        };
        if let Some(translated) = translated.filter(|_| !is_included) {
            run.sink.extend(translated.sink.into_vec());
            self.custom.extend(translated.custom);
            self.untyped.extend(translated.untyped);
            self.templates.extend(script.script.templates().map(Template::of));
        }
        self.scripts.push(ScriptRecord {
            source: source.clone(),
            imports: script.imports.iter().map(|(imported, _)| imported.source().clone()).collect(),
            definitions: first..self.registry.definitions.len(),
            group,
            is_included,
        });
    }
}

fn report_strays(unused: &[Template], sink: &mut Sink) {
    for (template, class) in unused.iter().filter_map(|it| Some((it, it.nested_class?))) {
        sink.report(code::TOP_LEVEL_STRAY, template.header.clone(), |draft| {
            let (word, home) = (Quoted(class.word()), class.home().unwrap_or_default());
            draft
                .says(format!(
                    "OGRE ignores a {word} at the top level, and nothing inherits from this one"
                ))
                .with_help(format!(
                    "it belongs in {home}; if it is meant as a base, write `abstract` before it"
                ))
        });
    }
}
