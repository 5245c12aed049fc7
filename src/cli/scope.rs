//! Checking some files within their project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Failure, report};
use crate::base::paths::{folder_of, real_path};
use crate::project::Settings;

/// The files to report on, or `None` for all.
pub type Scope = Option<Arc<HashSet<PathBuf>>>;

/// Gives `settings` the paths to compile. If one of those `named` is in the project, that is the
/// whole project, with the others beside it.
pub fn choose(settings: &mut Settings, named: &[PathBuf]) -> Result<Scope, Failure> {
    let own = HashSet::from_iter(settings.paths.iter().map(|path| real_path(path)));
    let wanted = HashSet::from_iter(named.iter().map(|path| real_path(path)));
    if named.is_empty() || own.is_subset(&wanted) {
        settings.set("paths", named)?;
        return Ok(None);
    }
    let (mut files, found) = files_within(settings, &wanted)?;
    let (excluded, outside): (Vec<_>, Vec<_>) = (named.iter())
        .filter(|path| !found.contains(&real_path(path)))
        .partition(|path| path.exists() && settings.excludes(path));
    for path in &excluded {
        report::note(&format!("note: the project file excludes {}", path.display()));
    }
    if outside.len() == named.len() {
        settings
            .groups
            .retain(|_| named.iter().any(|path| crate::compiler::loader::is_config(path)));
        settings.set("paths", named)?;
        return Ok(None);
    }
    if !outside.is_empty() {
        settings.paths.extend(outside.into_iter().cloned());
        files = files_within(settings, &wanted)?.0;
    }
    Ok(Some(Arc::new(files)))
}

/// The project's files that are at or below the `wanted` real paths, and those that have any.
fn files_within(
    settings: &Settings,
    wanted: &HashSet<PathBuf>,
) -> Result<(HashSet<PathBuf>, HashSet<PathBuf>), Failure> {
    let catalogue = settings.builder()?.build().files();
    let (mut files, mut found) = (HashSet::default(), HashSet::default());
    let mut real_folders = HashMap::default();
    // A script in a subfolder of a `resources.cfg`'s location is listed, but never loaded.
    let loaded = catalogue.files().filter(|it| !it.is_included() && it.entry.is_in_location());
    let listed = loaded.chain(catalogue.scripts().filter(|it| !it.is_included()));
    for path in listed.filter_map(|file| file.path()).chain(settings.paths.iter().cloned()) {
        let folder = path.parent().map(Path::to_owned);
        let real = match path.is_symlink() || path.file_name().is_none() {
            true => real_path(&path),
            false => {
                let folder = real_folders.entry(folder).or_insert_with(|| folder_of(&path));
                folder.join(path.file_name().unwrap_or_default())
            }
        };
        for holder in real.ancestors().filter(|it| wanted.contains(*it)) {
            found.insert(holder.to_owned());
            files.insert(path.clone());
        }
    }
    Ok((files, found))
}
