//! The faults that only the whole group shows, and that OGRE finds only when a thing is drawn.

use foldhash::{HashMap, HashSet};

use crate::diagnostic::{Quoted, Sink, code, suggest};
use crate::loader::{File, Found, Lookup, script_rank};
use crate::model::{Reference, ResourceKind};
use crate::text::split_path;
use crate::translate::{Suggestions, missing_definition};
use crate::{Compilation, Compiler, Diagnostic, Span};

/// The most missing names for which a near spelling is sought.
const MOST_SUGGESTIONS: usize = 200;

impl Compiler {
    /// Compiles the group, and also reports the images, shaders and fonts that are missing or
    /// ambiguous, and the references that OGRE does not check while it loads.
    pub fn check(&self) -> Compilation {
        let mut compiled = self.compile();
        let mut checker = Checker {
            compiler: self,
            compiled: &compiled,
            sink: Sink::new(&self.options.limits),
            missing: HashMap::default(),
            seen: HashSet::default(),
            suggestions: Suggestions::default(),
            by_base_name: None,
        };
        checker.run();
        let found = self.options.publish(checker.sink);
        compiled.diagnostics.extend(found);
        compiled.diagnostics.sort_by(|a, b| a.place().cmp(&b.place()));
        compiled
    }
}

struct Checker<'a> {
    compiler: &'a Compiler,
    compiled: &'a Compilation,
    sink: Sink,
    /// One diagnostic for each missing name in each script, and how many uses it has.
    missing: HashMap<(usize, String), (Diagnostic, usize)>,
    /// The names that have been found, by group.
    seen: HashSet<(u16, &'a str, bool)>,
    suggestions: Suggestions,
    by_base_name: Option<HashMap<String, Vec<File<'a>>>>,
}

impl<'a> Checker<'a> {
    fn run(&mut self) {
        let compiled = self.compiled;
        let included: HashSet<_> = compiled
            .scripts
            .iter()
            .filter(|script| script.is_included)
            .map(|script| script.source.id())
            .collect();
        for script in compiled.scripts.iter().filter(|script| !script.is_included) {
            for reference in compiled.registry.definitions[script.definitions.clone()]
                .iter()
                .flat_map(|definition| definition.references())
            {
                let Some(span) =
                    reference.span().filter(|span| !included.contains(&span.source().id()))
                else {
                    continue;
                };
                if reference.kind().is_file() {
                    self.file(&reference, span, script.group);
                } else if !reference.is_checked_on_load {
                    self.definition(&reference, span);
                }
            }
        }
        let mut missing: Vec<_> =
            self.missing.drain().map(|(_, (diagnostic, _))| diagnostic).collect();
        missing.sort_by(|a, b| (a.place(), a.message()).cmp(&(b.place(), b.message())));
        for mut diagnostic in missing {
            // The frames of an animation, or the faces of a cube, share their place.
            if self.sink.has_seen(code::MISSING_FILE, diagnostic.span()) {
                diagnostic.relate(diagnostic.span().clone(), diagnostic.message().to_owned());
            }
            self.sink.push(diagnostic);
        }
        self.unloaded_scripts();
    }

    fn definition(&mut self, reference: &Reference<'_>, span: &Span) {
        let (kind, name, registry) = (reference.kind(), reference.name(), &self.compiled.registry);
        if !registry.has(kind, name) && !self.compiler.options.is_made_at_run_time(name) {
            // A unified program is meant to pass over the delegates that a build lacks.
            let code = code::UNDEFINED_REFERENCE.error_if(kind != ResourceKind::Program);
            self.sink.report(code, span.clone(), |draft| {
                missing_definition(draft, registry, kind, name, &mut self.suggestions)
            });
        }
    }

    fn file(&mut self, reference: &Reference<'a>, span: &Span, group: u16) {
        let key = (group, reference.name(), reference.is_cube_map);
        if self.seen.contains(&key) || self.compiler.options.is_made_at_run_time(reference.name()) {
            return;
        }
        let mut is_sound = true;
        for (name, found) in self.compiled.files_for(reference, group) {
            match found {
                Some(found) => {
                    let portability = found.portability(&name, span);
                    is_sound &= portability.is_none();
                    self.sink.extend(portability);
                    self.sink.extend(without_copies(found).ambiguity(&name, span));
                }
                None => {
                    is_sound = false;
                    self.report_missing(reference.kind(), name, span);
                }
            }
        }
        if is_sound {
            self.seen.insert(key);
        }
    }

    fn report_missing(&mut self, kind: ResourceKind, name: String, span: &Span) {
        const MOST_USES: usize = 100;
        let key = (span.source().id(), name);
        if let Some((diagnostic, uses)) = self.missing.get_mut(&key) {
            if *uses < MOST_USES
                && diagnostic.span() != span
                && diagnostic.related().iter().all(|related| related.span() != span)
            {
                diagnostic.relate(span.clone(), "also used here");
                *uses += 1;
            }
            return;
        }
        let what = kind.to_string().replace('_', " ");
        let diagnostic = Diagnostic::new(
            code::MISSING_FILE,
            span.clone(),
            format!("cannot find the {what} {}", Quoted(&key.1)),
        )
        .with_help(self.advice(&key.1));
        self.missing.insert(key, (diagnostic, 0));
    }

    fn advice(&mut self, name: &str) -> String {
        let catalogue = &self.compiled.catalogue;
        if let Some(elsewhere) = catalogue.namesakes(name).next() {
            return match elsewhere.entry.lookup {
                Lookup::EveryFolder => format!(
                    "there is {}: write {}",
                    Quoted(&elsewhere.name()),
                    Quoted(split_path(elsewhere.key().1).file_name())
                ),
                Lookup::Location(_) => format!(
                    "there is {}, but a name finds only what is directly in a location",
                    Quoted(&elsewhere.name())
                ),
            };
        }
        let bare = name.trim_matches([';', ',', '"', '\'']);
        if bare != name && catalogue.namesakes(bare).next().is_some() {
            return format!("did you mean {}?", Quoted(bare));
        }
        let base_name = |path: &str| split_path(path).base_name().to_ascii_lowercase();
        let index = self.by_base_name.get_or_insert_with(|| {
            let mut index = HashMap::<_, Vec<_>>::default();
            catalogue
                .files()
                .for_each(|file| index.entry(base_name(file.key().1)).or_default().push(file));
            index
        });
        let file_name = |file: File<'a>| split_path(file.key().1).file_name();
        let is_alike = |other: &&str| {
            super::dependencies::kind_of_file(other) == super::dependencies::kind_of_file(name)
        };
        let other_extension = index
            .get(&base_name(name))
            .and_then(|files| files.iter().copied().map(file_name).find(is_alike));
        // A shared extension would make any two short names seem near.
        let misspelt = || {
            let mut alike = catalogue.files().map(file_name).filter(is_alike);
            let near = suggest::nearest(
                split_path(name).base_name(),
                catalogue
                    .files()
                    .map(file_name)
                    .filter(is_alike)
                    .map(|other| split_path(other).base_name()),
            )?;
            alike.find(|other| split_path(other).base_name() == near)
        };
        match other_extension.or_else(|| (self.missing.len() < MOST_SUGGESTIONS).then(misspelt).flatten()) {
            Some(other) => format!("did you mean {}?", Quoted(other)),
            None => "add the file, add its folder with `-I`, or use `--allow-missing` if the application makes it".to_owned(),
        }
    }

    fn unloaded_scripts(&mut self) {
        for file in self
            .compiled
            .catalogue
            .files()
            .filter(|file| !file.is_included() && file.entry.rank.is_none())
        {
            let path = file.key().1;
            if file.entry.is_in_location()
                && script_rank(path, true).is_some()
                && script_rank(path, false).is_none()
            {
                let diagnostic = Diagnostic::new(
                    code::UNPORTABLE_NAME,
                    Span::of_file(&file.name(), file.path()),
                    "OGRE loads this script only on Windows, or from a zip",
                );
                self.sink.push(diagnostic.with_help("give it an extension in lower case"));
            }
        }
    }
}

/// It does not matter which of several identical files wins.
fn without_copies(mut found: Found<'_>) -> Found<'_> {
    if let Some(winner) = found.rivals.first().and_then(|_| found.file.read().ok()) {
        found.rivals.retain(|rival| rival.read().is_ok_and(|bytes| bytes != winner));
    }
    found
}
