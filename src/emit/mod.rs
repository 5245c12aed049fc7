//! Writers of results: scripts, JSON, glTF, MTL and depfiles.

pub(crate) mod depfile;
#[cfg(any(feature = "export", feature = "sdf"))]
pub(crate) mod export;
#[cfg(feature = "json")]
pub mod json;
#[cfg(feature = "sdf")]
pub(crate) mod sdf_report;
pub mod write;
