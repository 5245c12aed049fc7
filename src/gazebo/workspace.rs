//! What a walk through a project's folders finds: files to convert, models, packages and media.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::package::{self, Package, name_of};
use crate::compiler::loader::disk::{Disk, Walked, WalkedKind, walk};
use crate::project::MODEL_MANIFEST;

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
    /// Takes note of all in `root`, and returns it in order, with paths that start from `root`'s.
    pub(super) fn explore(&mut self, root: &Path, disk: &dyn Disk) -> Vec<Walked> {
        let (mut all, mut build) = (walk(disk, root, true), None);
        all.sort_by(|a, b| a.path.cmp(&b.path));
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

    /// The model or the package of this name that is nearest to `folder`.
    pub(super) fn nearest(&self, name: &str, folder: &Path) -> Option<&Path> {
        let shared =
            |other: &&PathBuf| other.iter().zip(folder).take_while(|(a, b)| a == b).count();
        self.named.get(name)?.iter().rev().max_by_key(shared).map(PathBuf::as_path)
    }
}

/// Whether a folder holds the copies that a ROS build makes.
fn is_build(folder: &Path) -> bool {
    let markers = ["COLCON_IGNORE", "CATKIN_IGNORE", ".catkin", ".built_by"];
    ["build", "install", "devel", "log"].contains(&&*name_of(folder))
        && markers.iter().any(|marker| folder.join(marker).exists())
}
