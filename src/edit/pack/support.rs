//! Finds the bases, variables and imports that the packed objects depend on.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::imported::{Imported, SharedSequences};
use super::scripts::{ScriptId, Scripts, Statement};
use crate::compiler::ast::{Item, Object};
use crate::compiler::syntax::{self, TokenKind};

/// The parts of the project's scripts that the package keeps.
#[derive(Default)]
pub(super) struct Support {
    /// The objects that are built.
    pub(super) built: BTreeSet<Statement>,
    /// The objects in `built`, and the statements that they need.
    pub(super) kept: BTreeSet<Statement>,
    /// The preset variables that each script's objects use, with their values.
    pub(super) presets: BTreeMap<ScriptId, BTreeMap<String, String>>,
    /// The scripts that are kept, including any that are only a step in a chain of imports.
    pub(super) scripts: BTreeSet<ScriptId>,
}

impl Support {
    pub(super) fn of(built: impl Iterator<Item = Statement>, scripts: &Scripts<'_>) -> Self {
        let built = Vec::from_iter(built);
        let mut support = Self { built: built.iter().copied().collect(), ..Self::default() };
        let mut shared = SharedSequences::default();
        for objects in built.chunk_by(|a, b| a.script == b.script) {
            let root = objects[0].script;
            support.scripts.insert(root);
            // The line-based grammars have no variables, and their templates count as definitions.
            if scripts.get(root).grammar().reads_lines() {
                support.kept.extend(objects);
                continue;
            }
            let mut search = Search::new(root, scripts, &mut shared);
            search.add_objects(objects.to_vec());
            support.scripts.extend(search.add_imports());
            support.kept.extend(search.kept);
            support.presets.insert(root, search.presets);
        }
        support
    }
}

/// The search for the statements that one script's objects need. Each script gets its own search,
/// because OGRE resolves imports again for each script that it loads.
struct Search<'s> {
    scripts: &'s Scripts<'s>,
    root: ScriptId,
    imported: Imported<'s>,
    kept: BTreeSet<Statement>,
    presets: BTreeMap<String, String>,
    /// The variables that have already been looked up. `bases` is the same for bases from other
    /// files.
    variables: HashSet<String>,
    bases: HashSet<&'s str>,
}

impl<'s> Search<'s> {
    fn new(root: ScriptId, scripts: &'s Scripts<'s>, shared: &mut SharedSequences<'s>) -> Self {
        let imported = Imported::by(root, scripts, shared);
        let (kept, presets, variables, bases) = Default::default();
        Self { scripts, root, imported, kept, presets, variables, bases }
    }

    fn add_objects(&mut self, mut pending: Vec<Statement>) {
        let scripts = self.scripts;
        while let Some(statement) = pending.pop() {
            let object = self.kept.insert(statement).then(|| scripts.object(statement)).flatten();
            for part in object.into_iter().flat_map(Object::descendants) {
                for name in part.bases().map(|base| base.lexeme()) {
                    match scripts.base_in(statement.script, name) {
                        Some(base) => pending.push(base),
                        // Keep every object with this name, so that the same one wins in the
                        // package.
                        None if self.bases.insert(name) => {
                            pending.extend(self.imported.bases(name, scripts))
                        }
                        None => {}
                    }
                }
                self.add_variables(self.variables_in(part));
            }
        }
    }

    /// Returns the variables that an object uses in its header and its own lines, but not in nested
    /// objects.
    fn variables_in(&self, object: Object<'_>) -> Vec<String> {
        let (mut words, mut names) = (Vec::from_iter(object.values()), Vec::new());
        words.extend(object.name_atom());
        for item in object.items() {
            match item {
                Item::Property(line) => words.extend(line.plain_values().chain([line.name()])),
                Item::Assignment(set) => names.extend(self.variables_in_value(set.value().text())),
                Item::Object(_) | Item::Import(_) => {}
            }
        }
        let variables = words.into_iter().filter(|word| word.is_variable());
        names.extend(variables.map(|word| word.text().to_owned()));
        names
    }

    fn variables_in_value(&self, value: &str) -> Vec<String> {
        let tokens = syntax::parse_value(value, self.scripts.compiled.dialect).unwrap_or_default();
        let variables = tokens.iter().filter(|token| token.kind == TokenKind::Variable);
        variables.map(|token| token.lexeme(value).to_owned()).collect()
    }

    /// Keeps the definitions of the `pending` variables. A preset takes priority, followed by the
    /// first `set` in the script or its imports.
    fn add_variables(&mut self, mut pending: Vec<String>) {
        let scripts = self.scripts;
        while let Some(name) = pending.pop() {
            if !self.variables.insert(name.clone()) {
                continue;
            }
            if let Some(value) = scripts.compiler.presets.get(&name) {
                pending.extend(self.variables_in_value(value));
                self.presets.insert(name, value.clone());
            } else if let Some((script, set)) = self
                .imported
                .with_globals()
                .find_map(|script| Some((script, scripts.get(script).global(&name)?)))
            {
                pending.extend(self.variables_in_value(set.value().text()));
                self.kept.insert(Statement { script, start: set.span().start });
            }
        }
    }

    /// Keeps the imports that lead to a kept statement. Returns all the scripts along those chains
    /// of imports.
    fn add_imports(&mut self) -> BTreeSet<ScriptId> {
        let mut useful = BTreeSet::from([self.root]);
        let mut pending = Vec::from_iter(self.kept.iter().map(|statement| statement.script));
        while let Some(script) = pending.pop() {
            if useful.insert(script) {
                pending.extend(self.imported.imports_of(script).map(|import| import.script));
                self.kept.extend(self.imported.imports_of(script));
            }
        }
        useful
    }
}
