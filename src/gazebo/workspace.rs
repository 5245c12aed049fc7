//! Walks a project's folders to find the files to convert, and the models, packages and media.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::package::{self, Package, name_of};
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::disk::{Disk, Walked, WalkedKind, walk};
use crate::project::{MODEL_MANIFEST, Project};

/// Where Classic looks for scripts and images within each resource path.
pub(super) const MEDIA: [&str; 2] = ["media/materials", "Media/materials"];

#[derive(Default)]
pub(super) struct Workspace<'a> {
    /// `None` if a single file is converted.
    project: Option<&'a Project>,
    /// The real paths of the folders whose files may be rewritten.
    pub(super) roots: Vec<PathBuf>,
    /// For each model's folder, the name after `model://` in the first include of that model.
    pub(super) included_as: HashMap<PathBuf, String>,
    /// The folders of the models and of the packages, by name.
    named: HashMap<String, Vec<PathBuf>>,
    pub(super) model_paths: BTreeSet<PathBuf>,
    pub(super) resource_paths: BTreeSet<PathBuf>,
}

impl<'a> Workspace<'a> {
    pub(super) fn of(project: &'a Project) -> Self {
        Self { project: Some(project), ..Self::default() }
    }

    pub(super) fn excludes(&self, path: &Path, real_path: &Path) -> bool {
        self.project.is_some_and(|project| {
            project.settings.excludes(path, false) || project.is_in_inner_project(real_path)
        })
    }

    /// Returns whether a real path is inside one of the roots or `more_roots`. Files in hidden
    /// folders, such as the models that Classic has downloaded, do not belong to the project.
    pub(super) fn owns<'p>(
        &'p self,
        path: &Path,
        more_roots: impl IntoIterator<Item = &'p PathBuf>,
    ) -> bool {
        let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
        let holds = |root| path.strip_prefix(root).is_ok_and(|rest| !rest.iter().any(is_hidden));
        self.roots.iter().chain(more_roots).any(holds) && !self.excludes(path, path)
    }

    /// Records the models, packages and media under `root`. Returns all the entries in sorted
    /// order, with paths that start with `root`.
    pub(super) fn explore(&mut self, root: &Path, disk: &dyn Disk) -> Vec<Walked> {
        let (mut all, mut build) = (walk(disk, root, true), None);
        all.indirect_sort_by(|a, b| a.path.cmp(&b.path));
        all.retain_mut(|item| {
            let is_root = item.path.as_os_str().is_empty();
            item.path = if is_root { root.to_owned() } else { root.join(&item.path) };
            if build.as_ref().is_some_and(|build| item.path.starts_with(build)) {
                return false;
            }
            if item.kind == WalkedKind::Folder && !is_root && is_build(&item.path) {
                build = Some(item.path.clone());
                return false;
            }
            if item.kind == WalkedKind::Folder {
                self.note_folder(&item.real_path);
            }
            true
        });
        all
    }

    fn note_folder(&mut self, folder: &Path) {
        if folder.join(MODEL_MANIFEST).is_file() {
            self.named.entry(name_of(folder)).or_default().push(folder.to_owned());
        } else if MEDIA.iter().any(|media| folder.join(media).is_dir()) {
            self.resource_paths.insert(folder.to_owned());
        }
        if folder.join(package::MANIFEST).is_file() {
            let package = Package::at(folder);
            self.model_paths.extend(package.model_paths);
            self.resource_paths.extend(package.resource_paths);
            self.named.entry(package.name).or_default().push(package.folder);
        }
    }

    /// Returns the folder of the model or package called `name` that is nearest to `folder`.
    pub(super) fn nearest(&self, name: &str, folder: &Path) -> Option<&Path> {
        let shared =
            |other: &&PathBuf| other.iter().zip(folder).take_while(|(a, b)| a == b).count();
        self.named.get(name)?.iter().rev().max_by_key(shared).map(PathBuf::as_path)
    }
}

/// Returns whether a folder holds the copies that a ROS build makes.
fn is_build(folder: &Path) -> bool {
    let markers = ["COLCON_IGNORE", "CATKIN_IGNORE", ".catkin", ".built_by"];
    ["build", "install", "devel", "log"].contains(&&*name_of(folder))
        && markers.iter().any(|marker| folder.join(marker).exists())
}
