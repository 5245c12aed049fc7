//! The graph of names: every definition, every use, and every gap.
//!
//! `graph` has the uses in definitions, meshes, skeletons, scenes and shaders, and what each
//! leads to. `index` has the exact words that spell them, and `search` finds names in all other
//! files. Dependencies and unused files are queries on these.

mod dependencies;
mod file_names;
mod gaps;
mod graph;
mod index;
mod lines;
mod meshes;
mod occurrence;
#[cfg(feature = "export")]
mod relevance;
mod roots;
mod scripts;
mod search;
mod sieve;
mod spellings;
mod unused;
mod walk;

pub use dependencies::{Dependencies, Dependency};
pub(crate) use graph::{Node, Target, Use};
pub(crate) use index::Index;
pub use meshes::{Mesh, MeshError};
pub(crate) use occurrence::{Kind, Occurrence, Place, Role, kind_of};
#[cfg(feature = "export")]
pub(crate) use relevance::Taken;
pub use roots::UnknownRoot;
pub(crate) use search::{Context, Mention, Scope};
pub use unused::{Unused, UnusedSearch};
pub use walk::Extent;
#[cfg(feature = "pack")]
pub(crate) use {graph::Names, walk::Walk};
