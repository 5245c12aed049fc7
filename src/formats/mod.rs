//! Readers of the files beside the scripts: meshes, scenes, shaders and images.
//!
//! Each takes only the names and facts that a check needs. Compiling calls none of them.

pub(crate) mod image;
mod image_variants;
pub(crate) mod mesh;
pub(crate) mod scene;
pub(crate) mod shader;
mod stand_in;
#[cfg(feature = "mesh-xml")]
mod xml;

pub(crate) use stand_in::StandIn;
