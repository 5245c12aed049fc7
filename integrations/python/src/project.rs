//! A compiled project, whose parts are converted for Python on demand.

use std::path::{Path, PathBuf};

use ogre_script::cli::bindings::{self, AnyDefinition, to_json};
use ogre_script::cli::models;
use ogre_script::diagnostic::Summary;
use ogre_script::export::{self, Export, GltfExporter};
use ogre_script::geometry::{Geometry, Skeleton};
use ogre_script::loader::File;
use ogre_script::pipeline::{Dependencies, Extent, PackError, UnusedSearch};
use ogre_script::{Compilation, Source, json, project, save};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{self, Described};
use crate::settings::Settings;

#[pyclass(frozen, module = "ogre_script._native")]
pub struct Project {
    compiled: Compilation,
    opened: project::Project,
}

/// A dependency as JSON, and its path on disk.
type Located = (String, Option<PathBuf>);

fn locate(list: &Dependencies) -> Vec<Located> {
    list.iter()
        .map(|dependency| (to_json(dependency), dependency.path().map(Path::to_owned)))
        .collect()
}

#[pyfunction]
pub fn compile(py: Python<'_>, settings: &Settings) -> PyResult<Project> {
    py.detach(|| settings.open().map(|opened| Project { compiled: opened.compile(), opened }))
}

#[pyfunction]
pub fn check(py: Python<'_>, settings: &Settings) -> PyResult<Project> {
    py.detach(|| {
        let opened = settings.open()?;
        Ok(Project { compiled: opened.check().map_err(errors::of_project)?, opened })
    })
}

#[pyfunction]
pub fn compile_source(
    settings: &Settings,
    name: &Bound<'_, PyString>,
    text: &Bound<'_, PyString>,
) -> PyResult<Project> {
    let source = Source::new(name.to_string_lossy(), text.to_string_lossy());
    text.py().detach(|| {
        let opened = settings.open()?;
        Ok(Project { compiled: opened.compiler().compile_source(source), opened })
    })
}

#[pymethods]
impl Project {
    fn summary(&self) -> String {
        let (definitions, faults) = (self.compiled.definitions(), self.compiled.diagnostics());
        let noun = if definitions.len() == 1 { "definition" } else { "definitions" };
        format!("{} {noun}, {}", definitions.len(), Summary::of(faults))
    }

    fn has_errors(&self) -> bool {
        self.compiled.has_errors()
    }

    fn diagnostics(&self, py: Python<'_>) -> Vec<Described> {
        py.detach(|| errors::describe(self.compiled.diagnostics()))
    }

    /// Returns the name and index of each definition of a kind, as JSON.
    fn names(&self, kind: &str) -> String {
        let all = self.compiled.definitions().iter().enumerate();
        let of_kind = all.filter(|(_, definition)| definition.kind().to_string() == kind);
        to_json(&Vec::from_iter(of_kind.map(|(index, definition)| (definition.name(), index))))
    }

    fn definition(&self, index: usize) -> String {
        to_json(&self.compiled.definitions().get(index).map(AnyDefinition))
    }

    fn untyped(&self) -> String {
        to_json(&self.compiled.untyped())
    }

    fn document(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let mut bytes = Vec::new();
        py.detach(|| json::write_compilation(&mut bytes, &self.compiled))?;
        Ok(bytes)
    }

    fn dependencies(
        &self,
        py: Python<'_>,
        of: Option<Vec<String>>,
        whole_scripts: bool,
    ) -> PyResult<Vec<Located>> {
        let extent = if whole_scripts { Extent::WholeScripts } else { Extent::Exact };
        py.detach(|| {
            let list = match of {
                Some(roots) => self.compiled.dependencies_of_all(roots, extent),
                None => Ok(self.opened.dependencies(&self.compiled)),
            };
            Ok(locate(&list.map_err(|unknown| errors::of_root(&unknown))?))
        })
    }

    /// Writes a package. Returns whether it was written, and its diagnostics.
    fn pack(
        &self,
        py: Python<'_>,
        of: Vec<String>,
        output: PathBuf,
    ) -> PyResult<(bool, Vec<Described>)> {
        py.detach(|| match self.opened.pack(of) {
            Err(PackError::Faulty(faults)) => Ok((false, errors::describe(&faults))),
            result => {
                let package = result.map_err(errors::of_packing)?;
                package.save(output).map_err(errors::of_packing)?;
                Ok((true, errors::describe(package.diagnostics())))
            }
        })
    }

    /// Returns the unused items, and a diagnostic for each file that could not be read.
    fn unused(
        &self,
        py: Python<'_>,
        materials: bool,
        meshes: bool,
    ) -> (Vec<Located>, Vec<Described>) {
        py.detach(|| {
            let search = UnusedSearch::default().materials(materials).meshes(meshes);
            let unused = self.opened.unused(search);
            let gaps = Vec::from_iter(unused.list().gaps().cloned());
            (locate(unused.list()), errors::describe(&gaps))
        })
    }

    fn export_gltf(
        &self,
        py: Python<'_>,
        output: PathBuf,
        into: Option<PathBuf>,
        embed: bool,
        preview: bool,
    ) -> PyResult<Vec<Described>> {
        py.detach(|| {
            let exporter = GltfExporter::default().embed(embed).preview(preview);
            let export = match into {
                Some(model) => exporter.fill_in(&self.compiled, model, &output),
                None => Ok(exporter.export(&self.compiled, &output)),
            };
            self.save(&output, export.map_err(|error| errors::of_model(&error))?)
        })
    }

    fn geometry(&self, py: Python<'_>, mesh: PathBuf) -> PyResult<String> {
        py.detach(|| {
            let geometry = Geometry::read(self.file(&mesh)?);
            Ok(to_json(&geometry.map_err(|error| PyValueError::new_err(error.to_string()))?))
        })
    }

    fn skeleton(&self, py: Python<'_>, skeleton: PathBuf) -> PyResult<String> {
        py.detach(|| {
            let skeleton = Skeleton::read(self.file(&skeleton)?);
            Ok(to_json(&skeleton.map_err(|error| PyValueError::new_err(error.to_string()))?))
        })
    }

    fn export_model(
        &self,
        py: Python<'_>,
        model: PathBuf,
        output: PathBuf,
        embed: bool,
    ) -> PyResult<Vec<Described>> {
        py.detach(|| {
            let exporter = GltfExporter::default().embed(embed);
            let export = exporter.model(&self.compiled, self.file(&model)?, &output);
            self.save(&output, export.map_err(|error| PyValueError::new_err(error.to_string()))?)
        })
    }

    fn export_models(&self, py: Python<'_>, folder: PathBuf) -> PyResult<Vec<Described>> {
        py.detach(|| {
            let saved = models::save_all(&self.opened, &self.compiled, &folder, |_, _| {});
            match saved.failures.into_iter().next() {
                Some(failure) => Err(errors::of_saving(failure)),
                None => Ok(errors::describe(&saved.diagnostics)),
            }
        })
    }

    fn export_mtl(&self, py: Python<'_>, output: PathBuf) -> PyResult<Vec<Described>> {
        py.detach(|| self.save(&output, export::mtl(&self.compiled, &output)))
    }

    fn export_datablocks(&self, py: Python<'_>, output: PathBuf) -> PyResult<Vec<Described>> {
        py.detach(|| self.save(&output, export::datablocks(&self.compiled, &output)))
    }
}

impl Project {
    fn file(&self, path: &Path) -> PyResult<File<'_>> {
        models::find(&self.compiled, path).ok_or_else(|| {
            let message = format_args!("cannot find {} among the project's files", path.display());
            errors::os_error(std::io::ErrorKind::NotFound, message)
        })
    }

    fn save(&self, output: &Path, export: Export) -> PyResult<Vec<Described>> {
        let plan = export.into_plan(output);
        let mut changes = save::Changes::default();
        changes.protect_group(self.compiled.catalogue());
        changes.revise(&plan);
        changes.commit().map_err(errors::of_saving)?;
        let mut diagnostics = plan.diagnostics().to_vec();
        bindings::apply_levels(&self.opened, &mut diagnostics);
        Ok(errors::describe(&diagnostics))
    }
}
