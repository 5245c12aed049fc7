//! Finds what a group, a definition, a mesh or a scene needs, by following its uses.

use std::collections::BTreeSet;
use std::path::Path;

use foldhash::HashSet;

use super::dependencies::{Dependencies, Dependency};
use super::graph::{Names, Node, Target};
use crate::base::paths::real_path;
use crate::base::text::split_path;
use crate::compiler::model::ResourceKind;
use crate::formats::{mesh, scene};
use crate::project::Project;
use crate::{Compilation, Source};

impl Compilation {
    /// Every script, import, image, shader, font file, mesh, skeleton, scene and definition that
    /// the group needs, with those that it takes from included loaders.
    pub fn dependencies(&self) -> Dependencies {
        self.names().needed_by_own(|_| true)
    }

    /// What the definitions, the mesh or the scene of this name need, directly or not, themselves
    /// included. `None` if nothing has that name.
    pub fn dependencies_of(&self, name: &str) -> Option<Dependencies> {
        let kinds = ResourceKind::ALL.iter().copied().filter(|kind| !kind.is_file());
        let defined = kinds.filter_map(|kind| match self.names().definition(kind, name) {
            Target::Definition(node) => Some(node),
            _ => None,
        });
        // A file can also be given by its path on disk.
        let on_disk = || {
            let wanted = real_path(Path::new(name));
            self.catalogue.namesakes(name).find(|file| file.real_path() == Some(&wanted))
        };
        let kind = mesh::is_mesh(name).then_some(ResourceKind::Mesh);
        let kind = kind.or(scene::is_scene(name).then_some(ResourceKind::Scene));
        let file = kind.and_then(|kind| Some(Node::File(kind, self.file(name).or_else(on_disk)?)));
        let custom = self
            .names()
            .custom()
            .filter(|it| matches!(it, Node::Custom(it, _) if it.owner == name));
        let roots = Vec::from_iter(defined.chain(custom).chain(file));
        (!roots.is_empty()).then(|| self.names().needed_by(roots, []))
    }
}

impl Project {
    /// What the selected files need. `compiled` is a compilation of this project.
    pub fn dependencies(&self, compiled: &Compilation) -> Dependencies {
        compiled.names().needed_by_own(|source| self.selects_source(source))
    }
}

impl<'a> Names<'a> {
    fn needed_by_own(self, is_selected: impl Fn(&Source) -> bool) -> Dependencies {
        let scripts = self.compiled.scripts.iter().enumerate().filter(|(_, it)| !it.is_included);
        let definitions = self.definitions().filter(|&node| match node {
            Node::JsonDatablock(it) if !it.name.span.iter().any(|it| is_selected(it.source())) => {
                false
            }
            _ => !self.is_included(node),
        });
        let models = self
            .models()
            .filter(|it| matches!(it, Node::File(_, file) if is_selected(file.span().source())));
        self.needed_by(definitions.chain(models).collect(), scripts.map(|(index, _)| index))
    }

    /// The roots, and all that they lead to. `scripts` are needed even if they define nothing.
    pub(super) fn needed_by(
        self,
        roots: Vec<Node<'a>>,
        scripts: impl IntoIterator<Item = usize>,
    ) -> Dependencies {
        let (compiled, mut pending) = (self.compiled, roots);
        let (mut found, mut scripts) = (BTreeSet::new(), BTreeSet::from_iter(scripts));
        let (mut seen_definitions, mut seen_files) = (HashSet::default(), HashSet::default());
        // A JSON file that is not read may define what is missing.
        let mut gaps = Vec::from_iter(self.json().faults.iter().map(|(fault, _)| fault.clone()));
        let of_script = |source: &Source| {
            let name = split_path(source.name()).file_name();
            Dependency::in_source(Some(ResourceKind::Script), name, source)
        };
        while let Some(node) = pending.pop() {
            match node {
                Node::Definition(index) if seen_definitions.insert(index) => {
                    let (it, script) =
                        (&compiled.registry.definitions[index], compiled.script_of(index));
                    scripts.insert(script);
                    let source = &compiled.scripts[script].source;
                    found.insert(Dependency::in_source(Some(it.kind()), it.name(), source));
                }
                Node::JsonDatablock(datablock) => {
                    let Some(span) = &datablock.name.span else { continue };
                    let kind = Some(ResourceKind::Datablock);
                    found.insert(of_script(span.source()));
                    found.insert(Dependency::in_source(kind, &datablock.name, span.source()));
                }
                Node::File(kind, file) if seen_files.insert((kind, file.id())) => {
                    if let ResourceKind::Mesh | ResourceKind::Scene = kind {
                        found.insert(Dependency::of_file(kind, file.entry.file_name(), Some(file)));
                    }
                    gaps.extend(self.gap_in(kind, file).map(|gap| gap.cause));
                }
                Node::Custom(_, script) => _ = scripts.insert(script),
                _ => continue,
            }
            let is_include = matches!(node, Node::File(ResourceKind::Shader, _));
            let uses = self.uses_by(node).into_iter();
            for used in
                uses.filter(|it| it.alias.is_none() || compiled.dialect.applies_mesh_aliases())
            {
                for (name, target) in self.targets(&used) {
                    let dependency = |file| Dependency::of_file(used.kind, &name, file);
                    match target {
                        Target::Definition(node) => pending.push(node),
                        Target::File(it) => {
                            found.extend(
                                (used.kind != ResourceKind::Mesh)
                                    .then(|| dependency(Some(it.file))),
                            );
                            pending.push(Node::File(used.kind, it.file));
                        }
                        // An include that is not there may be the engine's own.
                        Target::Missing if !is_include => _ = found.insert(dependency(None)),
                        Target::Missing | Target::BuiltIn => {}
                    }
                }
            }
        }
        // A script does not load without every file that it imports.
        let scripts = scripts.into_iter().map(|index| &compiled.scripts[index]);
        found.extend(scripts.flat_map(|it| it.imports.iter().chain([&it.source])).map(of_script));
        Dependencies(found.into_iter().collect(), gaps)
    }
}
