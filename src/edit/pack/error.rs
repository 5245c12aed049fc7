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
    /// No mesh, scene or definition has the name that was given as a root.
    #[error(transparent)]
    UnknownRoot(#[from] UnknownRoot),
    /// The root of this name comes from an included loader.
    #[error("{} comes from the option `include`, whose files are never packed", Quoted(.0))]
    IncludedRoot(String),
    /// The package would have these diagnostics, and at least one is an error. Their spans point
    /// into the project's files.
    #[error("the package would have {}", Summary::of(.0))]
    Faulty(Vec<Diagnostic>),
    /// The output is a folder that holds anything but copies of the package's files, or a zip that
    /// is not an unchanged package.
    #[error("cannot write {}: it holds files that would be lost or left over; remove it, or \
             name a new output", .0.display())]
    Occupied(PathBuf),
    /// A file could not be written.
    #[error(transparent)]
    Save(#[from] SaveError),
}
