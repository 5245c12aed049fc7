//! What a caller has said about a conversion.

use std::path::PathBuf;

use crate::base::diagnostic::Levels;
use crate::compiler::loader::Catalogue;
use crate::{Dialect, Encoding};

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub(super) dialect: Dialect,
    pub(super) encoding: Encoding,
    pub(super) levels: Levels,
    /// The files of the project, if a whole one is converted.
    pub(super) files: Option<Catalogue>,
    /// How many threads redraw images. The default is all.
    pub(super) jobs: Option<usize>,
    pub(super) model_paths: Vec<PathBuf>,
    pub(super) resource_paths: Vec<PathBuf>,
}
