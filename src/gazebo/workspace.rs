//! What a walk through a project's folders finds: files to convert, models, packages and media.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use walkdir::{DirEntry, WalkDir};

use super::package::{self, Package, name_of};
use super::template::Form;
use crate::base::paths::folder_of;
use crate::emit::export::ModelError;

pub(super) const MODEL_MANIFEST: &str = "model.config";

/// Where Classic looks for scripts and images within each resource path.
pub(super) const MEDIA: [&str; 2] = ["media/materials", "Media/materials"];

#[derive(Default)]
pub(super) struct Workspace {
    /// The folders of the models and of the packages, by name.
    named: HashMap<String, Vec<PathBuf>>,
    pub(super) model_paths: BTreeSet<PathBuf>,
    pub(super) resource_paths: BTreeSet<PathBuf>,
}

impl Workspace {
    /// Takes note of all in `root`. Returns the files to convert, and what cannot be listed.
    pub(super) fn explore(&mut self, root: &Path) -> Vec<Result<PathBuf, ModelError>> {
        let walk = WalkDir::new(root).sort_by_file_name().into_iter();
        let mut files = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || is_source(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => self.note_folder(entry.path()),
                Ok(entry) if Form::of(entry.path()).is_some() && entry.path().is_file() => {
                    files.push(Ok(entry.into_path()));
                }
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                    files.push(Err(ModelError::new(error.path().unwrap_or(root), cause)));
                }
            }
        }
        files
    }

    fn note_folder(&mut self, folder: &Path) {
        let real = || folder_of(&folder.join("_"));
        if folder.join(MODEL_MANIFEST).is_file() {
            self.named.entry(name_of(&real())).or_default().push(real());
        } else if MEDIA.iter().any(|media| folder.join(media).is_dir()) {
            self.resource_paths.insert(real());
        }
        if folder.join(package::MANIFEST).is_file() {
            let package = Package::at(&real());
            self.model_paths.extend(package.model_paths);
            self.resource_paths.extend(package.resource_paths);
            self.named.entry(package.name).or_default().push(package.folder);
        }
    }

    /// The model or the package of this name that is nearest to `folder`.
    pub(super) fn nearest(&self, name: &str, folder: &Path) -> Option<&Path> {
        let shared =
            |other: &&PathBuf| other.iter().zip(folder).take_while(|(a, b)| a == b).count();
        self.named.get(name)?.iter().rev().max_by_key(shared).map(PathBuf::as_path)
    }
}

/// Hidden folders are passed over, and so are the copies that a ROS build makes.
fn is_source(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let markers = ["COLCON_IGNORE", "CATKIN_IGNORE", ".catkin", ".built_by"];
    let is_built = ["build", "install", "devel", "log"].contains(&&*name)
        && markers.iter().any(|marker| entry.path().join(marker).exists());
    !name.starts_with('.') && !is_built
}
