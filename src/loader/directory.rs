//! Files in a folder.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use walkdir::WalkDir;

use super::{Listing, Loader, Lookup, OpenError, Request, script_rank};

/// A folder, with every subfolder as a location.
///
/// Links to files are followed. Links to folders are not, so a loop of them cannot trap it.
#[derive(Debug)]
pub struct Directory {
    root: PathBuf,
    /// The only scripts, if not all are wanted.
    only: Option<Vec<String>>,
    /// The true paths of the files whose names are not Unicode.
    misnamed: Mutex<BTreeMap<String, PathBuf>>,
}

impl Directory {
    /// The folder at `path`.
    ///
    /// # Errors
    ///
    /// If it is no folder, or cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let directory =
            Self { root: path.as_ref().to_owned(), only: None, misnamed: Mutex::default() };
        fs::read_dir(directory.folder())
            .map_err(|cause| OpenError::new(directory.folder(), cause))?;
        Ok(directory)
    }

    /// Only the named scripts in a folder, whatever their extensions. They find their imports
    /// and other files relative to that folder, and its subfolders are not locations.
    ///
    /// # Errors
    ///
    /// If one of them cannot be read.
    pub fn with_only(
        folder: impl AsRef<Path>,
        scripts: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Self, OpenError> {
        let mut directory =
            Self { root: folder.as_ref().to_owned(), only: None, misnamed: Mutex::default() };
        let check = |script: &OsStr| {
            let path = directory.root.join(script);
            open_file(&path)
                .map(|_| directory.name_of(Path::new(script)))
                .map_err(|cause| OpenError::new(&path, cause))
        };
        let mut only = scripts
            .into_iter()
            .map(|script| check(script.as_ref()))
            .collect::<Result<Vec<_>, _>>()?;
        only.sort();
        only.dedup();
        directory.only = Some(only);
        Ok(directory)
    }

    fn folder(&self) -> &Path {
        if self.root.as_os_str().is_empty() { Path::new(".") } else { &self.root }
    }

    fn name_of(&self, relative: &Path) -> String {
        let name = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if relative.to_str().is_none() {
            self.misnamed
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(name.clone(), relative.to_owned());
        }
        name
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let misnamed = self.misnamed.lock().unwrap_or_else(PoisonError::into_inner);
        self.root.join(misnamed.get(name).map_or(Path::new(name), PathBuf::as_path))
    }
}

/// Opening a pipe or a device could block for ever.
fn open_file(path: &Path) -> io::Result<(fs::File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    Ok((fs::File::open(path)?, metadata.len()))
}

impl Loader for Directory {
    fn list(&self, listing: &mut Listing) {
        for script in self.only.iter().flatten() {
            listing.push(
                script,
                Lookup::Location(0),
                false,
                Some(script_rank(script, true).unwrap_or(u8::MAX)),
            );
        }
        let walk = WalkDir::new(self.folder()).min_depth(1).max_depth(if self.only.is_some() {
            1
        } else {
            usize::MAX
        });
        let name_of = |path: &Path| self.name_of(path.strip_prefix(self.folder()).unwrap_or(path));
        for entry in walk
            .into_iter()
            .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            match (entry, &self.only) {
                (Ok(entry), _)
                    if entry.file_type().is_dir()
                        || (entry.path_is_symlink() && entry.path().is_dir()) => {}
                (Ok(entry), None) => {
                    let name = name_of(entry.path());
                    // A broken link is worth an error only if it should have been a script.
                    if !entry.path_is_symlink()
                        || entry.path().exists()
                        || script_rank(&name, false).is_some()
                    {
                        listing.file(&name);
                    }
                }
                (Ok(entry), Some(only)) => {
                    let name = name_of(entry.path());
                    if only.binary_search(&name).is_err() {
                        listing.push(&name, Lookup::Location(0), false, None);
                    }
                }
                (Err(error), None) => listing.unreadable(
                    &error.path().map(name_of).unwrap_or_default(),
                    io::Error::from(error).kind(),
                ),
                (Err(_), Some(_)) => {}
            }
        }
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        let (file, size) = open_file(&self.path_of(request.path()))?;
        request.read_all(file, size).map(Cow::from)
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.path_of(path))
    }

    fn has_unlisted(&self, path: &str) -> bool {
        self.only.is_some() && self.path_of(path).is_file()
    }
}
