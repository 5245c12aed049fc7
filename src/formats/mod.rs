//! Readers for the files that accompany scripts: meshes, scenes, shaders and images.
//!
//! Each reader extracts only the names and facts that checks need, unless it is asked for a whole
//! model. Compiling uses none of them.

pub(crate) mod image;
mod image_variants;
pub(crate) mod mesh;
mod placeholder;
pub(crate) mod scene;
pub(crate) mod shader;
#[cfg(feature = "mesh-xml")]
mod xml;

pub(crate) use placeholder::Placeholder;
