//! Readers of the files beside the scripts: meshes, shaders and the headers of images.
//!
//! Each takes only the names and facts that a check needs. Compiling calls none of them.

pub(crate) mod image;
pub(crate) mod mesh;
pub(crate) mod shader;
mod stand_in;

pub(crate) use stand_in::StandIn;
