//! A project's meshes, for a caller that loads them.

use crate::Compilation;
use crate::compiler::loader::File;
use crate::formats::mesh::{self, Geometry, MeshFault, Skeleton};

/// The names in a mesh. They are much quicker to read than its [`Geometry`].
#[derive(Debug)]
pub struct Mesh(mesh::Mesh);

/// Why a mesh or a skeleton could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {name}: {fault}")]
pub struct MeshError {
    name: String,
    #[source]
    fault: MeshFault,
}

impl MeshError {
    fn new(file: File<'_>, fault: MeshFault) -> Self {
        Self { name: file.name().into(), fault }
    }
}

impl Geometry {
    /// Reads a `.mesh` in the format of any dialect or, with the feature `mesh-xml`, a `.mesh.xml`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is too large.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read_geometry(file).map_err(|fault| MeshError::new(file, fault))
    }
}

impl Skeleton {
    /// Reads a `.skeleton` or, with the feature `mesh-xml`, a `.skeleton.xml`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or breaks one of OGRE's rules for bones.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read_skeleton(file).map_err(|fault| MeshError::new(file, fault))
    }
}

impl Mesh {
    /// Reads a `.mesh` or, with the feature `mesh-xml`, a `.mesh.xml`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is in another dialect's format.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read(file).map(Self).map_err(|fault| MeshError::new(file, fault))
    }

    /// The name of each submesh's material, in order. It is empty if a submesh names none.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.materials.iter().map(String::as_str)
    }

    /// The name of its skeleton's file.
    pub fn skeleton(&self) -> Option<&str> {
        self.0.skeleton.as_deref()
    }
}

impl Compilation {
    /// The files of the project's own meshes, for [`Mesh::read`].
    pub fn meshes(&self) -> impl Iterator<Item = File<'_>> {
        self.names().meshes()
    }
}
