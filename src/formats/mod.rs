//! Readers of the files beside the scripts: meshes, shaders, JSON materials and images.
//!
//! Each takes only the names and facts that a check needs. Compiling calls none of them.

pub(crate) mod image;
mod json_materials;
#[cfg(feature = "json")]
mod json_reader;
pub(crate) mod mesh;
pub(crate) mod shader;
mod stand_in;

pub(crate) use json_materials::{JsonDatablock, JsonMaterials};
pub(crate) use stand_in::StandIn;
