//! The errors that `pack` can return.

use std::path::PathBuf;

use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, Summary};
use crate::edit::save::SaveError;
use crate::names::UnknownRoot;

/// Why a [`Package`](super::Package) could not be made or saved. Nothing has been written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// No root was named.
    #[error("name a mesh, a scene or a definition to pack")]
    NoRoots,
    /// Nothing has the name of a root.
    #[error(transparent)]
    UnknownRoot(#[from] UnknownRoot),
    /// The root of this name comes from an included loader.
    #[error("{} is supplied by the option `include`, which a package leaves out", Quoted(.0))]
    IncludedRoot(String),
    /// The package would have these diagnostics, of which some are errors. Their places are in the
    /// project's files.
    #[error("the package would have {}", Summary::of(.0))]
    Faulty(Vec<Diagnostic>),
    /// The folder has a file that the package lacks, or has with other bytes.
    #[error("cannot write {}: it has files that differ from the package; remove it, or name a new \
             folder", .0.display())]
    Occupied(PathBuf),
    /// A file could not be written.
    #[error(transparent)]
    Save(#[from] SaveError),
}
