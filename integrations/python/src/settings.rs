//! The arguments of one call. The library's table of keys judges them.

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
    /// Each option has the key that a project file has for it, and its values as flags give them.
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

    /// Those of the one project that the paths are in.
    pub fn read(&self) -> PyResult<project::Settings> {
        let found = project::Settings::for_paths(&self.paths, &self.config);
        found.and_then(|settings| self.apply(settings)).map_err(errors::of_project)
    }

    pub fn open(&self) -> PyResult<Project> {
        Project::open(self.read()?).map_err(errors::of_project)
    }

    /// Each project that some of the paths are in.
    pub fn open_each(&self) -> Result<Vec<Project>, ProjectError> {
        let all = project::Settings::for_each_project(&self.paths, &self.config)?;
        all.into_iter().map(|settings| Project::open(self.apply(settings)?)).collect()
    }
}
