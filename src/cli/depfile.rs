//! Decides which files and folders a depfile lists.

use std::path::{Path, PathBuf};

use super::Failure;
use crate::base::paths::canonical;
use crate::base::sorting::sorted_unique;
use crate::compiler::loader::{Catalogue, has_script_extension, is_json_material};
use crate::edit::save::Changes;
use crate::emit::depfile::depfile;

pub struct Depfile<'a> {
    path: &'a Path,
    text: String,
    /// Whether the depfile lists a folder that it, or the output, is written to.
    pub watches_own_folder: bool,
}

impl<'a> Depfile<'a> {
    /// Builds the depfile for `output`. It lists the project's folders as well as the `inputs`,
    /// because adding a script to a folder changes the result.
    pub fn new(
        path: &'a Path,
        output: &Path,
        files: &Catalogue,
        inputs: &[PathBuf],
    ) -> Result<Self, Failure> {
        let folder_of = |file: &Path| canonical(file.parent().unwrap_or(file).join(".")).ok();
        let mut written_to: Vec<_> = [output, path].into_iter().filter_map(folder_of).collect();
        // A build folder changes whenever any other target is built, so it is listed only if it
        // contains scripts.
        let scripts = inputs.iter().filter(|input| {
            has_script_extension(input) || is_json_material(&input.to_string_lossy())
        });
        let script_folders = sorted_unique(scripts.filter_map(|script| script.parent()));
        let script_folders = script_folders.iter().flat_map(|folder| canonical(folder.join(".")));
        let with_scripts: Vec<_> =
            script_folders.filter(|folder| written_to.contains(folder)).collect();
        written_to.retain(|folder| !with_scripts.contains(folder));

        let mut watched = files.watched_paths();
        watched.retain(|path| !canonical(path).is_ok_and(|real| written_to.contains(&real)));
        let all = sorted_unique(inputs.iter().chain(&watched));
        let text = depfile(output, all).map_err(|error| Failure::Misuse(error.to_string()))?;
        Ok(Self { path, text, watches_own_folder: !with_scripts.is_empty() })
    }

    pub fn add_to<'c>(&'c self, changes: &mut Changes<'c>) {
        changes.output(self.path, self.text.as_bytes());
    }
}
