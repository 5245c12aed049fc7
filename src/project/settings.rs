//! All that a project file and the flags can say.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::globs::Pattern;
use crate::base::diagnostic::Levels;
use crate::base::platform::Platform;
use crate::{Dialect, Encoding, Limits};

/// What to compile, and how. The default has no paths, and the options of a default
/// [`Compiler`](crate::Compiler).
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The project file, if they were read from one.
    pub(crate) file: Option<PathBuf>,
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) groups: Vec<String>,
    pub(super) exclude: Vec<Pattern>,
    pub(crate) dialect: Dialect,
    pub(crate) encoding: Encoding,
    pub(crate) limits: Limits,
    pub(super) variables: BTreeMap<String, String>,
    pub(super) classes: Vec<String>,
    pub(crate) jobs: Option<usize>,
    pub(super) platform: Platform,
    pub(crate) levels: Levels,
    pub(super) allow_missing: Vec<String>,
    /// A code that is hidden, and in which files.
    pub(super) per_file_allow: Vec<(Pattern, String)>,
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) keep: Vec<String>,
}

impl Settings {
    /// The folder that the paths and the globs of the project file start from.
    pub(crate) fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}
