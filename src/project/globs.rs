//! Matching files against the globs of a project file.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

/// As in `.gitignore`, a glob stands for all in the folders that it matches too, and one without a
/// `/` matches at any depth.
#[derive(Clone, Debug)]
pub(super) struct Pattern(GlobMatcher);

impl Pattern {
    pub(super) fn new(glob: &str) -> Result<Self, globset::Error> {
        let glob = glob.replace('\\', "/");
        let glob = glob.trim_end_matches('/');
        let anchored = match glob.contains('/') {
            true => glob.trim_start_matches("./").trim_start_matches('/').to_owned(),
            false => format!("**/{glob}"),
        };
        Ok(Self(GlobBuilder::new(&anchored).literal_separator(true).build()?.compile_matcher()))
    }

    /// `relative` starts from the project's folder.
    pub(super) fn matches(&self, relative: &Path) -> bool {
        let mut folders = relative.ancestors().take_while(|it| it.file_name().is_some());
        folders.any(|path| self.0.is_match(path))
    }
}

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
