//! The first pass, which loads a script's imports and builds the table of objects that can be used
//! as bases.
//!
//! As in OGRE, a script and all of its imports share one table, and the first entry for a name
//! wins. Each time that all the imports of a file have been read, the pending entries are added in
//! order of file name.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use foldhash::{HashMap, HashSet};

use super::hubs::Hub;
use super::library::{Library, Table};
use super::{Resolver, bases};
use crate::base::diagnostic::{Advice, Quoted, Sink, code};
use crate::base::memory::OutOfMemory;
use crate::base::source::SourceId;
use crate::compiler::ast::{Import, Script};
use crate::compiler::syntax::TokenKind;
use crate::{Diagnostic, Limits};

/// The maximum number of import cycles or overlong chains to trace for one script. Files that all
/// import each other have far too many cycles to report.
const MAX_DEAD_ENDS: usize = 4;

/// A file that has been imported under a particular name.
struct Loaded<'f, 's> {
    /// The file's objects, or `None` if the file contains only imports.
    library: Option<Arc<Library<'f>>>,
    whole: bool,
    /// The requested targets that have not been added to the table yet.
    pending: Vec<(&'s str, Import<'s>)>,
}

/// A file that is being read, and the import in it that is being followed.
#[derive(Clone, Copy)]
struct Reading<'s> {
    script: &'s Script,
    import: Import<'s>,
}

#[derive(Default)]
pub(super) struct Imported<'f, 's> {
    /// The shared imports of the first imported script, if there are any. The other fields do not
    /// repeat them.
    pub(super) hub: Option<Arc<Hub<'f>>>,
    /// The imported scripts in load order, each with the import that first named it.
    pub(super) scripts: Vec<(&'s Script, Import<'s>)>,
    pub(super) libraries: Vec<Arc<Library<'s>>>,
}

/// Follows the imports of one script. Imported scripts live for `'f`, but the importing script may
/// live only for `'s`.
pub(super) struct Importer<'r, 'f, 's> {
    resolver: &'r Resolver<'r, 'f>,
    limits: &'r Limits,
    sink: Sink,
    table: Table<'f>,
    loaded: HashMap<&'s str, Loaded<'f, 's>>,
    with_pending: BTreeSet<&'s str>,
    chain: Vec<Reading<'s>>,
    /// The diagnostics for requested objects that a file does not have, each with that file's name.
    unmet: Vec<(&'s str, Diagnostic)>,
    seen: HashSet<SourceId>,
    /// The file names that have led into a cycle, or past the depth limit.
    dead_ends: HashSet<&'s str>,
    imported: Imported<'f, 's>,
    /// Whether this importer is building a hub for other importers, and so starts at a depth of
    /// one.
    is_for_hub: bool,
    has_run_out_of_memory: bool,
}

impl<'f> Importer<'_, 'f, 'f> {
    /// Follows the imports of `script` to build a hub. Returns `None` if there is anything to
    /// report, because a diagnostic can refer to the importing script and so cannot be shared.
    fn into_hub(mut self, script: &'f Script) -> Option<Hub<'f>> {
        self.is_for_hub = true;
        self.read_imports(script);
        if self.has_run_out_of_memory || !self.unmet.is_empty() || !self.sink.into_vec().is_empty()
        {
            return None;
        }
        let Imported { scripts, libraries, .. } = self.imported;
        let loaded = self.loaded.into_iter();
        let with_globals = scripts.iter().filter(|(script, _)| script.global_names().len() > 0);
        Some(Hub {
            table: Arc::new(self.table),
            loaded: loaded.map(|(name, file)| (name, (file.library, file.whole))).collect(),
            seen: self.seen,
            with_globals: with_globals.copied().collect(),
            scripts: scripts.into(),
            libraries: libraries.into(),
        })
    }
}

impl<'r, 'f: 's, 's> Importer<'r, 'f, 's> {
    pub(super) fn new(resolver: &'r Resolver<'r, 'f>, limits: &'r Limits) -> Self {
        Self {
            resolver,
            limits,
            sink: Sink::new(limits),
            table: Table::default(),
            loaded: HashMap::default(),
            with_pending: BTreeSet::new(),
            chain: Vec::new(),
            unmet: Vec::new(),
            seen: HashSet::default(),
            dead_ends: HashSet::default(),
            imported: Imported::default(),
            is_for_hub: false,
            has_run_out_of_memory: false,
        }
    }

    pub(super) fn resolve_root(&mut self, script: &'s Script) -> Result<Library<'s>, OutOfMemory> {
        let failed = self.read_imports(script);
        if self.has_run_out_of_memory {
            return Err(OutOfMemory);
        }
        self.apply_bases(script, &failed)
    }

    fn apply_bases<'a>(
        &self,
        script: &'a Script,
        failed: &[(&'a str, Import<'a>)],
    ) -> Result<Library<'a>, OutOfMemory>
    where
        'f: 'a,
    {
        let meter = self.resolver.budget.meter();
        bases::resolve(script, &self.table, failed, self.resolver.dialect, self.limits, meter)
    }

    pub(super) fn finish(mut self) -> (Sink, Imported<'f, 's>) {
        self.sink.extend(self.unmet.into_iter().map(|(_, diagnostic)| diagnostic));
        (self.sink, self.imported)
    }

    /// Follows all the imports of `script`. Returns those that failed, each with its target.
    fn read_imports<'a: 's>(&mut self, script: &'a Script) -> Vec<(&'a str, Import<'a>)> {
        let mut failed = Vec::new();
        for import in script.imports() {
            if self.has_run_out_of_memory {
                break;
            }
            self.chain.push(Reading { script, import });
            let target = self.target_of(import);
            if !(self.load(import) && self.request(target, import)) {
                failed.push((target, import));
            }
            self.chain.pop();
        }
        self.fill_table(script);
        failed
    }

    fn target_of<'a>(&self, import: Import<'a>) -> &'a str {
        let target = import.target();
        if target.kind() == TokenKind::Quote && self.resolver.dialect.cuts_quoted_import_target() {
            let after_mark = &target.lexeme()[1..];
            return after_mark.get(..4).unwrap_or(after_mark);
        }
        target.text()
    }

    fn load(&mut self, import: Import<'s>) -> bool {
        let name = import.file().text();
        if let Some((library, whole)) = self.hub().and_then(|hub| hub.loaded.get(name)) {
            let loaded = Loaded { library: library.clone(), whole: *whole, pending: Vec::new() };
            self.loaded.entry(name).or_insert(loaded);
        }
        if let Some(loaded) = self.loaded.get(name) {
            // OGRE reads a file without objects again, whose only effect is to update the table.
            if loaded.library.is_none() {
                self.enter_requests();
            }
            return true;
        }
        if self.dead_ends.len() >= MAX_DEAD_ENDS && self.dead_ends.contains(name) {
            return false;
        }
        let Some(script) = self.resolver.files.import(import, &mut self.sink) else {
            if import.has_from() {
                let files = self.resolver.files;
                self.report_missing(import, || {
                    (format!("cannot find {} to import", Quoted(name)), files.suggest(name))
                });
            } else {
                self.report_incomplete_import(import);
            }
            return false;
        };
        let is_script =
            |reading: &Reading<'_>| reading.script.source().id() == script.source().id();
        let cycle = self.chain.iter().position(is_script);
        let depth = self.chain.len() + usize::from(self.is_for_hub);
        if cycle.is_some() || depth > self.limits.import_depth {
            match cycle {
                _ if self.dead_ends.len() >= MAX_DEAD_ENDS => {}
                Some(start) => self.report_cycle(start),
                None => self.report_depth(import),
            }
            self.dead_ends.insert(name);
            return false;
        }
        let id = script.source().id();
        if !self.hub().is_some_and(|hub| hub.seen.contains(&id)) && self.seen.insert(id) {
            self.imported.scripts.push((script, import));
        }
        if !script.has_nodes() && script.imports().len() == 0 {
            if self.resolver.dialect.rejects_failed_import() {
                self.report_missing(import, || {
                    let name = Quoted(name);
                    let help =
                        "its variables still work; to avoid the error, add any abstract object to \
                         that file";
                    (
                        format!("OGRE reports {name} as missing, because it has no objects"),
                        help.into(),
                    )
                });
            }
            return true;
        }
        let failed =
            if self.start_from_hub(script) { Vec::new() } else { self.read_imports(script) };
        let mut library = None;
        if script.has_nodes() && !self.has_run_out_of_memory {
            library = self.library(script, &failed).ok();
            self.has_run_out_of_memory = library.is_none();
        }
        self.imported.libraries.extend(library.clone());
        self.loaded.insert(name, Loaded { library, whole: false, pending: Vec::new() });
        true
    }

    fn hub(&self) -> Option<&Hub<'f>> {
        self.imported.hub.as_deref()
    }

    /// Reuses the cached result of following the imports of `script`. That is possible only if
    /// `script` is the first file to be imported and its hub can be shared. Returns `true` on
    /// success.
    fn start_from_hub(&mut self, script: &'f Script) -> bool {
        let is_first = self.imported.scripts.len() == 1 && self.loaded.is_empty();
        if self.is_for_hub || !is_first || script.imports().len() == 0 {
            return false;
        }
        let (resolver, limits) = (self.resolver, self.limits);
        let follow = || Importer::new(resolver, limits).into_hub(script);
        let Some(hub) = resolver.hubs.get(script, limits, follow) else { return false };
        if self.chain.iter().any(|reading| hub.seen.contains(&reading.script.source().id())) {
            return false;
        }
        self.table = Table::after(Arc::clone(&hub.table), script.source().id());
        self.imported.hub = Some(hub);
        true
    }

    /// Returns `script` with its bases applied. The result is shared with other importers for which
    /// it would be the same.
    fn library(
        &self,
        script: &'f Script,
        failed: &[(&'f str, Import<'f>)],
    ) -> Result<Arc<Library<'f>>, OutOfMemory> {
        let libraries = || self.resolver.libraries.lock().unwrap_or_else(PoisonError::into_inner);
        let known = libraries().get(&script.source().id()).cloned();
        if let Some(library) = known
            && library.conditions.hold(&self.table, failed.len(), self.limits)
        {
            return Ok(library);
        }
        let id = self.resolver.libraries_made.fetch_add(1, Ordering::Relaxed);
        let library = Arc::new(self.apply_bases(script, failed)?.shared_as(id));
        libraries().insert(script.source().id(), Arc::clone(&library));
        Ok(library)
    }

    /// Queues `target` to be added to the table. Returns `false` if the file is known to lack it.
    fn request(&mut self, target: &'s str, import: Import<'s>) -> bool {
        let name = import.file().text();
        let Some(Loaded { library: Some(library), whole: whole @ false, pending }) =
            self.loaded.get_mut(name)
        else {
            return true;
        };
        if target == "*" {
            *whole = true;
            pending.clear();
        }
        pending.push((target, import));
        self.with_pending.insert(name);
        *whole || library.get(target).is_some()
    }

    fn fill_table(&mut self, script: &Script) {
        self.enter_requests();
        // OGRE repeats the error for every file that it finishes while the request is still unmet.
        for (name, diagnostic) in self.unmet.iter_mut().take(self.limits.diagnostics_per_file) {
            let stands = self.loaded.get(name).is_some_and(|loaded| !loaded.whole);
            if stands
                && diagnostic.is_error()
                && diagnostic.span().source().id() != script.source().id()
            {
                let first =
                    script.syntax().root().children().next().unwrap_or(script.syntax().root());
                diagnostic.relate(first.span(), "OGRE also reports the error in this file");
            }
        }
    }

    fn enter_requests(&mut self) {
        for name in std::mem::take(&mut self.with_pending) {
            let Some(Loaded { library: Some(library), pending, .. }) = self.loaded.get_mut(name)
            else {
                continue;
            };
            for (target, import) in pending.drain(..) {
                if target == "*" {
                    self.table.add_whole(library);
                } else if let Some(object) = library.get(target) {
                    self.table.add_object(library, object);
                } else if self.unmet.len() <= self.limits.diagnostics_per_file {
                    let code = code::IMPORT_TARGET_NOT_FOUND
                        .error_if(self.resolver.dialect.rejects_failed_import());
                    let message = format!(
                        "{} has no top-level object called {}",
                        Quoted(name),
                        Quoted(target)
                    );
                    let (written, otherwise) =
                        (import.target(), "name one of that file's own objects, or import `*`");
                    let advice = if target == written.text() {
                        library.names().did_you_mean(target).unwrap_or(otherwise.into())
                    } else {
                        let help = "remove the quotation marks: OGRE 1.10 truncates a quoted name \
                            to four characters";
                        Advice::rewording(help.to_owned(), written.lexeme(), written.text())
                    };
                    let diagnostic =
                        Diagnostic::new(code, written.span(), message).with_advice(advice);
                    self.unmet.push((name, diagnostic.explaining(import.span())));
                }
            }
        }
    }

    fn report_missing(&mut self, import: Import<'s>, describe: impl FnOnce() -> (String, Advice)) {
        let code = code::IMPORT_NOT_FOUND.error_if(self.resolver.dialect.rejects_missing_import());
        // OGRE reports the error on the statement's first line, but the file name may be on a later
        // line.
        let whole = import.span();
        let span = if whole.spans_lines() { whole } else { import.file().span() };
        let is_indirect = self.chain.len() > 1 && self.resolver.dialect.loses_importers();
        let way_in = self.chain.first().filter(|_| is_indirect);
        self.sink.report(code, span, |draft| {
            let (message, help) = describe();
            let mut diagnostic =
                draft.with_message(message).with_advice(help).explaining(import.span());
            if let Some(Reading { import, .. }) = way_in {
                diagnostic.relate(
                    import.span(),
                    "this import leads to the failing one, so OGRE loses this file too",
                );
            }
            diagnostic
        });
    }

    /// Reports an import that ends after its target. OGRE reads the line break as `from`, and the
    /// first word of the next line as the file name.
    fn report_incomplete_import(&mut self, import: Import<'s>) {
        let code = code::MALFORMED_IMPORT.error_if(self.resolver.dialect.rejects_missing_import());
        self.sink.report(code, import.span(), |draft| {
            let word = Quoted(import.file().text());
            draft
                .with_message(format!(
                    "this import is missing `from` and a file name, so OGRE reads {word} as the \
                     file name"
                ))
                .with_help("write `import * from \"file.material\"`, or a name in place of `*`")
                .explaining(import.span().to_end_of_line())
        });
    }

    fn report_depth(&mut self, import: Import<'s>) {
        let (depth, first) = (self.limits.import_depth, self.chain[0].import);
        self.sink.report(code::LIMIT_EXCEEDED, first.span(), |draft| {
            draft
                .with_message(format!("this starts a chain of more than {depth} imports"))
                .with_related(import.span(), "this one is not followed")
                .with_help("import the files directly")
        });
    }

    fn report_cycle(&mut self, start: usize) {
        let (way_in, cycle) = self.chain.split_at(start);
        // Every file in the cycle finds it. Start at the same file each time, so that the reports
        // merge.
        let mut cycle = cycle.to_vec();
        let first =
            (0..cycle.len()).min_by_key(|&index| cycle[index].script.source().label()).unwrap_or(0);
        cycle.rotate_left(first);
        let names: Vec<_> = cycle
            .iter()
            .chain(&cycle[..1])
            .map(|reading| Quoted(reading.script.source().name()).to_string())
            .collect();
        let mut diagnostic = Diagnostic::new(
            code::IMPORT_CYCLE,
            cycle[0].import.span(),
            format!("these imports form a cycle: {}", names.join(" -> ")),
        )
        .with_help(
            "move the shared objects to a file that imports none of these; OGRE crashes on this",
        )
        .explaining_its_text();
        for Reading { import, .. } in &cycle[1..] {
            diagnostic.relate(import.span(), "the cycle continues here");
        }
        for Reading { import, .. } in way_in {
            diagnostic.relate(import.span(), "this import leads into the cycle");
        }
        self.sink.push(diagnostic);
    }
}
