//! New bytes for a project's files, which are written only when they are applied.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};

use ogre_script::cli::bindings;
use ogre_script::export::Export;
use ogre_script::mend::{Fixes, Revision};
use ogre_script::{Diagnostic, save};
use pyo3::prelude::*;

use crate::errors::{self, Described};
use crate::settings::Settings;

#[pyclass(frozen, module = "ogre_script._native")]
#[derive(Default)]
pub struct Changes {
    scripts: Vec<Rewrite>,
    models: Vec<(PathBuf, Export)>,
    diagnostics: Vec<Diagnostic>,
}

struct Rewrite {
    path: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
}

/// A path, its old bytes unless the file is new, and its new bytes.
type FileChange<'a> = (&'a Path, Option<&'a [u8]>, &'a [u8]);

#[pyfunction]
pub fn fix(py: Python<'_>, settings: &Settings, unsafe_fixes: bool) -> PyResult<Changes> {
    let fixes = if unsafe_fixes { Fixes::SafeAndUnsafe } else { Fixes::Safe };
    py.detach(|| Ok(settings.compiler()?.fix(fixes).into()))
}

#[pyfunction]
pub fn upgrade(py: Python<'_>, settings: &Settings) -> PyResult<Changes> {
    py.detach(|| Ok(settings.compiler()?.upgrade().into()))
}

#[pyfunction]
pub fn format(py: Python<'_>, settings: &Settings, has_named: bool) -> PyResult<Changes> {
    py.detach(|| {
        let compiler =
            bindings::open_for_formatting(&settings.0, has_named).map_err(errors::of_project)?;
        let files = compiler.files();
        let mut changes = Changes { diagnostics: files.diagnostics().into(), ..Changes::default() };
        for file in files.scripts().filter(|&file| bindings::archive_of(file).is_none()) {
            let Some(path) = file.path() else { continue };
            let before = file.read().map_err(|cause| errors::unreadable(&path, &cause))?.to_vec();
            match compiler.format(&path.to_string_lossy(), &before) {
                Ok(after) if after == before => {}
                Ok(after) => changes.scripts.push(Rewrite { path, before, after }),
                Err(refusal) => changes.diagnostics.extend_from_slice(refusal.diagnostics()),
            }
        }
        Ok(changes)
    })
}

#[pyfunction]
pub fn convert_sdf(
    py: Python<'_>,
    settings: &Settings,
    paths: Vec<PathBuf>,
    model_paths: Vec<PathBuf>,
    resource_paths: Vec<PathBuf>,
) -> PyResult<Changes> {
    py.detach(|| {
        for path in paths.iter().chain(&model_paths).chain(&resource_paths) {
            path.metadata().map_err(|cause| errors::unreadable(path, &cause))?;
        }
        let converter = bindings::sdf_converter(&settings.0, &model_paths, &resource_paths);
        let mut models = Vec::new();
        let keep = |path: &Path, converted: &Export| {
            models.push((path.to_owned(), converted.clone()));
            Ok::<(), Infallible>(())
        };
        let report = converter.map_err(errors::of_project)?.convert_project(paths, keep, |_, _| {});
        match report.failures().first() {
            Some(failure) => Err(errors::of_model(failure)),
            None => {
                Ok(Changes { models, diagnostics: report.diagnostics().into(), scripts: vec![] })
            }
        }
    })
}

impl From<Revision> for Changes {
    fn from(revision: Revision) -> Self {
        let scripts = revision.files().iter().filter_map(|file| {
            let (before, after) = (file.before().into(), file.after().into());
            Some(Rewrite { path: file.path()?.to_owned(), before, after })
        });
        let diagnostics = revision.diagnostics().into();
        Self { scripts: scripts.collect(), diagnostics, models: Vec::new() }
    }
}

#[pymethods]
impl Changes {
    fn files(&self) -> Vec<FileChange<'_>> {
        let scripts = self.scripts.iter().map(|it| (&*it.path, Some(&*it.before), &*it.after));
        let models = self.models.iter().map(|(path, it)| (&**path, it.original(), it.bytes()));
        let images = BTreeMap::from_iter(self.models.iter().flat_map(|(_, it)| it.attachments()));
        let images = images.into_iter().map(|(path, bytes)| (path, None, bytes));
        scripts.chain(models).chain(images).collect()
    }

    fn diagnostics(&self) -> Vec<Described> {
        errors::describe(&self.diagnostics)
    }

    fn diff(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| {
            let mut text = Vec::new();
            for (path, before, after) in self.files() {
                if let Some(before) = before {
                    save::write_diff(&mut text, &path.to_string_lossy(), before, after)?;
                }
            }
            Ok(text)
        })
    }

    fn apply(&self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| {
            let mut changes = save::Changes::default();
            for script in &self.scripts {
                changes.rewrite(&script.path, &script.before, &script.after);
            }
            for (path, converted) in &self.models {
                changes.export(path, converted);
            }
            changes.commit().map_err(errors::of_saving)
        })
    }
}
