//! Finds what a group, a definition or a mesh needs, by following its references.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::dependencies::{Dependencies, Dependency};
use crate::Compilation;
use crate::base::text::split_path;
use crate::compiler::loader::{File, Home};
use crate::compiler::model::ResourceKind;
use crate::formats::shader::Shader;
use crate::formats::{JsonDatablock, mesh};

impl Compilation {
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
