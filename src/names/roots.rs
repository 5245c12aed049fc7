//! Finds the meshes, scenes and definitions that a user asks about by name.

use std::path::Path;

use super::graph::{Names, Node, Target};
use crate::base::diagnostic::{Quoted, suggest};
use crate::base::paths::real_path;
use crate::compiler::model::ResourceKind;
use crate::formats::{mesh, scene};

/// The error returned when no definition, mesh or scene has a given name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no definition, mesh or scene called {}; {advice}", Quoted(name))]
pub struct UnknownRoot {
    name: String,
    advice: String,
}

impl UnknownRoot {
    /// Returns the name that was not found.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl<'a> Names<'a> {
    /// Returns all the definitions, of any kind, and the mesh or scene that have this name.
    pub(crate) fn roots_called(self, name: &str) -> Result<Vec<Node<'a>>, UnknownRoot> {
        let kinds = ResourceKind::ALL.iter().copied().filter(|kind| !kind.is_file());
        let defined = kinds.filter_map(|kind| match self.definition(kind, name) {
            Target::Definition(node) => Some(node),
            _ => None,
        });
        let is_owner =
            |node: &Node<'_>| matches!(node, Node::Custom(used, _) if used.owner == name);
        let custom = self.custom().filter(is_owner);
        let roots = Vec::from_iter(defined.chain(custom).chain(self.model_called(name)));
        if roots.is_empty() { Err(self.unknown_root(name)) } else { Ok(roots) }
    }

    /// Finds a mesh or a scene by its name or by its path on disk.
    fn model_called(self, name: &str) -> Option<Node<'a>> {
        let kind = mesh::is_mesh(name).then_some(ResourceKind::Mesh);
        let kind = kind.or(scene::is_scene(name).then_some(ResourceKind::Scene))?;
        let on_disk = || {
            let wanted = real_path(Path::new(name));
            self.compiled.catalogue.files_named(name).find(|file| file.real_path() == Some(&wanted))
        };
        Some(Node::File(kind, self.compiled.file(name).or_else(on_disk)?))
    }

    fn unknown_root(self, name: &str) -> UnknownRoot {
        let defined = self.compiled.registry.definitions.iter().map(|definition| definition.name());
        let models = self.meshes().chain(self.scenes()).map(|file| file.entry.file_name());
        let advice = match suggest::nearest(name, defined.chain(models)) {
            Some(meant) => suggest::question(meant),
            None => {
                "abstract objects cannot be used here, because they are not compiled".to_owned()
            }
        };
        UnknownRoot { name: name.to_owned(), advice }
    }
}
