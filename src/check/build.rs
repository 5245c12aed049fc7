//! Compiles scripts from a Cargo build script.

use std::fmt;
use std::path::Path;

use crate::base::diagnostic::{Style, Summary, printable};
use crate::base::sorting::sorted_unique;
use crate::compiler::loader::{self, OpenError};
use crate::{Compilation, CompilerBuilder};

/// The error returned by [`build`].
///
/// Its `Debug` output is the same as its message, because `Debug` is what gets printed when `main`
/// returns an error.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The path cannot be read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The scripts have errors, which have been printed.
    #[error("the OGRE scripts have {0}")]
    Scripts(Summary),
    /// The project cannot be opened.
    #[cfg(feature = "project")]
    #[error(transparent)]
    Project(#[from] crate::project::ProjectError),
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Compiles a folder, a zip or a `resources.cfg` from a `build.rs`.
///
/// Prints `cargo::rerun-if-changed` for the files that were read, and prints each diagnostic as a
/// Cargo warning. With the feature `project`, the path is compiled as part of its project, as it is
/// on the command line.
///
/// ```no_run
/// fn main() -> Result<(), ogre_script::pipeline::BuildError> {
///     ogre_script::pipeline::build("assets")?;
///     Ok(())
/// }
/// ```
///
/// # Errors
///
/// Returns an error if the path cannot be read or a script has an error. Returning the error from
/// `main` fails the build.
pub fn build(path: impl AsRef<Path>) -> Result<Compilation, BuildError> {
    #[cfg(feature = "project")]
    {
        use crate::project::{Config, Project, Settings};
        let settings = Settings::for_paths(&[path.as_ref().to_owned()], &Config::Nearest)?;
        rerun_if_changed(path.as_ref());
        let compiled = Project::open(settings)?.compile();
        tell_cargo(&compiled, Some(path.as_ref())).map_err(BuildError::Scripts)?;
        Ok(compiled)
    }
    #[cfg(not(feature = "project"))]
    crate::Compiler::builder().build_for_cargo(path)
}

impl CompilerBuilder {
    /// Like [`build`], but uses this builder's options instead of a project file.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`build`].
    pub fn build_for_cargo(self, path: impl AsRef<Path>) -> Result<Compilation, BuildError> {
        let path = path.as_ref();
        // Cargo watches everything in a folder, so it notices new files too.
        rerun_if_changed(path);
        let compiled = self.loader(loader::open(path)?).build().compile();
        tell_cargo(&compiled, Some(path)).map_err(BuildError::Scripts)?;
        Ok(compiled)
    }
}

/// Prints the Cargo instructions for a compilation: `rerun-if-changed` for each input outside the
/// folder `watched`, and a warning for each diagnostic.
pub(crate) fn tell_cargo(compiled: &Compilation, watched: Option<&Path>) -> Result<(), Summary> {
    let inputs =
        sorted_unique([compiled.script_paths(), compiled.catalogue.watched_paths()].concat());
    for input in
        inputs.iter().filter(|input| watched.is_none_or(|folder| !input.starts_with(folder)))
    {
        rerun_if_changed(input);
    }
    for diagnostic in compiled.diagnostics() {
        println!("cargo::warning={}", diagnostic.render(Style::Short));
    }
    if compiled.has_errors() { Err(Summary::of(compiled.diagnostics())) } else { Ok(()) }
}

/// Tells Cargo to watch `path`. Control characters are replaced, so that a line break in a file
/// name cannot start another instruction.
fn rerun_if_changed(path: &Path) {
    println!("cargo::rerun-if-changed={}", printable(&path.to_string_lossy()));
}
