//! Reads meshes and skeletons, either in full or only for the names in them.

mod binary;
mod bones;
mod chunks;
mod contents;
mod coordinates;
mod data;
mod deformations;
mod elements;
mod geometry;
mod packed;
mod renaming;
mod skeleton;
mod weights;
#[cfg(feature = "mesh-xml")]
mod xml;
#[cfg(feature = "mesh-xml")]
mod xml_geometry;
#[cfg(feature = "mesh-xml")]
mod xml_skeleton;

pub(crate) use contents::{Flaws, Mesh, MeshFault, Named};
pub use data::{
    Animation, Bone, BoneTrack, BoneWeight, Geometry, Pose, PoseVertex, Skeleton, Submesh,
    Topology, Transform, VertexKeyframe, VertexTrack, Vertices,
};
pub(crate) use renaming::rename;
pub(crate) use skeleton::{linked_skeletons, read_skeleton};

use crate::compiler::loader::File;
use chunks::{Chunks, Format, Wanted};

/// Returns whether `path` names a mesh in a format that this build can read.
pub(crate) fn is_mesh(path: &str) -> bool {
    has_ending(path, ".mesh") || (cfg!(feature = "mesh-xml") && has_ending(path, ".mesh.xml"))
}

/// Returns whether `path` names an XML source file, which must be converted before OGRE can load
/// it.
pub(crate) fn is_xml(path: &str) -> bool {
    has_ending(path, ".xml")
}

/// Returns the path of a mesh or a scene without its extensions.
#[cfg(feature = "export")]
pub(crate) fn stem_of(path: &str) -> &str {
    let ending = [".mesh.xml", ".mesh", ".scene"].into_iter().find(|end| has_ending(path, end));
    &path[..path.len() - ending.map_or(0, str::len)]
}

pub(super) fn has_ending(path: &str, ending: &str) -> bool {
    let start = path.len().saturating_sub(ending.len());
    path.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
}

/// Reads the names in a mesh, and skips its geometry.
pub(crate) fn read(file: File<'_>) -> Result<Mesh, MeshFault> {
    #[cfg(feature = "mesh-xml")]
    if is_xml(&file.entry.path) {
        return file.stream(|stream| xml::read(stream, file.rules().encoding))?;
    }
    read_binary(file, Wanted::Names)
}

pub(crate) fn read_geometry(file: File<'_>) -> Result<Geometry, MeshFault> {
    #[cfg(feature = "mesh-xml")]
    if is_xml(&file.entry.path) {
        return file.stream(|stream| xml_geometry::read(stream, file.rules()))??.into_geometry();
    }
    read_binary(file, Wanted::Everything)?.into_geometry()
}

fn read_binary(file: File<'_>, wanted: Wanted) -> Result<Mesh, MeshFault> {
    file.stream(|stream| {
        let mut chunks = Chunks::open(stream, file.rules(), wanted)?;
        chunks.expect(binary::MESH, "the main mesh chunk")?;
        let is_old = chunks.format < Format::Of1_100;
        let mut mesh = match chunks.format >= Format::Of2_1 {
            true => packed::read(chunks),
            false => binary::read(chunks),
        }?;
        mesh.flaws.is_old = is_old;
        Ok(mesh)
    })?
}
