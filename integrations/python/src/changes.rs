//! Planned changes to a project's files, which are not written until they are applied.

use std::path::{Path, PathBuf};

use ogre_script::cli::bindings;
use ogre_script::mend::{Fixes, Revision};
use ogre_script::project::Project;
use ogre_script::save;
use pyo3::prelude::*;

use crate::errors::{self, Described};
use crate::settings::Settings;

#[pyclass(frozen, module = "ogre_script._native")]
pub struct Changes(Revision);

/// A file's path, its old bytes unless the file is new, and its new bytes.
type FileChange<'a> = (&'a Path, Option<&'a [u8]>, &'a [u8]);

#[pyfunction]
pub fn fix(py: Python<'_>, settings: &Settings, unsafe_fixes: bool) -> PyResult<Changes> {
    let fixes = if unsafe_fixes { Fixes::SafeAndUnsafe } else { Fixes::Safe };
    py.detach(|| Ok(Changes(settings.open()?.fix(fixes))))
}

#[pyfunction]
pub fn upgrade(py: Python<'_>, settings: &Settings) -> PyResult<Changes> {
    py.detach(|| Ok(Changes(settings.open()?.upgrade())))
}

#[pyfunction]
pub fn format(py: Python<'_>, settings: &Settings) -> PyResult<Changes> {
    py.detach(|| {
        let mut plan = Revision::default();
        for project in settings.open_each().map_err(errors::of_project)? {
            plan.append(project.format().map_err(errors::of_project)?);
        }
        Ok(Changes(plan))
    })
}

#[pyfunction]
pub fn convert_sdf(
    py: Python<'_>,
    settings: &Settings,
    model_paths: Vec<PathBuf>,
    resource_paths: Vec<PathBuf>,
) -> PyResult<Changes> {
    py.detach(|| {
        for path in model_paths.iter().chain(&resource_paths) {
            path.metadata().map_err(|cause| errors::unreadable(path, &cause))?;
        }
        let settings = settings.read()?;
        let converter = bindings::sdf_converter(&settings, &model_paths, &resource_paths);
        let project = Project::open(settings).map_err(errors::of_project)?;
        let (plan, report) =
            converter.map_err(errors::of_project)?.convert_project(&project, |_, _| {});
        report
            .failures()
            .first()
            .map_or(Ok(Changes(plan)), |failure| Err(errors::of_model(failure)))
    })
}

#[pymethods]
impl Changes {
    fn files(&self) -> Vec<FileChange<'_>> {
        let files = self.0.files().iter();
        files.filter_map(|file| Some((file.path()?, file.before(), file.after()))).collect()
    }

    fn diagnostics(&self) -> Vec<Described> {
        errors::describe(self.0.diagnostics())
    }

    fn summary(&self) -> Vec<String> {
        self.0.summary().to_vec()
    }

    fn diff(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut text = Vec::new();
        py.detach(|| self.0.write_diff(&mut text))?;
        Ok(text)
    }

    fn apply(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| {
            let mut changes = save::Changes::default();
            changes.revise(&self.0);
            changes.commit().map_err(errors::of_saving)
        })
    }
}
