//! The options of one call.

use std::ffi::OsString;
use std::path::PathBuf;

use ogre_script::{Compiler, project};
use pyo3::prelude::*;

use crate::errors;

#[pyclass(frozen, module = "ogre_script._native")]
pub struct Settings(pub project::Settings);

#[pymethods]
impl Settings {
    /// Each option is a key of the project file with its values, as flags would give them.
    #[new]
    fn new(config: Option<PathBuf>, options: Vec<(String, Vec<OsString>)>) -> PyResult<Self> {
        let read = config.map(project::Settings::read).transpose();
        let mut settings = read.map_err(errors::of_project)?.unwrap_or_default();
        for (key, values) in options {
            settings.set(&key, values).map_err(errors::of_project)?;
        }
        Ok(Self(settings))
    }
}

impl Settings {
    pub fn compiler(&self) -> PyResult<Compiler> {
        Ok(self.0.builder().map_err(errors::of_project)?.build())
    }
}
