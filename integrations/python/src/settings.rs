//! The arguments of one call from Python. The library's table of keys validates them.

use std::ffi::OsString;
use std::path::PathBuf;

use ogre_script::project::{self, Config, Project, ProjectError};
use pyo3::prelude::*;

use crate::errors;

#[pyclass(frozen, module = "ogre_script._native")]
pub struct Settings {
    paths: Vec<PathBuf>,
    config: Config,
    options: Vec<(String, Vec<OsString>)>,
}

#[pymethods]
impl Settings {
    /// Creates the settings. Each option has its key from the project file, and its values in the
    /// form that flags take.
    #[new]
    fn new(
        paths: Vec<PathBuf>,
        config: Option<PathBuf>,
        no_config: bool,
        options: Vec<(String, Vec<OsString>)>,
    ) -> Self {
        let otherwise = if no_config { Config::None } else { Config::Nearest };
        Self { paths, config: config.map_or(otherwise, Config::File), options }
    }
}

impl Settings {
    fn apply(&self, mut settings: project::Settings) -> Result<project::Settings, ProjectError> {
        self.options.iter().try_for_each(|(key, values)| settings.set(key, values))?;
        Ok(settings)
    }

    /// Returns the settings of the single project that contains the paths.
    pub fn read(&self) -> PyResult<project::Settings> {
        let found = project::Settings::for_paths(&self.paths, &self.config);
        found.and_then(|settings| self.apply(settings)).map_err(errors::of_project)
    }

    pub fn open(&self) -> PyResult<Project> {
        Project::open(self.read()?).map_err(errors::of_project)
    }

    /// Opens each project that contains any of the paths.
    pub fn open_each(&self) -> Result<Vec<Project>, ProjectError> {
        let all = project::Settings::for_each_project(&self.paths, &self.config)?;
        all.into_iter().map(|settings| Project::open(self.apply(settings)?)).collect()
    }
}
