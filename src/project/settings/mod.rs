//! The settings that a project file and the command-line flags can give.

mod file;
mod finding;
mod globs;
mod keys;
mod schema;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::FILE_NAME;
pub use finding::{Config, nearest_file};
#[doc(hidden)]
pub use schema::schema;

use crate::base::diagnostic::Levels;
use crate::base::paths::relative_to;
use crate::base::platform::Platform;
use crate::{Compiler, CompilerBuilder, Diagnostic, Dialect, Encoding, Limits};
use globs::Globs;

/// The settings of a project: what to compile, and how. The default has no paths, and the same
/// options as a default [`Compiler`].
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The project file that the settings were read from, if any.
    pub(crate) file: Option<PathBuf>,
    /// Whether each path uses its nearest project file, as opposed to one that the caller named.
    pub(crate) is_nearest: bool,
    pub(crate) paths: Vec<PathBuf>,
    /// The paths that the caller has asked about. If it is empty, the whole project is selected.
    pub(crate) selected: Vec<PathBuf>,
    pub(crate) includes: Vec<PathBuf>,
    /// Folders that are not loaded, but whose files may name the project's files and definitions.
    pub(crate) surroundings: Vec<PathBuf>,
    pub(crate) groups: Vec<String>,
    pub(crate) exclude: Globs,
    /// The dialect, or `None` to infer it from the files.
    pub(crate) dialect: Option<Dialect>,
    pub(crate) encoding: Encoding,
    pub(crate) limits: Limits,
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) classes: Vec<String>,
    pub(crate) jobs: Option<usize>,
    pub(crate) platform: Platform,
    pub(crate) levels: Levels,
    /// The codes that may be fixed. If it is empty, every code may be.
    pub(crate) fixable: Vec<String>,
    pub(crate) allow_missing: Vec<String>,
    /// For each code, the files in which it is hidden.
    pub(crate) per_file_allow: BTreeMap<String, AllowedFiles>,
    pub(crate) baseline: Option<PathBuf>,
    /// The names that `check` reports on. If it is empty, `check` reports on everything.
    pub(crate) of: Vec<String>,
    pub(crate) keep: Vec<String>,
    /// Notes for the user about how the project was opened.
    pub(crate) notes: Vec<String>,
}

/// The files in which `per-file-allow` hides one code. A table has no order, so the globs that
/// start with `!` are kept apart, and always win.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllowedFiles {
    allowed: Globs,
    exceptions: Globs,
}

impl AllowedFiles {
    fn contains(&self, relative: &Path) -> bool {
        self.allowed.matches(relative, false) && !self.exceptions.matches(relative, false)
    }
}

impl Settings {
    /// Returns the folder that the project file's paths and globs are relative to.
    pub(crate) fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Returns the project file's folder, as a path that can be opened.
    pub(crate) fn root(&self) -> Option<PathBuf> {
        let folder = self.file.as_deref()?.parent()?;
        Some(if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() })
    }

    /// Returns the paths that the project loads. If the project file has no `paths`, this is its
    /// folder.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { Vec::from_iter(self.root()) } else { self.paths.clone() }
    }

    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        !self.exclude.is_empty()
            && self.exclude.matches(&relative_to(self.folder(), path), is_folder)
    }

    pub(super) fn allows_in_file(&self, fault: &Diagnostic) -> bool {
        let mut rules = self.per_file_allow.iter().filter(|(code, _)| fault.matches_code(code));
        rules.any(|(_, files)| {
            let mut paths = fault.span_and_cause().filter_map(|span| span.source().path());
            paths.any(|path| files.contains(&relative_to(self.folder(), path)))
        })
    }

    /// Returns a compiler builder that has these options but no files.
    pub(crate) fn options(&self) -> CompilerBuilder {
        let builder = Compiler::builder().dialect(self.dialect.unwrap_or_default());
        let mut builder =
            builder.encoding(self.encoding).limits(self.limits).levels(self.levels.clone());
        builder = self
            .variables
            .iter()
            .fold(builder, |builder, (name, value)| builder.variable(name, value));
        builder = self
            .allow_missing
            .iter()
            .fold(builder, |builder, pattern| builder.allow_missing(pattern));
        builder = self.classes.iter().fold(builder, CompilerBuilder::class);
        let systems = self.platform.render_systems.iter().copied();
        builder = systems.fold(builder, CompilerBuilder::render_system);
        #[cfg(feature = "parallel")]
        if let Some(jobs) = self.jobs {
            builder = builder.jobs(jobs);
        }
        self.platform.plugins.iter().copied().fold(builder, CompilerBuilder::plugin)
    }
}
