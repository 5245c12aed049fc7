//! Lists the files on disk that are near a project but are not loaded by it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::base::paths::{real_path, relative_to};
use crate::base::sorting::IndirectSort;
use crate::base::sorting::sorted_unique;
use crate::compiler::loader::Catalogue;
use crate::compiler::loader::disk::is_hidden;

/// The maximum number of directory entries to look at.
const MAX_ENTRIES: usize = 50_000;

/// Returns whether the file's extension suggests a zip. Opening every file to find out would take
/// too long.
pub(super) fn is_named_like_a_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    extension.ends_with("zip") || ["pak", "pk3", "pack"].contains(&&*extension)
}

/// Returns the nearby files that are not loaded, the shallowest first. A zip is listed even if it
/// is in a loaded folder, because nothing opens it there.
pub(super) fn unloaded_files(files: &Catalogue) -> Vec<PathBuf> {
    let loaded = files.files().filter(|file| file.is_loaded()).filter_map(|file| file.real_path());
    let loaded: HashSet<_> = loaded.filter(|path| !is_named_like_a_zip(path)).collect();
    let mut pending = VecDeque::from(start_folders(files));
    let (mut seen, mut found, mut left) = (HashSet::default(), Vec::new(), MAX_ENTRIES);
    while let Some(folder) = pending.pop_front() {
        let Some(entries) = seen.insert(folder.clone()).then(|| folder.read_dir()) else {
            continue;
        };
        let mut entries = Vec::from_iter(
            entries
                .into_iter()
                .flatten()
                .flatten()
                .take(left)
                .map(|entry| (entry.file_name(), entry)),
        );
        left -= entries.len();
        entries.indirect_sort_by(|(a, _), (b, _)| a.cmp(b));
        for (_, entry) in entries.iter().filter(|(name, _)| !is_hidden(name)) {
            match (entry.file_type(), entry.path()) {
                (Ok(kind), path) if kind.is_dir() => pending.push_back(path),
                (Ok(kind), path) if kind.is_file() && !loaded.contains(&*path) => found.push(path),
                _ => {}
            }
        }
    }
    let here = real_path(Path::new("."));
    found.iter().map(|path| relative_to(&here, path)).collect()
}

/// Returns the folders in which to start the search: the project file's folder and the loaded
/// folders. Without a project file, the parent of each loaded path is added too, unless it is
/// outside the working folder.
fn start_folders(files: &Catalogue) -> Vec<PathBuf> {
    let (places, here) = (&files.places, real_path(Path::new(".")));
    let real = |path: &PathBuf| real_path(&here.join(path));
    let folders = places.folders.iter().chain(&places.folders_of_scripts);
    let mut start_folders = Vec::from_iter(folders.clone().chain(&places.surroundings).map(real));
    if places.surroundings.is_empty() {
        let loaded = folders.chain(&places.watched).map(real);
        let parents = loaded.filter_map(|path| Some(path.parent()?.to_owned()));
        start_folders.extend(parents.filter(|parent| parent.starts_with(&here)));
    }
    sorted_unique(start_folders)
}
