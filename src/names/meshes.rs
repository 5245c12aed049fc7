//! Reading a project's meshes and skeletons, for applications that load them.

use crate::Compilation;
use crate::compiler::loader::File;
use crate::formats::mesh::{self, Geometry, MeshFault, Skeleton};

/// The names that a mesh uses. They are much quicker to read than its [`Geometry`].
#[derive(Debug)]
pub struct Mesh(mesh::Mesh);

/// The error returned when a mesh or a skeleton cannot be read.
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
    /// Returns an error if the file cannot be read, is damaged, or is too large.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read_geometry(file).map_err(|fault| MeshError::new(file, fault))
    }
}

impl Skeleton {
    /// Reads a `.skeleton` or, with the feature `mesh-xml`, a `.skeleton.xml`.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read, is damaged, or breaks one of OGRE's rules for
    /// bones.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read_skeleton(file).map_err(|fault| MeshError::new(file, fault))
    }
}

impl Mesh {
    /// Reads a `.mesh` or, with the feature `mesh-xml`, a `.mesh.xml`.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read, is damaged, or is in another dialect's format.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read(file).map(Self).map_err(|fault| MeshError::new(file, fault))
    }

    /// Returns the name of each submesh's material, in order. The name is empty for a submesh that
    /// has no material.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.materials.iter().map(String::as_str)
    }

    /// Returns the file name of the mesh's skeleton, if it has one.
    pub fn skeleton(&self) -> Option<&str> {
        self.0.skeleton.as_deref()
    }
}

impl Compilation {
    /// Returns the files of the project's own meshes, which can be passed to [`Mesh::read`].
    pub fn meshes(&self) -> impl Iterator<Item = File<'_>> {
        self.names().meshes()
    }
}
