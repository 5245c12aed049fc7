//! The faults that only the whole group shows, and that OGRE finds only when a thing is drawn.

use foldhash::{HashMap, HashSet};

use super::advice::FileAdvice;
use crate::diagnostic::{Quoted, Sink, code};
use crate::loader::{FileId, Found, Home, ambiguous_file};
use crate::model::{Reference, ResourceKind};
use crate::source::SourceId;
use crate::translate::{Suggestions, missing_definition};
use crate::{Compilation, Compiler, Diagnostic, Span};

/// How many further uses of one missing name are pointed to.
const MOST_USES: usize = 100;

/// Each takes about half a kilobyte.
const MOST_MISSING: usize = 1_000_000;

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
            missing_count: 0,
            sound: HashSet::default(),
            rivalries: HashMap::default(),
            suggestions: Suggestions::default(),
            advice: FileAdvice::new(&compiled.catalogue),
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
    /// For each script, one diagnostic for each name that is missing.
    missing: HashMap<SourceId, HashMap<String, Diagnostic>>,
    missing_count: usize,
    sound: HashSet<SoundName<'a>>,
    /// What was said of a name and the file that wins it, since that takes reading the rivals.
    rivalries: HashMap<(String, FileId), Option<String>>,
    suggestions: Suggestions,
    advice: FileAdvice<'a>,
}

/// A name that has been found among the listed files, and need not be looked for again.
#[derive(PartialEq, Eq, Hash)]
struct SoundName<'a> {
    name: &'a str,
    group: u32,
    is_cube_map: bool,
}

impl<'a> Checker<'a> {
    fn run(&mut self) {
        let Compilation { scripts, registry, .. } = self.compiled;
        let included = scripts.iter().filter(|script| script.is_included);
        let included: HashSet<_> = included.map(|script| script.source.id()).collect();
        for script in scripts.iter().filter(|script| !script.is_included) {
            let definitions = &registry.definitions[script.definitions.clone()];
            for reference in definitions.iter().flat_map(|definition| definition.references()) {
                let Some(span) = reference.span() else { continue };
                if included.contains(&span.source().id()) {
                    continue;
                }
                if reference.kind().is_file() {
                    self.file(&reference, span, script.home);
                } else if !reference.is_checked_on_load {
                    self.definition(&reference, span);
                }
            }
        }
        let by_script = self.missing.drain().map(|(_, by_name)| by_name);
        let mut missing: Vec<_> = by_script.flat_map(HashMap::into_values).collect();
        missing.sort_by(|a, b| (a.place(), a.message()).cmp(&(b.place(), b.message())));
        for mut diagnostic in missing {
            // The frames of an animation, or the faces of a cube, share their place.
            if self.sink.has_seen(code::MISSING_FILE, diagnostic.span()) {
                diagnostic.relate(diagnostic.span().clone(), diagnostic.message().to_owned());
            }
            self.sink.push(diagnostic);
        }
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

    fn file(&mut self, reference: &Reference<'a>, span: &Span, home: Home) {
        let (name, is_cube_map) = (reference.name(), reference.is_cube_map);
        let key = SoundName { name, group: home.group, is_cube_map };
        if self.sound.contains(&key) || self.compiler.options.is_made_at_run_time(name) {
            return;
        }
        let mut is_sound = true;
        for (name, found) in self.compiled.files_for(reference, home) {
            let Some(found) = found else {
                is_sound = false;
                self.report_missing(reference.kind(), name, span);
                continue;
            };
            // A file that was not listed can be another one for the next script.
            let is_listed = found.file.index.is_some();
            let doubt =
                if is_listed { found.portability(&name, span) } else { found.escape(&name, span) };
            is_sound &= is_listed && doubt.is_none();
            self.sink.extend(doubt);
            self.report_rivals(&found, name, span);
        }
        if is_sound {
            self.sound.insert(key);
        }
    }

    fn report_rivals(&mut self, found: &Found<'_>, name: String, span: &Span) {
        if found.rivals().next().is_none() {
            return;
        }
        let message =
            self.rivalries.entry((name, found.file.id())).or_insert_with_key(|(name, _)| {
                // It does not matter which of several identical files wins.
                let winner = found.file.read().ok();
                let differing = found.rivals().filter(|rival| match &winner {
                    Some(winner) => rival.read().is_ok_and(|bytes| bytes != *winner),
                    None => true,
                });
                found.describe_rivals(name, differing)
            });
        self.sink.extend(message.clone().map(|message| ambiguous_file(span, message)));
    }

    fn report_missing(&mut self, kind: ResourceKind, name: String, span: &Span) {
        let in_script = self.missing.entry(span.source().id()).or_default();
        if let Some(diagnostic) = in_script.get_mut(&name) {
            let uses = diagnostic.related();
            let is_new = diagnostic.span() != span && uses.iter().all(|it| it.span() != span);
            if is_new && uses.len() < MOST_USES {
                diagnostic.relate(span.clone(), "also used here");
            }
            return;
        }
        self.missing_count += 1;
        if self.missing_count > MOST_MISSING {
            if self.missing_count == MOST_MISSING + 1 {
                let message =
                    format!("more than {MOST_MISSING} files are missing; the rest are not shown");
                self.sink.push(Diagnostic::new(code::LIMIT_EXCEEDED, span.clone(), message));
            }
            return;
        }
        let what = kind.to_string().replace('_', " ");
        let message = format!("cannot find the {what} {}", Quoted(&name));
        let diagnostic = Diagnostic::new(code::MISSING_FILE, span.clone(), message)
            .with_help(self.advice.on_missing(&name));
        in_script.insert(name, diagnostic);
    }
}
