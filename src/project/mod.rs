//! A project: its settings, its files, and the selection of files that a caller has asked about.
//!
//! The command line, the language server, Python and a `build.rs` all open a project as follows.
//! This needs the feature `project`.
//!
//! ```
//! # #[cfg(feature = "project")] {
//! use ogre_script::project::{Config, Project, Settings};
//!
//! let paths = ["examples/harbour/harbour.material".into()];
//! let mut settings = Settings::for_paths(&paths, &Config::Nearest)?;
//! settings.set("deny", ["warnings"])?;
//! assert!(!Project::open(settings)?.check()?.has_errors());
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "project")]
mod baseline;
#[cfg(feature = "project")]
mod disk;
#[cfg(feature = "project")]
mod error;
#[cfg(feature = "project")]
mod fingerprint;
#[cfg(feature = "save")]
pub(crate) mod in_use;
#[cfg(feature = "save")]
pub(crate) mod journal;
#[cfg(feature = "save")]
mod lock;
#[cfg(feature = "project")]
mod opening;
mod roles;
mod selection;
#[cfg(feature = "project")]
mod settings;

#[cfg(feature = "project")]
pub(crate) use baseline::{Baseline, Hidden};
#[cfg(feature = "sdf")]
pub(crate) use opening::MODEL_MANIFEST;
pub(crate) use roles::{Role, list_beside, neighbours};
#[cfg(feature = "project")]
pub use {
    error::ProjectError,
    settings::{Config, Settings, nearest_file, schema},
};

use crate::Compiler;
use crate::compiler::loader::Catalogue;
use selection::Selection;

pub(crate) const FILE_NAME: &str = "ogre-script.toml";

/// A set of files and their settings, which every tool works on. The folders are listed once, when
/// the project is opened.
///
/// The selection decides which files are reported on, printed or changed. All the files are still
/// compiled, and every change is verified against all of them.
#[derive(Debug)]
pub struct Project {
    #[cfg(feature = "project")]
    pub(crate) settings: Settings,
    /// The real folders of the projects that are nested in this one. They are found on first use.
    #[cfg(feature = "project")]
    inner_projects: std::sync::OnceLock<std::collections::BTreeSet<std::path::PathBuf>>,
    pub(crate) files: Catalogue,
    /// The selected files, or `None` if every file is selected.
    selection: Option<Selection>,
    /// A compiler whose options come from the settings, and which always uses `files`.
    pub(crate) compiler: Compiler,
}

impl Project {
    /// Creates a project from a compiler's files and options.
    pub(crate) fn of(compiler: &Compiler) -> Self {
        let files = compiler.files();
        Self {
            #[cfg(feature = "project")]
            settings: Settings { dialect: Some(compiler.dialect()), ..Settings::default() },
            #[cfg(feature = "project")]
            inner_projects: Default::default(),
            selection: None,
            compiler: compiler.with_files(files.clone()),
            files,
        }
    }

    /// Returns the folder of the project file, if there is one.
    pub(crate) fn root(&self) -> Option<std::path::PathBuf> {
        #[cfg(feature = "project")]
        return self.settings.root();
        #[cfg(not(feature = "project"))]
        None
    }

    /// Returns a compiler with the project's options and files. It ignores the selection.
    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }
}
