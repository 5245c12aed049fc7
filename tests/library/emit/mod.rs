//! Scripts, glTF and MTL.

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
mod material_json;
#[cfg(feature = "export")]
mod mtl;
mod writing;
