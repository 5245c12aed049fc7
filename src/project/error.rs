//! Why a project cannot be used.

use std::fmt;

use crate::Diagnostic;
use crate::base::diagnostic::{Style, Summary};
use crate::compiler::loader::OpenError;

/// Why [`Settings`](super::Settings) cannot be read or used. Its `Debug` is its message, which is
/// what `main` prints.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ProjectError {
    /// The project file, the baseline or a path cannot be read.
    #[error(transparent)]
    Open(#[from] OpenError),
    /// The project file has a mistake at this place.
    #[error("{}", .0.render(Style::Short))]
    File(Diagnostic),
    /// A change that was interrupted can be neither finished nor undone.
    #[error("cannot recover {}: {cause}", path.display())]
    Interrupted {
        /// The file that stands in the way.
        path: std::path::PathBuf,
        /// Why it does.
        #[source]
        cause: std::io::Error,
    },
    /// An option has a wrong name or value.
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
