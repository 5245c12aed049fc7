//! The error type for projects and their settings.

use std::fmt;

use crate::Diagnostic;
use crate::base::diagnostic::{Style, Summary};
use crate::compiler::loader::OpenError;

/// The error returned when [`Settings`](super::Settings) cannot be read or used.
///
/// Its `Debug` output is the same as its message, because `Debug` is what gets printed when `main`
/// returns an error.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ProjectError {
    /// The project file, the baseline or a path cannot be read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The project file has a mistake, which the diagnostic points to.
    #[error("{}", .0.render(Style::Short))]
    File(Diagnostic),
    /// An interrupted change can be neither finished nor undone.
    #[error("cannot recover {}: {cause}", path.display())]
    Interrupted {
        /// The file that could not be recovered.
        path: std::path::PathBuf,
        /// The underlying error.
        #[source]
        cause: std::io::Error,
    },
    /// An option has an unknown name or an invalid value.
    #[error("{0}")]
    Option(String),
    /// The scripts have errors, which have been printed for Cargo.
    #[error("the OGRE scripts have {0}")]
    Scripts(Summary),
}

impl fmt::Debug for ProjectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
