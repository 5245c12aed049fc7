//! Converts the library's errors to Python exceptions, and its diagnostics to data.

use std::fmt::Display;
use std::io;
use std::path::Path;

use ogre_script::Diagnostic;
use ogre_script::cli::bindings::to_json;
use ogre_script::export::ModelError;
use ogre_script::pipeline::{PackError, UnknownRoot};
use ogre_script::project::ProjectError;
use ogre_script::save::SaveError;
use pyo3::PyErr;
use pyo3::exceptions::{PyKeyError, PyOSError, PyValueError};

/// A diagnostic as JSON and as text.
pub type Described = (String, String);

pub fn describe(diagnostics: &[Diagnostic]) -> Vec<Described> {
    diagnostics.iter().map(|diagnostic| (to_json(diagnostic), diagnostic.to_string())).collect()
}

/// Returns the subclass of `OSError` that matches `kind`, such as `FileNotFoundError`.
pub fn os_error(kind: io::ErrorKind, message: impl Display) -> PyErr {
    io::Error::new(kind, message.to_string()).into()
}

pub fn unreadable(path: &Path, cause: &io::Error) -> PyErr {
    os_error(cause.kind(), format_args!("cannot read {}: {cause}", path.display()))
}

pub fn of_project(error: ProjectError) -> PyErr {
    match error {
        ProjectError::Open(error) => os_error(error.kind(), error),
        error @ ProjectError::Interrupted { .. } => PyOSError::new_err(error.to_string()),
        error => PyValueError::new_err(error.to_string()),
    }
}

pub fn of_model(error: &ModelError) -> PyErr {
    match error.path().metadata() {
        Ok(_) => PyValueError::new_err(error.to_string()),
        Err(cause) => os_error(cause.kind(), error),
    }
}

pub fn of_root(error: &UnknownRoot) -> PyErr {
    PyKeyError::new_err(error.name().to_owned())
}

pub fn of_packing(error: PackError) -> PyErr {
    match error {
        PackError::UnknownRoot(unknown) => of_root(&unknown),
        PackError::Save(error) => of_saving(error),
        error @ PackError::Occupied(_) => os_error(io::ErrorKind::AlreadyExists, error),
        error => PyValueError::new_err(error.to_string()),
    }
}

pub fn of_saving(error: SaveError) -> PyErr {
    PyOSError::new_err(error.to_string())
}
