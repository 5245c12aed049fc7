//! The owned result of resolving.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use super::Provenance;
use super::globals::Presets;
use super::import_list::{ImportList, ImportWalk};
use super::library::Library;
use super::tree::{Child, ObjectNode};
use super::view::{Children, Node, Object};
use crate::base::memory::Meter;
use crate::compiler::ast::{self, Import, ObjectId, Script};
use crate::compiler::loader::Catalogue;
use crate::{Diagnostic, Source};

/// The estimated memory that a resolved script uses for each direct or indirect import.
pub(super) const BYTES_PER_IMPORT: usize = 64;

/// Owns the scripts and presets that resolved trees borrow from.
pub(crate) struct Arena {
    pub(crate) scripts: boxcar::Vec<Arc<Script>>,
    pub(crate) presets: Arc<Presets>,
}

impl Arena {
    pub(crate) fn keep(&self, script: Arc<Script>) -> &Script {
        &self.scripts[self.scripts.push(script)]
    }
}

pub(crate) struct ResolvedScript<'f> {
    pub(crate) script: &'f Script,
    /// The resolved top-level nodes, or `None` if the script needed no resolving.
    pub(super) nodes: Option<Vec<Child<'f>>>,
    /// Every script that is imported, directly or indirectly, with the import that first named it.
    pub(crate) imports: ImportList<(&'f Script, Import<'f>)>,
    /// The scripts in the shared part of `imports` that set global variables.
    pub(super) shared_globals: Option<Arc<[(&'f Script, Import<'f>)]>>,
    /// The libraries for the shared part of `imports`. `libraries` has those for the rest.
    pub(crate) shared_libraries: Option<Arc<[Arc<Library<'f>>]>>,
    pub(crate) libraries: Vec<Arc<Library<'f>>>,
    pub(crate) used_bases: Vec<ObjectId>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) growth: usize,
    /// Keeps the memory of the trees charged to the budget for as long as they live.
    pub(super) meter: Option<Meter>,
}

impl<'f> ResolvedScript<'f> {
    pub(super) fn as_written(script: &'f Script) -> Self {
        Self {
            script,
            nodes: None,
            imports: ImportList::default(),
            shared_globals: None,
            shared_libraries: None,
            libraries: Vec::new(),
            used_bases: Vec::new(),
            diagnostics: Vec::new(),
            growth: 0,
            meter: None,
        }
    }

    pub(crate) fn provenance(&self) -> Provenance<'_> {
        Provenance { definition: None, imports: &self.imports }
    }

    pub(crate) fn view(&self) -> File<'_> {
        File(self)
    }

    /// Returns the top-level objects that are not abstract.
    pub(crate) fn objects(&self) -> impl Iterator<Item = TopLevel<'f>> + use<'f> {
        self.objects_among(self.nodes.clone())
    }

    /// Like [`Self::objects`], but moves the objects out, so that each can be freed as soon as it
    /// has been translated.
    pub(crate) fn take_objects(&mut self) -> impl Iterator<Item = TopLevel<'f>> + use<'f> {
        let nodes = self.nodes.take();
        self.objects_among(nodes)
    }

    /// Returns the abstract top-level objects, with their bases merged in.
    pub(crate) fn abstract_objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.all_nodes().filter_map(Node::as_object).filter(|object| object.is_abstract())
    }

    fn all_nodes(&self) -> Children<'_> {
        match &self.nodes {
            Some(nodes) => Children::Merged(nodes.iter(), false),
            None => Children::Written(self.script.top_level(), false),
        }
    }

    fn objects_among(
        &self,
        nodes: Option<Vec<Child<'f>>>,
    ) -> impl Iterator<Item = TopLevel<'f>> + use<'f> {
        let written = nodes.is_none().then(|| self.script.top_level().filter_map(Child::written));
        written.into_iter().flatten().chain(nodes.into_iter().flatten()).filter_map(|node| {
            match node {
                Child::Object(object) if !object.written.is_abstract() => Some(TopLevel(object)),
                _ => None,
            }
        })
    }

    /// Drops the top-level objects that use inheritance, for a script that exceeds the group's
    /// growth limit.
    pub(crate) fn drop_inheritors(&mut self) {
        if let Some(nodes) = &mut self.nodes {
            nodes.retain(|node| node.as_object().is_none_or(|object| !object.written.inherits()));
        }
    }
}

/// A resolved top-level object that owns its tree.
pub(crate) struct TopLevel<'f>(ObjectNode<'f>);

impl<'f> TopLevel<'f> {
    pub(crate) fn written(&self) -> ast::Object<'f> {
        self.0.written
    }

    pub(crate) fn view(&self) -> Object<'_> {
        Object::of(&self.0, false)
    }
}

type Scripts<'f> = Vec<ResolvedScript<'f>>;

self_cell::self_cell!(
    struct Trees {
        owner: Arena,
        #[covariant]
        dependent: Scripts,
    }
);

/// The resolved scripts of a group, with their diagnostics. See the [module](super) for an example.
pub struct Resolved {
    trees: Trees,
    catalogue: AssertUnwindSafe<Catalogue>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Resolved scripts with the arena that they borrow from, and their diagnostics.
pub(crate) struct Forest {
    trees: Trees,
    diagnostics: Vec<Diagnostic>,
}

impl Forest {
    pub(crate) fn new(
        arena: Arena,
        resolve: impl FnOnce(&Arena) -> (Scripts<'_>, Vec<Diagnostic>),
    ) -> Self {
        let mut diagnostics = Vec::new();
        let trees = Trees::new(arena, |arena| {
            let scripts;
            (scripts, diagnostics) = resolve(arena);
            scripts
        });
        Self { trees, diagnostics }
    }
}

impl Resolved {
    pub(crate) fn new(forest: Forest, catalogue: Catalogue) -> Self {
        let Forest { trees, diagnostics } = forest;
        Self { trees, catalogue: AssertUnwindSafe(catalogue), diagnostics }
    }

    /// Returns the list of all the files in the resource group, including those that are not
    /// scripts.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// Returns the scripts, in load order.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        self.trees.borrow_dependent().iter().map(File)
    }

    pub(crate) fn sources_read(&self) -> impl Iterator<Item = &Source> {
        self.trees.borrow_owner().scripts.iter().map(|(_, script)| script.source())
    }

    /// Returns the errors and warnings, sorted by file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns `true` if any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl fmt::Debug for Resolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolved").field("diagnostics", &self.diagnostics).finish_non_exhaustive()
    }
}

/// One resolved script.
#[derive(Clone, Copy)]
pub struct File<'a>(pub(crate) &'a ResolvedScript<'a>);

impl<'a> File<'a> {
    /// Returns the script's name and text.
    pub fn source(self) -> &'a Source {
        self.0.script.source()
    }

    /// Returns the top-level objects and properties, except for abstract objects.
    pub fn nodes(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let nodes = self.0.all_nodes();
        nodes.filter(|node| !matches!(node, Node::Object(object) if object.is_abstract()))
    }

    /// Returns the top-level objects that are not abstract.
    pub fn objects(self) -> impl Iterator<Item = Object<'a>> + Clone {
        self.nodes().filter_map(Node::as_object)
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.source().name()).finish()
    }
}

impl Resolved {
    /// Returns the unresolved form of each script once, including scripts that are only imported.
    pub(crate) fn scripts(&self) -> Vec<&Script> {
        let own = self.files().map(|file| file.0.script);
        let mut walk = ImportWalk::default();
        let imported = self.files().flat_map(|file| walk.through(&file.0.imports));
        let imported = imported.map(|&(script, _)| script);
        let mut seen = foldhash::HashSet::default();
        own.chain(imported).filter(|script| seen.insert(script.source().label())).collect()
    }
}
