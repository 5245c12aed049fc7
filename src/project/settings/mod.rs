//! All that a project file and the flags can say.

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

/// What to compile, and how. The default has no paths, and the options of a default
/// [`Compiler`].
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The project file, if they were read from one.
    pub(crate) file: Option<PathBuf>,
    /// Whether the nearest project file holds for each path, as opposed to one that was named.
    pub(crate) is_nearest: bool,
    pub(crate) paths: Vec<PathBuf>,
    /// The paths that the caller has asked about. Without any, that is the whole project.
    pub(crate) selected: Vec<PathBuf>,
    pub(crate) includes: Vec<PathBuf>,
    /// Folders that are not loaded, but whose files can name what is.
    pub(crate) surroundings: Vec<PathBuf>,
    pub(crate) groups: Vec<String>,
    pub(crate) exclude: Globs,
    /// `None` leaves it to what the files show.
    pub(crate) dialect: Option<Dialect>,
    pub(crate) encoding: Encoding,
    pub(crate) limits: Limits,
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) classes: Vec<String>,
    pub(crate) jobs: Option<usize>,
    pub(crate) platform: Platform,
    pub(crate) levels: Levels,
    /// Without any, every code is.
    pub(crate) fixable: Vec<String>,
    pub(crate) allow_missing: Vec<String>,
    /// A code that is hidden, and in which files.
    pub(crate) per_file_allow: BTreeMap<String, Globs>,
    pub(crate) baseline: Option<PathBuf>,
    /// Without any, `check` reports on everything.
    pub(crate) of: Vec<String>,
    pub(crate) keep: Vec<String>,
    /// What the caller should be told about how the project was opened.
    pub(crate) notes: Vec<String>,
}

impl Settings {
    /// The folder that the paths and the globs of the project file start from.
    pub(crate) fn folder(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// The project file's folder, as a path that can be opened.
    pub(crate) fn root(&self) -> Option<PathBuf> {
        let folder = self.file.as_deref()?.parent()?;
        Some(if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() })
    }

    /// What is loaded. If a project file names no `paths`, that is its folder.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { Vec::from_iter(self.root()) } else { self.paths.clone() }
    }

    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        !self.exclude.is_empty()
            && self.exclude.matches(&relative_to(self.folder(), path), is_folder)
    }

    pub(super) fn allows_in_file(&self, fault: &Diagnostic) -> bool {
        let mut rules = self.per_file_allow.iter().filter(|(code, _)| fault.answers_to(code));
        rules.any(|(_, globs)| {
            let mut paths = fault.span_and_cause().filter_map(|span| span.source().path());
            paths.any(|path| globs.matches(&relative_to(self.folder(), path), false))
        })
    }

    /// A builder with the options, and no files.
    pub(crate) fn options(&self) -> CompilerBuilder {
        let builder = Compiler::builder().dialect(self.dialect.unwrap_or_default());
        let mut builder =
            builder.encoding(self.encoding).limits(self.limits).levels(self.levels.clone());
        builder = self.variables.iter().fold(builder, |it, (name, value)| it.variable(name, value));
        builder = self.allow_missing.iter().fold(builder, |it, pattern| it.allow_missing(pattern));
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
