//! Looks up what a script's imports provide.

use std::rc::Rc;

use foldhash::HashMap;

use super::scripts::{ScriptId, Scripts, Statement};
use crate::Source;

/// The maximum number of files to search one by one for a base. For so few files, that is faster
/// than building a table of all their names.
const MAX_FILES_WITHOUT_TABLE: usize = 16;

/// The sequences that several scripts import, keyed by the address of their shared list of files.
pub(super) type SharedSequences<'s> = HashMap<*const Source, Rc<ScriptSequence<'s>>>;

/// A sequence of scripts that are read one after another.
pub(super) struct ScriptSequence<'s> {
    files: Vec<ScriptId>,
    with_globals: Vec<ScriptId>,
    /// The import statements in these scripts, keyed by the script that each statement imports.
    imports_of: HashMap<ScriptId, Vec<Statement>>,
    /// The top-level objects of these scripts by name, if there are enough scripts to justify a
    /// table.
    bases: Option<HashMap<&'s str, Vec<Statement>>>,
}

impl<'s> ScriptSequence<'s> {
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

/// A script and everything that it imports, in the order in which they are read.
pub(super) struct Imported<'s> {
    root: ScriptId,
    sequences: Vec<Rc<ScriptSequence<'s>>>,
}

impl<'s> Imported<'s> {
    pub(super) fn by(
        root: ScriptId,
        scripts: &'s Scripts<'_>,
        known: &mut SharedSequences<'s>,
    ) -> Self {
        let ids =
            |all: &[Source]| Vec::from_iter(all.iter().filter_map(|source| scripts.id_of(source)));
        let sequence = |files| Rc::new(ScriptSequence::new(files, scripts));
        let mut sequences = vec![sequence(vec![root])];
        let Some(imports) = scripts.compiled.scripts.get(root).map(|record| &record.imports) else {
            return Self { root, sequences };
        };
        let [first, shared, rest] = imports.parts();
        // A shared list holds the imports of the file before it, so the two form one sequence.
        let from_first = || [ids(first), ids(shared)].concat();
        let from_first = match shared.len() > MAX_FILES_WITHOUT_TABLE {
            true => Rc::clone(known.entry(shared.as_ptr()).or_insert_with(|| {
                Rc::new(ScriptSequence::new(from_first(), scripts).with_table_of_bases(scripts))
            })),
            false => sequence(from_first()),
        };
        sequences.extend([from_first, sequence(ids(rest))]);
        Self { root, sequences }
    }

    /// Returns the top-level objects called `name` in the imported files, leaving out the importing
    /// script.
    pub(super) fn bases(&self, name: &str, scripts: &Scripts<'_>) -> Vec<Statement> {
        let in_sequence = |sequence: &Rc<ScriptSequence<'s>>| match &sequence.bases {
            Some(bases) => bases.get(name).cloned().unwrap_or_default(),
            None => sequence.files.iter().filter_map(|&file| scripts.base_in(file, name)).collect(),
        };
        self.sequences
            .iter()
            .flat_map(in_sequence)
            .filter(|base| base.script != self.root)
            .collect()
    }

    /// Returns the scripts that set a global variable.
    pub(super) fn with_globals(&self) -> impl Iterator<Item = ScriptId> {
        self.sequences.iter().flat_map(|sequence| &sequence.with_globals).copied()
    }

    /// Returns the import statements that import `script`.
    pub(super) fn imports_of(&self, script: ScriptId) -> impl Iterator<Item = Statement> {
        self.sequences
            .iter()
            .filter_map(move |sequence| sequence.imports_of.get(&script))
            .flatten()
            .copied()
    }
}
