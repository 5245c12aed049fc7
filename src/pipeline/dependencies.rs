//! What a group, a definition or a mesh needs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::asset::shader::Shader;
use crate::asset::{JsonDatablock, mesh};
use crate::loader::{File, Home};
use crate::model::ResourceKind;
use crate::resolve::Resolved;
use crate::text::split_path;
use crate::{Compilation, Source};

/// The files that the paths lead to or, in an archive, through.
fn files_on_disk<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let listed: BTreeSet<_> = paths.collect();
    let on_disk: BTreeSet<_> = listed
        .into_iter()
        .filter_map(|path| path.ancestors().find(|path| path.is_file()))
        .collect();
    on_disk.into_iter().map(Path::to_owned).collect()
}

impl Resolved {
    /// The files on disk that were read: the scripts and their imports, or the zips that hold them.
    pub fn script_paths(&self) -> Vec<PathBuf> {
        files_on_disk(self.sources_read().filter_map(Source::path))
    }
}

/// One file or definition in a list of [`Dependencies`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub struct Dependency {
    /// What it is. An abstract object has no kind.
    kind: Option<ResourceKind>,
    /// The name that scripts use.
    name: String,
    /// The file that it is, or is defined in, as a path within the group. A missing one has none.
    file: Option<String>,
    #[cfg_attr(feature = "json", serde(skip))]
    path: Option<PathBuf>,
}

impl Dependency {
    /// What it is. An abstract object, which [`Compilation::unused`] lists, has no kind.
    pub fn kind(&self) -> Option<ResourceKind> {
        self.kind
    }

    /// The name that scripts use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that it is, or is defined in, named as in diagnostics. `None` if it is missing.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Where that file is on disk. For a file in a zip, the path leads into the archive.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(super) fn in_source(kind: Option<ResourceKind>, name: &str, source: &Source) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            file: Some(source.name().to_owned()),
            path: source.path().map(Path::to_owned),
        }
    }

    pub(super) fn of_file(kind: ResourceKind, name: &str, file: Option<File<'_>>) -> Self {
        Self {
            kind: Some(kind),
            name: name.to_owned(),
            file: file.map(|file| file.name().into_owned()),
            path: file.and_then(File::path),
        }
    }
}

/// Files and definitions, sorted by kind and name, each once.
///
/// ```
/// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
/// let needed = compiled.dependencies_of("Harbour/Buoy").unwrap();
/// assert!(needed.iter().any(|dependency| dependency.name() == "buoy.png"));
/// # Ok::<(), ogre_script::loader::OpenError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependencies(pub(super) Vec<Dependency>);

impl Dependencies {
    /// The entries.
    pub fn iter(&self) -> std::slice::Iter<'_, Dependency> {
        self.0.iter()
    }

    /// The entries, as a slice.
    pub fn as_slice(&self) -> &[Dependency] {
        &self.0
    }

    /// The files on disk that a build depends on, sorted. A file in a zip counts as the zip.
    pub fn paths(&self) -> Vec<PathBuf> {
        files_on_disk(self.iter().filter_map(Dependency::path))
    }
}

impl<'a> IntoIterator for &'a Dependencies {
    type Item = &'a Dependency;
    type IntoIter = std::slice::Iter<'a, Dependency>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Compilation {
    /// The files on disk that were read: the scripts and their imports, or the zips that hold them.
    pub fn script_paths(&self) -> Vec<PathBuf> {
        files_on_disk(
            self.scripts
                .iter()
                .flat_map(|script| std::iter::once(&script.source).chain(&script.imports))
                .filter_map(Source::path),
        )
    }

    /// Every script, import, image, shader, font file, mesh, skeleton and definition that the
    /// group needs, with those that it takes from included loaders.
    pub fn dependencies(&self) -> Dependencies {
        let mut walk = Walk::new(self);
        for (index, script) in
            self.scripts.iter().enumerate().filter(|(_, script)| !script.is_included)
        {
            walk.script(index);
            walk.pending.extend(script.definitions.clone());
        }
        for mesh in self.meshes() {
            walk.mesh(mesh);
        }
        let in_json = self.json_materials().datablocks.iter();
        in_json.filter(|it| !it.is_included).for_each(|datablock| walk.json_datablock(datablock));
        walk.finish()
    }

    /// What the definitions or the mesh of this name need, directly or not, themselves included.
    /// `None` if nothing has that name.
    pub fn dependencies_of(&self, name: &str) -> Option<Dependencies> {
        let kinds: BTreeSet<_> =
            self.registry.definitions.iter().map(|definition| definition.kind()).collect();
        let mut walk = Walk::new(self);
        walk.pending
            .extend(kinds.into_iter().filter_map(|kind| self.registry.index_of(kind, name)));
        // A mesh can also be given by its path on disk.
        let real_path = |path: &Path| path.canonicalize().ok();
        let on_disk = || {
            let wanted = real_path(Path::new(name))?;
            let mut namesakes = self.catalogue.namesakes(name);
            namesakes
                .find(|file| file.path().and_then(|it| real_path(&it)).as_ref() == Some(&wanted))
        };
        let mesh = mesh::is_mesh(name).then(|| self.file(name).or_else(on_disk)).flatten();
        if let Some(mesh) = mesh {
            walk.mesh(mesh);
        }
        let in_json = walk.in_json.get(name).copied().inspect(|it| walk.json_datablock(it));
        (mesh.is_some() || in_json.is_some() || !walk.pending.is_empty()).then(|| walk.finish())
    }

    /// What any definition needs, even one from an included loader.
    pub(super) fn dependencies_of_definitions(&self) -> Dependencies {
        let mut walk = Walk::new(self);
        walk.pending.extend(0..self.registry.definitions.len());
        self.json_materials().datablocks.iter().for_each(|it| walk.json_datablock(it));
        walk.finish()
    }
}

/// A dependency, compared by its fields in the order of the list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct InOrder {
    kind: Option<ResourceKind>,
    name: String,
    file: Option<String>,
    /// Two files can have one name within their loaders.
    path: Option<PathBuf>,
}

struct Walk<'a> {
    compiled: &'a Compilation,
    /// Definitions, by index.
    pending: Vec<usize>,
    visited: HashSet<usize>,
    scripts: HashSet<usize>,
    in_json: HashMap<&'a str, &'a JsonDatablock>,
    found: BTreeSet<InOrder>,
}

impl<'a> Walk<'a> {
    fn new(compiled: &'a Compilation) -> Self {
        Self {
            compiled,
            pending: Vec::new(),
            visited: HashSet::default(),
            scripts: HashSet::default(),
            in_json: compiled
                .json_materials()
                .datablocks
                .iter()
                .map(|it| (&*it.name, it))
                .collect(),
            found: BTreeSet::new(),
        }
    }

    /// Returns whether it is new.
    fn add(&mut self, dependency: Dependency) -> bool {
        let Dependency { kind, name, file, path } = dependency;
        self.found.insert(InOrder { kind, name, file, path })
    }

    /// A script does not load without every file that it imports.
    fn script(&mut self, index: usize) {
        let script = &self.compiled.scripts[index];
        if self.scripts.insert(index) {
            for source in std::iter::once(&script.source).chain(&script.imports) {
                self.add(Dependency::in_source(
                    Some(ResourceKind::Script),
                    split_path(source.name()).file_name(),
                    source,
                ));
            }
        }
    }

    fn mesh(&mut self, file: File<'a>) {
        let mut pending = vec![file];
        while let Some(file) = pending.pop() {
            let itself =
                Dependency::of_file(ResourceKind::Mesh, file.entry.file_name(), Some(file));
            // `check` says why a mesh cannot be read.
            let Some(Ok(mesh)) = self.add(itself).then(|| mesh::read(file)) else { continue };
            let compiled = self.compiled;
            let find = |name: &str| Some(compiled.find_for_mesh(name, file)?.file);
            for name in mesh.materials.iter().filter(|name| !name.is_empty()) {
                self.definition(ResourceKind::Material, name);
            }
            if let Some(name) = mesh.skeleton.filter(|name| !name.is_empty()) {
                self.add(Dependency::of_file(ResourceKind::Skeleton, &name, find(&name)));
            }
            for alias in mesh.aliases.iter().filter(|_| compiled.dialect.applies_mesh_aliases()) {
                let name = &alias.texture;
                self.add(Dependency::of_file(ResourceKind::Texture, name, find(name)));
            }
            for name in &mesh.lod_meshes {
                match find(name) {
                    Some(other) => pending.push(other),
                    None => _ = self.add(Dependency::of_file(ResourceKind::Mesh, name, None)),
                }
            }
        }
    }

    fn definition(&mut self, kind: ResourceKind, name: &str) {
        let registry = &self.compiled.registry;
        if let Some(index) = registry.index_of(kind, name) {
            self.pending.push(index);
        } else if let (ResourceKind::Material, Some(datablock)) = (kind, self.in_json.get(name)) {
            self.json_datablock(datablock);
        } else if !registry.has(kind, name) {
            self.add(Dependency::of_file(kind, name, None));
        }
    }

    fn json_datablock(&mut self, JsonDatablock { name, images, home, .. }: &JsonDatablock) {
        let Some(source) = name.span.as_ref().map(|span| span.source()) else { return };
        let file_name = split_path(source.name()).file_name();
        self.add(Dependency::in_source(Some(ResourceKind::Script), file_name, source));
        if self.add(Dependency::in_source(Some(ResourceKind::Datablock), name, source)) {
            for image in images {
                let found = self.compiled.catalogue.find(image, *home);
                self.file(ResourceKind::Texture, image, found.map(|found| found.file), *home);
            }
        }
    }

    fn finish(mut self) -> Dependencies {
        let compiled = self.compiled;
        while let Some(index) = self.pending.pop() {
            if !self.visited.insert(index) {
                continue;
            }
            let (definition, script) =
                (&compiled.registry.definitions[index], compiled.script_of(index));
            self.script(script);
            let (source, home) = (&compiled.scripts[script].source, compiled.scripts[script].home);
            self.add(Dependency::in_source(Some(definition.kind()), definition.name(), source));
            for reference in definition.references() {
                let kind = reference.kind();
                if !kind.is_file() {
                    self.definition(kind, reference.name());
                    continue;
                }
                for (name, found) in compiled.files_for(&reference, home) {
                    self.file(kind, &name, found.map(|found| found.file), home);
                }
            }
        }
        let unwrap = |InOrder { kind, name, file, path }| Dependency { kind, name, file, path };
        Dependencies(self.found.into_iter().map(unwrap).collect())
    }

    /// A shader brings the files that it includes. One that is not there may be the engine's own.
    fn file(&mut self, kind: ResourceKind, name: &str, file: Option<File<'a>>, home: Home) {
        let mut pending = vec![(name.to_owned(), file)];
        while let Some((name, file)) = pending.pop() {
            let is_new = self.add(Dependency::of_file(kind, &name, file));
            if is_new
                && kind == ResourceKind::Shader
                && let Some(Ok(shader)) = file.map(Shader::read)
            {
                for include in shader.includes {
                    if let Some(found) = self.compiled.catalogue.find(&include.name, home) {
                        pending.push((include.name, Some(found.file)));
                    }
                }
            }
        }
    }
}
