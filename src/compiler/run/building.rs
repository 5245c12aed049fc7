//! Translates resolved scripts, and collects the results.

use std::sync::Arc;

use foldhash::HashMap;

use super::Run;
use super::conclusions::{report_other_dialect, report_strays};
use super::inspector::Inspector;
use crate::base::memory::{Budget, Meter};
use crate::compiler::Options;
use crate::compiler::ast::{Import, Script};
use crate::compiler::compilation::{Compilation, FromJson, ScriptRecord, Template};
use crate::compiler::json;
use crate::compiler::loader::File;
use crate::compiler::model::Untyped;
use crate::compiler::resolve::{ImportList, ResolvedScript, TopLevel};
use crate::compiler::translate::{
    AnyOutput, Event, Linker, Registry, Translated, translate_script,
};
use crate::{Diagnostic, Source};

/// The accumulated results of the scripts that have been translated so far.
pub(in crate::compiler) struct Built<'i> {
    inspector: &'i mut dyn Inspector,
    registry: Registry,
    scripts: Vec<ScriptRecord>,
    /// The sources in each shared list of imports, keyed by the list's address.
    shared_imports: HashMap<usize, Arc<[Source]>>,
    custom: Vec<AnyOutput>,
    untyped: Vec<Untyped>,
    templates: Vec<Template>,
    aliases: json::Aliases,
    from_json: FromJson,
    budget: Budget,
    /// Accounts for the memory of the script records, the templates and the registry's diagnostics.
    meter: Meter,
}

/// A translation that a thread made ahead of the script's turn, with the changes that still have to
/// be applied to the registry.
pub(in crate::compiler) struct EarlyTranslation {
    translated: Translated,
    events: Vec<Event>,
}

impl<'i> Built<'i> {
    pub(in crate::compiler) fn new(
        options: &Options,
        budget: &Budget,
        inspector: &'i mut dyn Inspector,
    ) -> Self {
        Self {
            inspector,
            registry: Registry::new(options.dialect, &options.limits),
            scripts: Vec::new(),
            shared_imports: HashMap::default(),
            custom: Vec::new(),
            untyped: Vec::new(),
            templates: Vec::new(),
            aliases: json::Aliases::default(),
            from_json: FromJson::default(),
            budget: budget.clone(),
            meter: budget.meter(),
        }
    }

    /// Translates a script without access to the registry. Returns `None` if the translation
    /// depends on what earlier scripts have defined.
    pub(in crate::compiler) fn translate_early(
        script: &ResolvedScript<'_>,
        options: &Options,
        budget: &Budget,
    ) -> Option<EarlyTranslation> {
        let (mut events, mut asked) = (Vec::new(), false);
        let linker = Linker::Later { events: &mut events, asked: &mut asked };
        let translated = translate(script, script.objects(), options, linker, budget);
        (!asked).then_some(EarlyTranslation { translated, events })
    }

    /// Adds the script's definitions. It translates the script now, unless `early` has the result.
    pub(in crate::compiler) fn translate(
        &mut self,
        mut script: ResolvedScript<'_>,
        early: Option<EarlyTranslation>,
        run: &mut Run<'_, '_>,
    ) {
        let source = script.script.source();
        let origin = run.files.origin(source);
        if !origin.is_included {
            self.inspector.inspect(&script, self.scripts.len());
        }
        let (first_definition, first_template) =
            (self.registry.definitions.len(), self.templates.len());
        let faults_before = self.registry.footprint_of_diagnostics();
        self.registry.group = origin.home.group;
        if let Some(translated) = self.translate_in_turn(&mut script, early, run) {
            // The user needs to know about the memory limit, even if an included file exceeds it.
            if translated.meter.check().is_err() && origin.is_included {
                let whole_file = crate::Span::of_label(source.label().clone());
                let left_out = "some of its definitions are left out";
                let error = Diagnostic::out_of_memory(whole_file, &run.options.limits, left_out);
                run.findings.sink.push(error);
            }
            translated.meter.keep();
            if !origin.is_included {
                run.findings.sink.extend(translated.sink.into_vec());
                self.custom.extend(translated.custom);
                self.untyped.extend(translated.untyped);
                self.templates.extend(script.script.templates().map(Template::of));
            }
        }
        let record = ScriptRecord {
            source: source.clone(),
            imports: self.sources_imported_by(&script),
            definitions: first_definition..self.registry.definitions.len(),
            home: origin.home,
            is_included: origin.is_included,
        };
        // This memory is already allocated. If it exceeds the budget, the next script fails
        // instead.
        self.meter.take(
            record.imports.len() * size_of::<Source>()
                + 2 * size_of_val(&self.templates[first_template..])
                + (self.registry.footprint_of_diagnostics() - faults_before),
        );
        self.scripts.push(record);
    }

    /// Reads a `.material.json`, and adds its definitions.
    pub(in crate::compiler) fn read_json(&mut self, file: File<'_>, run: &mut Run<'_, '_>) {
        let (home, is_included) = (file.entry.home, file.is_included());
        let first_definition = self.registry.definitions.len();
        let faults_before = self.registry.footprint_of_diagnostics();
        self.registry.group = home.group;
        self.aliases.catch_up(&self.registry.definitions);
        let (source, sink) = (run.files.source(file), &mut run.findings.sink);
        let Options { limits, extensions, .. } = run.options;
        let contents = source.as_ref().map_err(Diagnostic::clone).and_then(|source| {
            json::read(source, &mut self.aliases, (limits, extensions), &self.budget, sink)
        });
        let contents = contents.unwrap_or_else(|fault| {
            sink.push(fault.clone());
            self.from_json.unread.push(fault);
            json::Contents::default()
        });
        for datablock in contents.datablocks {
            self.registry.apply(Event::Define(datablock.into()));
        }
        for (kept, untyped) in contents.kept {
            if kept.is_datablock {
                self.registry.apply(Event::NameDatablock(kept.name.name.clone()));
            }
            self.from_json.keep(kept, self.scripts.len());
            self.untyped.extend((!is_included).then_some(untyped));
        }
        self.meter.take(self.registry.footprint_of_diagnostics() - faults_before);
        let definitions = first_definition..self.registry.definitions.len();
        let record = |source| ScriptRecord {
            source,
            imports: ImportList::default(),
            definitions,
            home,
            is_included,
        };
        self.scripts.extend(source.map(record));
    }

    fn sources_imported_by(&mut self, script: &ResolvedScript<'_>) -> ImportList<Source> {
        let source = |(imported, _): &(&Script, Import<'_>)| imported.source().clone();
        let shared = script.imports.shared().map(|shared| {
            let known = self.shared_imports.entry(shared.as_ptr().addr());
            Arc::clone(known.or_insert_with(|| shared.iter().map(source).collect()))
        });
        ImportList::new(script.imports.own().iter().map(source).collect(), shared)
    }

    /// Applies the `early` translation to the registry, or else translates the script now. Returns
    /// `None` if a listener prevents the translation.
    fn translate_in_turn(
        &mut self,
        script: &mut ResolvedScript<'_>,
        early: Option<EarlyTranslation>,
        run: &Run<'_, '_>,
    ) -> Option<Translated> {
        if let Some(EarlyTranslation { translated, events }) = early {
            for event in events {
                self.registry.apply(event);
            }
            return Some(translated);
        }
        if !run.listeners_accept(script) {
            return None;
        }
        let objects = script.take_objects();
        Some(translate(script, objects, run.options, Linker::Now(&mut self.registry), &self.budget))
    }

    /// Reports the problems that can be found only after all the scripts, and returns the
    /// compilation.
    pub(in crate::compiler) fn finish(mut self, mut run: Run<'_, '_>) -> Compilation {
        let (options, sink) = (run.options, &mut run.findings.sink);
        let is_made_at_run_time = |name: &str| options.is_made_at_run_time(name);
        sink.extend(self.registry.take_diagnostics(&options.limits, is_made_at_run_time));
        self.templates.retain(|template| !run.findings.used_bases.contains(&template.id));
        report_strays(&self.templates, options.dialect, sink);
        report_other_dialect(&self.untyped, self.registry.definitions.len(), options, sink);
        Compilation {
            dialect: options.dialect,
            catalogue: run.files.catalogue.clone(),
            diagnostics: run.finish(&self.registry.definitions),
            selected: None,
            uncompiled_programs: 0,
            registry: self.registry,
            scripts: self.scripts,
            custom: self.custom,
            untyped: self.untyped,
            unused_bases: self.templates,
            from_json: self.from_json,
            memo: Default::default(),
            #[cfg(any(feature = "export", feature = "sdf"))]
            spare_memory: self.budget.left(),
        }
    }
}

fn translate<'a, 'f: 'a>(
    script: &'a ResolvedScript<'a>,
    objects: impl Iterator<Item = TopLevel<'f>>,
    options: &'a Options,
    linker: Linker<'a>,
    budget: &Budget,
) -> Translated {
    let Options { dialect, limits, extensions, .. } = options;
    translate_script(script, objects, *dialect, limits, extensions, linker, budget.meter())
}
