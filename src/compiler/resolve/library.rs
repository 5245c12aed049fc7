//! Scripts whose bases have been applied, and the table of the objects that a script has imported.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::layers::{Layer, Layers};
use super::tree::{Child, ObjectNode};
use crate::base::diagnostic::names::NameIndex;
use crate::base::memory::Meter;
use crate::base::source::SourceId;
use crate::compiler::ast::ObjectId;
use crate::{Diagnostic, Limits};

/// The maximum number of imported files to search for a spelling suggestion.
pub(super) const MAX_FILES_FOR_SUGGESTIONS: usize = 16;

/// A script whose bases have been applied.
pub(crate) struct Library<'f> {
    /// A unique id, if the library is shared between importers.
    pub(crate) id: usize,
    pub(super) nodes: Vec<Child<'f>>,
    /// The index of the last top-level object with each name. It is empty unless the library is
    /// shared.
    pub(super) index: HashMap<&'f str, usize>,
    pub(super) names: OnceLock<NameIndex>,
    pub(super) conditions: Conditions<'f>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) used_bases: Vec<ObjectId>,
    pub(super) growth: usize,
    pub(super) meter: Meter,
}

/// The inputs that a library was built from, apart from its script. Another importer can reuse the
/// library if they are unchanged.
pub(super) struct Conditions<'f> {
    /// The result of looking up, in the table of imports, each base that the script does not
    /// define.
    imported_bases: Vec<(&'f str, Option<ObjectNode<'f>>)>,
    /// The entries that had been added to the table, if they are fewer to compare than the bases.
    history: Option<Vec<TableEntry<'f>>>,
    failed_imports: usize,
    limits: Limits,
}

impl<'f> Conditions<'f> {
    pub(super) fn new(
        imported_bases: Vec<(&'f str, Option<ObjectNode<'f>>)>,
        table: &Table<'f>,
        failed_imports: usize,
        limits: &Limits,
    ) -> Self {
        let history = (table.history.len() < imported_bases.len()).then(|| table.history.clone());
        Self { imported_bases, history, failed_imports, limits: *limits }
    }

    pub(super) fn hold(&self, table: &Table<'f>, failed_imports: usize, limits: &Limits) -> bool {
        let is_unchanged =
            |(name, then): &(&str, Option<ObjectNode<'f>>)| match (then, table.get(name)) {
                (Some(then), Some(now)) => then.is_same(now),
                (then, now) => then.is_none() && now.is_none(),
            };
        self.failed_imports == failed_imports
            && self.limits == *limits
            && (self.history.as_ref() == Some(&table.history)
                || self.imported_bases.iter().all(is_unchanged))
    }
}

/// Maps each name to the index of the last top-level object with that name.
pub(super) fn index_by_name<'f>(nodes: &[Child<'f>]) -> HashMap<&'f str, usize> {
    let mut index = HashMap::with_capacity_and_hasher(nodes.len(), Default::default());
    let names = nodes.iter().zip(0..).filter_map(|(node, at)| Some((node.as_object()?.name(), at)));
    index.extend(names);
    index
}

impl<'f> Library<'f> {
    pub(super) fn shared_as(self, id: usize) -> Self {
        Self { id, index: index_by_name(&self.nodes), ..self }
    }

    pub(super) fn get(&self, name: &str) -> Option<&ObjectNode<'f>> {
        self.nodes[*self.index.get(name)?].as_object()
    }

    pub(super) fn names(&self) -> &NameIndex {
        self.names.get_or_init(|| self.index.keys().copied().collect())
    }
}

/// The imported objects. Each has a rank that records when it was added, and the lowest rank wins.
#[derive(Default)]
pub(super) struct Table<'f> {
    /// A shared table whose entries take precedence over this table's. Its own `earlier` is always
    /// `None`.
    earlier: Option<Arc<Self>>,
    whole_files: Layers<WholeFile<'f>>,
    named: HashMap<&'f str, (usize, ObjectNode<'f>)>,
    history: Vec<TableEntry<'f>>,
}

#[derive(Clone, Copy, PartialEq)]
enum TableEntry<'f> {
    /// Everything that this file imports.
    Hub(SourceId),
    Whole {
        library: usize,
    },
    Object {
        library: usize,
        name: &'f str,
    },
}

struct WholeFile<'f> {
    rank: usize,
    library: Arc<Library<'f>>,
}

impl Layer for WholeFile<'_> {
    fn has(&self, name: &str) -> bool {
        self.library.index.contains_key(name)
    }

    fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.library.index.keys().copied()
    }
}

impl<'f> Table<'f> {
    /// Creates a table that extends `earlier`, the table that the imports of `hub` have filled.
    pub(super) fn after(earlier: Arc<Self>, hub: SourceId) -> Self {
        Self { earlier: Some(earlier), history: vec![TableEntry::Hub(hub)], ..Self::default() }
    }

    fn parts(&self) -> impl Iterator<Item = &Self> {
        self.earlier.as_deref().into_iter().chain([self])
    }

    pub(super) fn add_whole(&mut self, library: &Arc<Library<'f>>) {
        self.whole_files.push(WholeFile { rank: self.history.len(), library: Arc::clone(library) });
        self.history.push(TableEntry::Whole { library: library.id });
    }

    pub(super) fn add_object(&mut self, library: &Library<'f>, object: &ObjectNode<'f>) {
        self.named.entry(object.name()).or_insert_with(|| (self.history.len(), object.clone()));
        self.history.push(TableEntry::Object { library: library.id, name: object.name() });
    }

    pub(super) fn get(&self, name: &str) -> Option<&ObjectNode<'f>> {
        self.parts().find_map(|part| part.get_own(name))
    }

    fn get_own(&self, name: &str) -> Option<&ObjectNode<'f>> {
        match (self.whole_files.find(name), self.named.get(name)) {
            (Some(file), Some((rank, _))) if file.rank < *rank => file.library.get(name),
            (_, Some((_, object))) => Some(object),
            (file, None) => file?.library.get(name),
        }
    }

    /// Returns the names of the objects that were imported individually, in no particular order.
    pub(super) fn single_names(&self) -> impl Iterator<Item = &'f str> {
        let earlier = self.earlier.as_deref().map(|earlier| &earlier.named);
        let is_new = move |name: &&&str| earlier.is_none_or(|earlier| !earlier.contains_key(*name));
        earlier.into_iter().flat_map(HashMap::keys).chain(self.named.keys().filter(is_new)).copied()
    }

    /// Returns the names that are worth comparing with `word`, from the files that were imported
    /// with `*`.
    pub(super) fn names_near<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let files =
            self.parts().flat_map(|part| part.whole_files.iter()).take(MAX_FILES_FOR_SUGGESTIONS);
        files.flat_map(move |file| file.library.names().near(word))
    }
}
