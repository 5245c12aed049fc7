//! The options of a conversion.

use std::path::PathBuf;

use crate::base::diagnostic::Levels;
use crate::compiler::loader::Catalogue;
use crate::{Dialect, Encoding};

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub(super) dialect: Dialect,
    pub(super) encoding: Encoding,
    pub(super) levels: Levels,
    /// The project's files, if a whole project is being converted.
    pub(super) files: Option<Catalogue>,
    /// The number of threads that redraw images. The default is one per core.
    pub(super) jobs: Option<usize>,
    pub(super) model_paths: Vec<PathBuf>,
    pub(super) resource_paths: Vec<PathBuf>,
}
