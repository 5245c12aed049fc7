//! Lists a project's folders, reading each only once, and records which of their files Git ignores.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};
use ignore::{DirEntry, WalkBuilder};

use super::journal;
use crate::compiler::loader::disk::{Child, Children, Disk, is_hidden};

#[derive(Default)]
pub(super) struct ListedDisk(Arc<Mutex<Listed>>);

#[derive(Default)]
struct Listed {
    /// The contents of each folder, keyed by its real path.
    folders: HashMap<OsString, Children>,
    journals: Vec<PathBuf>,
    /// The folders that the current walk has skipped because they were read earlier.
    already_read: Vec<DirEntry>,
}

fn lock(listed: &Mutex<Listed>) -> MutexGuard<'_, Listed> {
    listed.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ListedDisk {
    /// Returns the paths of the journals found in the folders that have been read so far.
    pub(super) fn journals(&self) -> Vec<PathBuf> {
        lock(&self.0).journals.clone()
    }

    /// Reads `root` and every folder below it that has not been read yet.
    fn read(&self, root: &Path) {
        // The walk must not skip the files that Git ignores, since a script may still need an image
        // among them.
        let mut rules = WalkBuilder::new(root);
        let mut rules = rules.ignore(false).hidden(false).build_matchers().pop();
        let (mut walk, listed) = (WalkBuilder::new(root), Arc::clone(&self.0));
        walk.standard_filters(false).filter_entry(move |entry| {
            let mut listed = lock(&listed);
            if entry.file_name() == journal::FILE_NAME {
                listed.journals.push(entry.path().to_owned());
            }
            let is_known = listed.folders.contains_key(entry.path().as_os_str());
            listed.already_read.extend(is_known.then(|| entry.clone()));
            !is_known && !is_hidden(entry.file_name())
        });
        let mut folders = HashMap::<OsString, Result<Vec<Child>, _>>::default();
        let mut ignored = HashSet::default();
        let already_read = std::iter::from_fn(|| lock(&self.0).already_read.pop().map(Ok));
        for entry in walk.build().chain(already_read) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or(io::ErrorKind::Other, io::Error::kind);
                    folders.insert(path_in(&error).unwrap_or(root).into(), Err(cause));
                    continue;
                }
            };
            let (path, Some(file_type)) = (entry.path(), entry.file_type()) else { continue };
            if file_type.is_dir() {
                folders.insert(path.into(), Ok(Vec::new()));
            }
            let (Some(parent), Ok(relative)) = (path.parent(), path.strip_prefix(root)) else {
                continue;
            };
            let is_inherited = ignored.contains(parent.as_os_str());
            let is_ignored = !is_inherited
                && rules
                    .as_mut()
                    .is_some_and(|rules| rules.matched(relative, file_type.is_dir()).is_ignore());
            if file_type.is_dir() && (is_ignored || is_inherited) {
                ignored.insert(path.as_os_str().to_owned());
            }
            if let Some(Ok(siblings)) = folders.get_mut(parent.as_os_str()) {
                siblings.push(Child { name: entry.file_name().to_owned(), file_type, is_ignored });
            }
        }
        let mut listed = lock(&self.0);
        for (folder, children) in folders {
            listed.folders.entry(folder).or_insert_with(|| children.map(Into::into));
        }
    }
}

fn path_in(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_in(err),
        _ => None,
    }
}

impl Disk for ListedDisk {
    fn children(&self, real_folder: &Path) -> Children {
        let known = || lock(&self.0).folders.get(real_folder.as_os_str()).cloned();
        let read = || {
            self.read(real_folder);
            known()
        };
        known().or_else(read).unwrap_or(Err(io::ErrorKind::NotADirectory))
    }
}
