//! The names in meshes and skeletons.

mod binary;
mod bones;
mod chunks;
mod contents;
mod coordinates;
mod geometry;
mod packed;
mod renaming;
mod skeleton;
mod weights;
#[cfg(feature = "mesh-xml")]
mod xml;

pub(crate) use contents::{Flaws, Mesh, MeshFault, Named};
pub(crate) use renaming::rename;
pub(crate) use skeleton::linked_skeletons;

use crate::compiler::loader::File;
use chunks::{Chunks, Format};

/// Whether a path is that of a mesh that this build reads.
pub(crate) fn is_mesh(path: &str) -> bool {
    has_ending(path, ".mesh") || (cfg!(feature = "mesh-xml") && has_ending(path, ".mesh.xml"))
}

/// Whether it is a mesh's source, which must be converted before OGRE can load it.
pub(crate) fn is_xml(path: &str) -> bool {
    has_ending(path, ".xml")
}

pub(super) fn has_ending(path: &str, ending: &str) -> bool {
    let start = path.len().saturating_sub(ending.len());
    path.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
}

pub(crate) fn read(file: File<'_>) -> Result<Mesh, MeshFault> {
    #[cfg(feature = "mesh-xml")]
    if is_xml(&file.entry.path) {
        return file.stream(|stream| xml::read(stream, file.rules().encoding))?;
    }
    file.stream(|stream| {
        let mut chunks = Chunks::open(stream, file.rules())?;
        chunks.expect(binary::MESH, "the chunk of the mesh itself")?;
        let is_old = chunks.format < Format::Of1_100;
        let mut mesh = match chunks.format >= Format::Of2_1 {
            true => packed::read(chunks),
            false => binary::read(chunks, file.rules().dialect),
        }?;
        mesh.flaws.is_old = is_old;
        Ok(mesh)
    })?
}
