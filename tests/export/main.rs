//! Materials as glTF, MTL and SDF.

#![cfg(any(feature = "export", feature = "sdf"))]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "export")]
mod datablocks;
#[cfg(feature = "export")]
mod embedding;
#[cfg(feature = "export")]
mod gltf;
#[cfg(feature = "export")]
mod images;
#[cfg(feature = "export")]
mod into;
#[cfg(feature = "export")]
mod mtl;
mod project;
#[cfg(feature = "sdf")]
mod sdf;
