//! Records which names each definition and file uses, and what each name refers to.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::file_names::FileNames;
use crate::compiler::dictionary::Link;
use crate::compiler::json::Kept;
use crate::compiler::loader::{File, FileId, Found, Home};
use crate::compiler::model::material::{FACE_SUFFIXES, with_suffix};
use crate::compiler::model::{Reference, ResourceKind};
use crate::compiler::translate::CustomUse;
use crate::formats::{mesh, scene};
use crate::{Compilation, Span};

pub(super) const AXIS_SUFFIXES: [&str; 6] = ["_px", "_nx", "_py", "_ny", "_pz", "_nz"];

/// The graph of names for a compilation. Each file is read only once, when its names are first
/// needed.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    pub(crate) compiled: &'a Compilation,
    read: &'a FilesRead,
}

#[derive(Default)]
struct FilesRead {
    files: boxcar::Vec<Arc<FileNames>>,
    indices: Mutex<HashMap<(ResourceKind, FileId), usize>>,
}

/// Something that can use names.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    /// A definition, identified by its index in the registry.
    Definition(usize),
    /// An object in a JSON file that is kept as written because its type is not built, and the
    /// index of its script.
    Kept(&'a Kept, usize),
    File(ResourceKind, File<'a>),
    /// An object of one of the application's own classes, and the index of its script.
    Custom(&'a CustomUse, usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    pub(crate) user: Node<'a>,
    /// The header of the definition that uses the name, or the whole file that uses it.
    pub(crate) user_span: &'a Span,
    pub(crate) home: Home,
    pub(crate) kind: ResourceKind,
    pub(crate) name: &'a str,
    pub(crate) span: &'a Span,
    /// Whether the name is a cube map's, which may stand for six files with suffixes added to it.
    pub(crate) is_cube_map: bool,
    /// Whether the compiler already reports this name if it is missing.
    pub(crate) is_checked_on_load: bool,
    /// For an image in a mesh's texture alias, the alias and the submesh's material.
    pub(crate) alias: Option<&'a [String; 2]>,
}

/// What a name refers to.
pub(crate) enum Target<'a> {
    /// A definition in a script or in JSON.
    Definition(Node<'a>),
    File(Found<'a>),
    /// A definition that the engine or the application provides.
    BuiltIn,
    Missing,
}

impl Compilation {
    pub(crate) fn names(&self) -> Names<'_> {
        let memo = self.memo.get_or_init(|| Box::new(FilesRead::default()));
        Names { compiled: self, read: memo.downcast_ref().expect("nothing else fills the memo") }
    }
}

impl<'a> Names<'a> {
    /// Returns the meshes that the project loads, except for included ones.
    pub(crate) fn meshes(self) -> impl Iterator<Item = File<'a>> {
        self.own_files(mesh::is_mesh)
    }

    /// Returns the scenes that the project loads, except for included ones.
    pub(crate) fn scenes(self) -> impl Iterator<Item = File<'a>> {
        self.own_files(scene::is_scene)
    }

    fn own_files(self, has_kind: fn(&str) -> bool) -> impl Iterator<Item = File<'a>> {
        let all = self.compiled.catalogue.files().filter(move |file| has_kind(&file.entry.path));
        all.filter(|file| file.is_loaded() && !file.is_included())
    }

    /// Returns the project's own meshes and scenes, which an application loads by name.
    pub(super) fn models(self) -> impl Iterator<Item = Node<'a>> {
        let meshes = self.meshes().map(|mesh| Node::File(ResourceKind::Mesh, mesh));
        meshes.chain(self.scenes().map(|scene| Node::File(ResourceKind::Scene, scene)))
    }

    /// Returns every definition in a script or in JSON, even those in included files.
    pub(crate) fn definitions(self) -> impl Iterator<Item = Node<'a>> {
        let built = (0..self.compiled.registry.definitions.len()).map(Node::Definition);
        let kept = self.compiled.from_json.kept.iter().map(|(kept, at)| Node::Kept(kept, *at));
        built.chain(kept).chain(self.custom())
    }

    /// Returns the uses of names in objects of the application's own classes. They are stored in
    /// the order of their scripts, so one pass finds the script of each.
    pub(super) fn custom(self) -> impl Iterator<Item = Node<'a>> {
        let (scripts, mut script) = (&self.compiled.scripts, 0);
        self.compiled.registry.custom_uses.iter().filter_map(move |used| {
            let source = used.header.source().id();
            script += scripts[script..].iter().position(|script| script.source.id() == source)?;
            Some(Node::Custom(used, script))
        })
    }

    pub(crate) fn is_included(self, node: Node<'_>) -> bool {
        match node {
            Node::Definition(index) => {
                self.compiled.scripts[self.compiled.script_of(index)].is_included
            }
            Node::File(_, file) => file.is_included(),
            Node::Kept(_, script) | Node::Custom(_, script) => {
                self.compiled.scripts[script].is_included
            }
        }
    }

    /// Returns the names in a mesh, a skeleton, a scene or a shader.
    pub(crate) fn in_file(self, kind: ResourceKind, file: File<'_>) -> &'a FileNames {
        let mut indices = self.read.indices.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || self.read.files.push(FileNames::cached(kind, file));
        &self.read.files[*indices.entry((kind, file.id())).or_insert_with(read)]
    }

    pub(crate) fn uses_by(self, user: Node<'a>) -> Vec<Use<'a>> {
        let compiled = self.compiled;
        let header = match user {
            Node::Definition(index) => compiled.registry.definitions[index].span(),
            Node::Kept(kept, _) => kept.name.span.as_ref(),
            Node::Custom(used, _) => Some(&used.header),
            Node::File(..) => None,
        };
        let plain = |home, kind, name, span| {
            let (is_cube_map, is_checked_on_load, alias) = Default::default();
            let user_span = header.unwrap_or(span);
            Use { user, user_span, home, kind, name, span, is_cube_map, is_checked_on_load, alias }
        };
        let of_reference = |home, reference: Reference<'a>| {
            let Reference { is_cube_map, is_checked_on_load, .. } = reference;
            let plain = plain(home, reference.kind(), reference.name(), reference.span()?);
            Some(Use { is_cube_map, is_checked_on_load, ..plain })
        };
        match user {
            Node::Definition(index) => {
                let home = compiled.scripts[compiled.script_of(index)].home;
                let references = compiled.registry.definitions[index].references();
                let replaces = compiled.dialect.replaces_normal_maps();
                references
                    .filter(|reference| !(replaces && reference.is_earlier_normal_map))
                    .filter_map(|reference| of_reference(home, reference))
                    .collect()
            }
            Node::Kept(Kept { images, .. }, script) => {
                let images =
                    images.iter().map(|image| Reference::of_link(ResourceKind::Texture, image));
                images
                    .filter_map(|image| of_reference(compiled.scripts[script].home, image))
                    .collect()
            }
            Node::File(kind, file) if FileNames::are_in(kind) => {
                let FileNames { span, names, .. } = self.in_file(kind, file);
                let uses = names.iter().map(|name| Use {
                    alias: name.alias.as_ref(),
                    user_span: span,
                    ..plain(
                        file.entry.home,
                        name.kind,
                        &name.name,
                        name.span.as_ref().unwrap_or(span),
                    )
                });
                uses.collect()
            }
            Node::Custom(CustomUse { kind, name, span, .. }, script) => {
                vec![plain(compiled.scripts[script].home, *kind, name, span)]
            }
            Node::File(..) => Vec::new(),
        }
    }

    /// Like [`Self::uses_by`], but leaves out a mesh's texture aliases if the dialect ignores them.
    pub(crate) fn effective_uses_by(self, user: Node<'a>) -> Vec<Use<'a>> {
        let mut uses = self.uses_by(user);
        uses.retain(|used| used.alias.is_none() || self.compiled.dialect.applies_mesh_aliases());
        uses
    }

    /// Looks up a definition by its kind and name.
    pub(crate) fn definition(self, kind: ResourceKind, name: &str) -> Target<'a> {
        let Compilation { registry, from_json, .. } = self.compiled;
        let in_json = || {
            let (kept, script) = from_json.kept_datablock(name)?;
            (kind.as_referred_to() == ResourceKind::Material).then_some(Node::Kept(kept, *script))
        };
        match registry.index_of(kind, name).map(Node::Definition).or_else(in_json) {
            Some(node) => Target::Definition(node),
            None if registry.has(kind, name) => Target::BuiltIn,
            None => Target::Missing,
        }
    }

    /// Returns the name that is used and what it refers to. For a cube map that is not a single
    /// file, returns the six faces that OGRE tries instead.
    pub(crate) fn targets(self, used: &Use<'_>) -> Vec<(String, Target<'a>)> {
        let find = |name: &str| self.compiled.catalogue.find(name, used.home);
        // A `.mesh.xml` may name a file that so far exists only as XML too.
        let is_source = matches!(used.user, Node::File(_, file) if mesh::is_xml(&file.entry.path));
        let file = |name: &str| {
            let found = find(name).or_else(|| is_source.then(|| find(&format!("{name}.xml")))?);
            (name.to_owned(), found.map_or(Target::Missing, Target::File))
        };
        let whole = match used.kind.is_file() {
            true => file(used.name),
            false => (used.name.to_owned(), self.definition(used.kind, used.name)),
        };
        if !used.is_cube_map || !whole.1.is_missing() {
            return vec![whole];
        }
        let conventions = 1 + usize::from(self.compiled.dialect.names_faces_by_axis_too());
        let face = |suffix: &str| file(&with_suffix(&Link::from(used.name), suffix));
        let mut cubes = [FACE_SUFFIXES, AXIS_SUFFIXES].into_iter().take(conventions);
        let with_a_face =
            |faces: &Vec<(_, Target<'_>)>| faces.iter().any(|(_, target)| !target.is_missing());
        let cube = cubes.find_map(|suffixes| Some(suffixes.map(face).into()).filter(with_a_face));
        cube.unwrap_or_else(|| vec![whole])
    }

    /// Returns whether everything that the use refers to exists.
    pub(crate) fn resolves(self, used: &Use<'_>) -> bool {
        self.targets(used).iter().all(|(_, target)| !target.is_missing())
    }

    /// Returns every use of a name by a definition, a mesh or a scene.
    pub(crate) fn uses(self) -> impl Iterator<Item = Use<'a>> {
        self.definitions().chain(self.models()).flat_map(move |user| self.uses_by(user))
    }
}

impl Target<'_> {
    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }
}
