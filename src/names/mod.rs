//! The graph of names: every definition, every use of a name, and every file whose names could not
//! be read.
//!
//! `graph` records the names that definitions, meshes, skeletons, scenes and shaders use, and what
//! each refers to. `index` finds the exact word in the source for each of them, and `search` looks
//! for names in all the other files. Dependencies and unused files are queries on these three.

mod dependencies;
mod file_names;
mod gaps;
mod graph;
mod index;
mod lines;
mod meshes;
mod occurrence;
mod prefilter;
#[cfg(feature = "export")]
mod relevance;
mod roots;
mod scripts;
mod search;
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
