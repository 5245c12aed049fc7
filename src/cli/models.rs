//! Finds and saves whole models, for `export` and for the Python package.

use std::path::{Path, PathBuf};

use super::bindings::apply_levels;
use crate::base::paths::{plain_path, real_path};
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::{File, is_zip};
use crate::edit::save::{Changes, SaveError};
use crate::emit::export::GltfExporter;
use crate::formats::{mesh, scene};
use crate::project::{Project, Settings};
use crate::{Compilation, Diagnostic};

/// Models are saved in batches of about this many bytes, because each commit has to look through
/// the project's files.
const BYTES_PER_COMMIT: usize = 64 << 20;

/// Returns whether a path names a mesh or a scene.
pub(super) fn is_model(path: &Path) -> bool {
    let name = path.to_string_lossy();
    (mesh::is_mesh(&name) || scene::is_scene(&name)) && !path.is_dir()
}

/// Replaces `model` in the selected paths with whatever must be opened to find it.
///
/// If the model is in a zip, that is the zip. If it is a bare name that the other paths will find,
/// nothing needs to be opened. Nothing is added either if another selected path contains the model,
/// because loading its folder separately would change the order of the scripts.
pub(super) fn select_for(model: &Path, settings: &mut Settings) {
    let others = Vec::from_iter(settings.selected.iter().filter(|path| *path != model).cloned());
    let has_project = !settings.own_paths().is_empty();
    let holds_it = |other: &PathBuf| plain_path(model).starts_with(plain_path(other));
    let zip = model.ancestors().skip(1).find(|path| is_zip(path) && path.is_file());
    let is_name = !model.exists() && model.parent() == Some(Path::new(""));
    let needed = match zip {
        _ if others.iter().any(holds_it) && (zip.is_some() || (!has_project && model.exists())) => {
            None
        }
        None if is_name && (has_project || !others.is_empty()) => None,
        zip => Some(zip.unwrap_or(model).to_owned()),
    };
    settings.selected = others.into_iter().chain(needed).collect();
}

/// Returns the project's file at this path or, if no such path exists, the file that OGRE knows by
/// this name.
pub fn find<'a>(compiled: &'a Compilation, path: &Path) -> Option<File<'a>> {
    let (real, plain) = (real_path(path), plain_path(path));
    let is_there = |file: &File<'_>| match file.entry.in_zip {
        true => file.path().is_some_and(|path| plain_path(&path) == plain),
        false => file.real_path() == Some(&real),
    };
    let by_name = || compiled.file(path.to_str().filter(|_| !path.exists())?);
    compiled.catalogue().listed_files().find(is_there).or_else(by_name)
}

/// The result of [`save_all`].
#[derive(Debug, Default)]
pub struct Saved {
    /// The files that were written, sorted by path.
    pub paths: Vec<PathBuf>,
    /// The number of selected meshes.
    pub total: usize,
    /// Diagnostics for anything that is missing or was lost, and for the meshes that could not be
    /// used.
    pub diagnostics: Vec<Diagnostic>,
    /// An error for each file that could not be written.
    pub failures: Vec<SaveError>,
}

/// Writes each selected mesh to its own GLB file under `folder`, and continues if one fails.
/// `progress` is called with the number of meshes done and the total.
pub fn save_all(
    project: &Project,
    compiled: &Compilation,
    folder: &Path,
    progress: impl Fn(usize, usize),
) -> Saved {
    let meshes = Vec::from_iter(compiled.meshes().filter(|&mesh| project.is_selected(mesh)));
    let mut saved = Saved { total: meshes.len(), ..Saved::default() };
    let exporter = GltfExporter::default().jobs(project.settings.jobs.unwrap_or(1));
    let (mut waiting, mut size, mut done) = (Vec::new(), 0, 0);
    let mut diagnostics = exporter.models(compiled, meshes, |model| {
        size += model.bytes.as_ref().map_or(0, Vec::len);
        waiting.extend(model.bytes.map(|bytes| (folder.join(model.path), bytes)));
        done += 1;
        if size > BYTES_PER_COMMIT || done == saved.total {
            saved.commit(&std::mem::take(&mut waiting), compiled);
            size = 0;
        }
        progress(done, saved.total);
    });
    apply_levels(project, &mut diagnostics);
    saved.paths.indirect_sort();
    saved.failures.indirect_sort_by(|a, b| a.path().cmp(b.path()));
    Saved { diagnostics, ..saved }
}

impl Saved {
    /// Writes a batch of models. If that fails, each half is retried separately, so that one bad
    /// file does not stop the others.
    fn commit(&mut self, models: &[(PathBuf, Vec<u8>)], compiled: &Compilation) {
        let mut changes = Changes::default();
        changes.protect_group(compiled.catalogue());
        models.iter().for_each(|(path, bytes)| changes.model(path, bytes));
        match changes.commit_each() {
            Ok(()) => self.paths.extend(models.iter().map(|(path, _)| path.clone())),
            Err(failure) if models.len() <= 1 => self.failures.push(failure),
            Err(_) => {
                models
                    .chunks(models.len().div_ceil(2))
                    .for_each(|half| self.commit(half, compiled));
            }
        }
    }
}

/// Compiles the whole project, so that a fault in a material is reported whichever paths are
/// selected.
pub(super) fn compile(project: &Project) -> Compilation {
    project.whole().compile()
}
