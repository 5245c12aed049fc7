//! Looks up what a script's imports provide.

use std::rc::Rc;

use foldhash::HashMap;

use super::scripts::{ScriptId, Scripts, Statement};
use crate::Source;

/// It is quicker to ask each of so few files for a base than to table all their names.
const MOST_ASKED_IN_TURN: usize = 16;

/// The runs that several scripts import, by the address of their list.
pub(super) type SharedRuns<'s> = HashMap<*const Source, Rc<Run<'s>>>;

/// Some scripts that are read one after another.
pub(super) struct Run<'s> {
    files: Vec<ScriptId>,
    with_globals: Vec<ScriptId>,
    /// The import statements in them, by the script that each reads.
    imports_of: HashMap<ScriptId, Vec<Statement>>,
    /// Their objects by name, if that is worth having.
    bases: Option<HashMap<&'s str, Vec<Statement>>>,
}

impl<'s> Run<'s> {
    fn new(files: Vec<ScriptId>, scripts: &Scripts<'_>) -> Self {
        let mut imports_of = HashMap::<_, Vec<_>>::default();
        for &script in &files {
            for import in scripts.get(script).imports() {
                if let Some(read) = scripts.read_by(import, script) {
                    let statement = Statement { script, start: import.span().start };
                    imports_of.entry(read).or_default().push(statement);
                }
            }
        }
        let has_globals = |script: &ScriptId| scripts.get(*script).global_names().len() > 0;
        let with_globals = files.iter().copied().filter(has_globals).collect();
        Self { files, with_globals, imports_of, bases: None }
    }

    fn with_table_of_bases(self, scripts: &'s Scripts<'_>) -> Self {
        let mut bases = HashMap::<_, Vec<_>>::default();
        for (name, base) in self.files.iter().flat_map(|&script| scripts.bases_in(script)) {
            bases.entry(name).or_default().push(base);
        }
        Self { bases: Some(bases), ..self }
    }
}

/// A script and all that it imports, in the order in which they are read.
pub(super) struct Imported<'s> {
    root: ScriptId,
    runs: Vec<Rc<Run<'s>>>,
}

impl<'s> Imported<'s> {
    pub(super) fn by(root: ScriptId, scripts: &'s Scripts<'_>, known: &mut SharedRuns<'s>) -> Self {
        let ids = |all: &[Source]| Vec::from_iter(all.iter().filter_map(|it| scripts.id_of(it)));
        let run = |files| Rc::new(Run::new(files, scripts));
        let mut runs = vec![run(vec![root])];
        let Some(imports) = scripts.compiled.scripts.get(root).map(|record| &record.imports) else {
            return Self { root, runs };
        };
        let [first, shared, rest] = imports.parts();
        // A shared list belongs to the file that comes before it.
        let from_first = || [ids(first), ids(shared)].concat();
        let from_first = match shared.len() > MOST_ASKED_IN_TURN {
            true => Rc::clone(known.entry(shared.as_ptr()).or_insert_with(|| {
                Rc::new(Run::new(from_first(), scripts).with_table_of_bases(scripts))
            })),
            false => run(from_first()),
        };
        runs.extend([from_first, run(ids(rest))]);
        Self { root, runs }
    }

    /// The objects of this name in the files other than the script itself.
    pub(super) fn bases(&self, name: &str, scripts: &Scripts<'_>) -> Vec<Statement> {
        let in_run = |run: &Rc<Run<'s>>| match &run.bases {
            Some(bases) => bases.get(name).cloned().unwrap_or_default(),
            None => run.files.iter().filter_map(|&file| scripts.base_in(file, name)).collect(),
        };
        self.runs.iter().flat_map(in_run).filter(|base| base.script != self.root).collect()
    }

    /// The scripts that set a global variable.
    pub(super) fn with_globals(&self) -> impl Iterator<Item = ScriptId> {
        self.runs.iter().flat_map(|run| &run.with_globals).copied()
    }

    /// The import statements that read `script`.
    pub(super) fn imports_of(&self, script: ScriptId) -> impl Iterator<Item = Statement> {
        self.runs.iter().filter_map(move |run| run.imports_of.get(&script)).flatten().copied()
    }
}
