//! The project's scripts before imports and inheritance are resolved. Each script is parsed again
//! when it is first needed.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use crate::base::source::Label;
use crate::base::text::split_path;
use crate::compiler::ast::{Import, Object, Script};
use crate::compiler::loader::{File, Home, script_rank};
use crate::compiler::resolve::ImportWalk;
use crate::compiler::syntax::Grammar;
use crate::{Compilation, Compiler, Source, Span};

/// The index of a script in [`Scripts`].
pub(super) type ScriptId = usize;

/// A top-level statement. Statements sort in load order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Statement {
    pub(super) script: ScriptId,
    pub(super) start: u32,
}

/// The scripts that were compiled, in the compilation's order, and then those that are only
/// imported.
pub(super) struct Scripts<'a> {
    pub(super) compiler: &'a Compiler,
    pub(super) compiled: &'a Compilation,
    all: Vec<Entry<'a>>,
    ids: HashMap<&'a Label, ScriptId>,
    /// The files that are scripts only because the user named them, whatever their extensions.
    named: HashSet<Label>,
}

struct Entry<'a> {
    source: &'a Source,
    grammar: Grammar,
    home: Home,
    /// The parsed script, and the offset of the last top-level object with each name. Only the last
    /// one can be a base.
    parsed: OnceCell<(Script, HashMap<SmolStr, u32>)>,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(compiler: &'a Compiler, compiled: &'a Compilation) -> Self {
        let named = compiled.catalogue.scripts().filter(|file| file.entry.is_named);
        let (all, ids, named) = (Vec::new(), HashMap::default(), named.map(File::label).collect());
        let mut scripts = Self { compiler, compiled, all, ids, named };
        let own = compiled.scripts.iter().map(|script| (&script.source, script));
        let mut walk = ImportWalk::default();
        let imported = compiled
            .scripts
            .iter()
            .flat_map(|script| walk.through(&script.imports).map(move |source| (source, script)));
        for (source, reader) in own.chain(imported) {
            scripts.ids.entry(source.label()).or_insert_with(|| {
                let grammar = Grammar::of(reader.source.name(), compiled.dialect);
                let home = Home { loader: source.label().loader, ..reader.home };
                scripts.all.push(Entry { source, grammar, home, parsed: OnceCell::new() });
                scripts.all.len() - 1
            });
        }
        scripts
    }

    pub(super) fn id_of(&self, source: &Source) -> Option<ScriptId> {
        self.ids.get(source.label()).copied()
    }

    pub(super) fn is_included(&self, script: ScriptId) -> bool {
        self.compiled.catalogue.includes_loader(self.all[script].home.loader)
    }

    /// Returns the scripts that `script` imports, directly or indirectly, in the order in which
    /// they are read.
    pub(super) fn all_imported_by(&self, script: ScriptId) -> impl Iterator<Item = ScriptId> {
        let sources = self.compiled.scripts.get(script).into_iter();
        sources.flat_map(|record| record.imports.iter()).filter_map(|source| self.id_of(source))
    }

    /// Returns the script that `import`, a statement in `script`, refers to.
    pub(super) fn read_by(&self, import: Import<'_>, script: ScriptId) -> Option<ScriptId> {
        let name = import.file().text();
        let found = self.compiled.catalogue.find(name, self.all[script].home);
        // A listener can supply a script that is not a file.
        let label = found.map_or_else(|| Label::new(name, None), |found| found.file.label());
        self.ids.get(&label).copied()
    }

    fn parsed(&self, script: ScriptId) -> &(Script, HashMap<SmolStr, u32>) {
        let Entry { source, grammar, parsed, .. } = &self.all[script];
        parsed.get_or_init(|| {
            let script = self.compiler.parse_with((*source).clone(), *grammar);
            let start = |object: Object<'_>| Some((object.name()?.into(), object.span().start));
            let starts = script.objects().filter_map(start).collect();
            (script, starts)
        })
    }

    pub(super) fn get(&self, script: ScriptId) -> &Script {
        &self.parsed(script).0
    }

    /// Returns the object that `name` refers to when it is used as a base.
    pub(super) fn base_in(&self, script: ScriptId, name: &str) -> Option<Statement> {
        Some(Statement { script, start: *self.parsed(script).1.get(name)? })
    }

    /// Returns all the objects that can be used as bases, with their names.
    pub(super) fn bases_in(&self, script: ScriptId) -> impl Iterator<Item = (&str, Statement)> {
        let starts = self.parsed(script).1.iter();
        starts.map(move |(name, &start)| (name.as_str(), Statement { script, start }))
    }

    /// Returns the top-level object that contains `place`.
    pub(super) fn statement_around(&self, place: &Span) -> Option<Statement> {
        let script = self.id_of(place.source())?;
        let object = self.object(Statement { script, start: place.start })?;
        Some(Statement { script, start: object.span().start })
    }

    pub(super) fn object(&self, statement: Statement) -> Option<Object<'_>> {
        self.get(statement.script).objects_at(statement.start).last()
    }

    /// Returns the script's file name. If the project loads the script, the extension is adjusted
    /// so that OGRE loads it on every operating system.
    pub(super) fn file_name(&self, script: ScriptId) -> String {
        let source = self.all[script].source;
        let name = split_path(source.name()).file_name();
        match name.rsplit_once('.').filter(|_| script_rank(name).is_some()) {
            Some((stem, extension)) if script < self.compiled.scripts.len() => {
                format!("{stem}.{}", extension.to_ascii_lowercase())
            }
            _ if self.named.contains(source.label()) => format!("{name}.material"),
            _ => name.to_owned(),
        }
    }
}
