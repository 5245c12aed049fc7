//! Reads the names in a file that is not a script, whatever its format.

use std::sync::Arc;

use crate::Span;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::formats::mesh::{self, Flaws, MeshFault};
use crate::formats::shader::Shader;
use crate::formats::{Placeholder, scene};

/// The names in a mesh, a skeleton, a scene or a shader.
pub(crate) struct FileNames {
    /// A span that stands for the whole file.
    pub(crate) span: Span,
    pub(super) names: Vec<Name>,
    /// The flaws of a mesh. Other kinds of file have none.
    pub(crate) flaws: Flaws,
    /// The materials of a mesh's submeshes that have no texture coordinates.
    pub(crate) without_coordinates: Vec<String>,
    /// The root element of a scene that has no `formatVersion`.
    pub(crate) unversioned: Option<Span>,
    /// The reason why the file could not be read, if any.
    pub(crate) fault: Option<MeshFault>,
}

pub(super) struct Name {
    pub(super) kind: ResourceKind,
    pub(super) name: String,
    /// For an image in a mesh's texture alias, the alias and the submesh's material.
    pub(super) alias: Option<[String; 2]>,
    /// The location of the name. Only names in scenes have a location.
    pub(super) span: Option<Span>,
}

impl FileNames {
    /// Returns whether files of this kind are read for names.
    pub(super) fn are_in(kind: ResourceKind) -> bool {
        use ResourceKind::{Mesh, Scene, Shader, Skeleton};
        matches!(kind, Mesh | Scene | Shader | Skeleton)
    }

    /// Returns the reason why the file may contain names that could not be read. An empty file
    /// contains no names, so it has no such reason.
    pub(super) fn unknown_because(&self) -> Option<String> {
        match &self.fault {
            Some(MeshFault::Placeholder(Placeholder::Empty)) => None,
            Some(fault) => Some(fault.to_string()),
            None => self.flaws.stops_early.then(|| "it has a chunk of an unknown type".to_owned()),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| name.name.as_str())
    }

    pub(super) fn cached(kind: ResourceKind, file: File<'_>) -> Arc<Self> {
        file.cached(&format!("{kind:?}"), || {
            let read = Self::read(kind, file);
            let bytes = read.names().map(|name| name.len() + size_of::<Name>()).sum();
            (read, bytes)
        })
    }

    pub(super) fn read(kind: ResourceKind, file: File<'_>) -> Self {
        let (names, flaws, without_coordinates, unversioned, fault) = Default::default();
        let mut read =
            Self { span: file.span(), names, flaws, without_coordinates, unversioned, fault };
        read.fault = read.fill(kind, file).err();
        read.names.retain(|name| !name.name.is_empty());
        read
    }

    fn fill(&mut self, kind: ResourceKind, file: File<'_>) -> Result<(), MeshFault> {
        match kind {
            ResourceKind::Mesh => {
                let mesh = mesh::read(file)?;
                self.flaws = mesh.flaws;
                let submeshes = mesh.materials.iter().zip(mesh.coordinates.of_submeshes());
                let bare = submeshes.filter(|(_, has_coordinates)| !has_coordinates);
                self.without_coordinates = bare.map(|(material, _)| material.clone()).collect();
                self.add(ResourceKind::Material, mesh.materials.iter().cloned());
                self.add(ResourceKind::Skeleton, mesh.skeleton);
                self.add(kind, mesh.lod_meshes);
                self.names.extend(mesh.aliases.into_iter().map(|entry| {
                    let alias = Some([entry.alias, mesh.materials[entry.submesh].clone()]);
                    Name { kind: ResourceKind::Texture, name: entry.texture, alias, span: None }
                }));
            }
            ResourceKind::Skeleton => self.add(kind, mesh::linked_skeletons(file)?),
            ResourceKind::Scene => {
                let scene = scene::read(file)?;
                self.unversioned = scene.unversioned;
                let name = |(kind, name, span)| Name { kind, name, alias: None, span: Some(span) };
                self.names.extend(scene.names.into_iter().map(name));
            }
            _ => {
                let shader = Shader::read(file).map_err(MeshFault::Unreadable)?;
                self.add(kind, shader.includes.into_iter().map(|include| include.name));
            }
        }
        Ok(())
    }

    fn add(&mut self, kind: ResourceKind, names: impl IntoIterator<Item = String>) {
        let name = |name| Name { kind, name, alias: None, span: None };
        self.names.extend(names.into_iter().map(name));
    }
}
