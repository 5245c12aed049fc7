//! Matching files against the globs of a project file.

use std::path::Path;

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
