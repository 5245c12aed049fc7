//! Paths as their names spell them, whatever links they lead through.

use std::path::{Component, Path, PathBuf};

/// A folder to give paths from.
#[derive(Clone)]
pub(super) struct Base {
    working_folder: PathBuf,
    folder: PathBuf,
}

impl Base {
    pub(super) fn new(folder: &Path) -> Self {
        let working_folder = std::env::current_dir().unwrap_or_default();
        Self { folder: plain_path(&working_folder.join(folder)), working_folder }
    }

    pub(super) fn relative(&self, path: &Path) -> PathBuf {
        let whole = plain_path(&self.working_folder.join(path));
        pathdiff::diff_paths(&whole, &self.folder).unwrap_or(whole)
    }
}

/// An absolute path without `.` and `..`. Links are not followed, since globs go by names.
pub(crate) fn plain_path(absolute: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
