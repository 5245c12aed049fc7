//! A project's meshes, for a caller that loads them.

use crate::Compilation;
use crate::compiler::loader::File;
use crate::formats::mesh::{self, MeshFault};

/// The names in a mesh. Its geometry is not read.
#[derive(Debug)]
pub struct Mesh(mesh::Mesh);

/// Why the compiler's version of OGRE could not load a mesh.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {name}: {fault}")]
pub struct MeshError {
    name: String,
    #[source]
    fault: MeshFault,
}

impl Mesh {
    /// Reads a `.mesh` or, with the feature `mesh-xml`, a `.mesh.xml`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is in another dialect's format.
    pub fn read(file: File<'_>) -> Result<Self, MeshError> {
        mesh::read(file).map(Self).map_err(|fault| MeshError { name: file.name().into(), fault })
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
