//! Files in a folder.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use foldhash::HashSet;
use walkdir::{DirEntry, WalkDir};

use super::listing::{Entry, Fault};
use super::{Consumer, Listing, Loader, Lookup, OpenError, Request, Stream, script_rank};
use crate::Encoding;
use crate::base::diagnostic::code;

/// A folder, with every subfolder as a location.
///
/// Links to files are followed. Links to folders are not, so a loop of them cannot trap it. A
/// file name that is not Unicode is read in the compiler's encoding.
#[derive(Debug)]
pub struct Directory {
    root: PathBuf,
    /// The only scripts, if not all are wanted.
    only: Option<Vec<PathBuf>>,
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
        let root = folder.as_ref().to_owned();
        let mut only = Vec::new();
        for script in scripts {
            let path = root.join(script.as_ref());
            open_file(&path).map_err(|cause| OpenError::new(&path, cause))?;
            only.push(PathBuf::from(script.as_ref()));
        }
        only.sort();
        only.dedup();
        Ok(Self { root, only: Some(only), misnamed: Mutex::default() })
    }

    fn folder(&self) -> &Path {
        if self.root.as_os_str().is_empty() { Path::new(".") } else { &self.root }
    }

    fn misnamed(&self) -> MutexGuard<'_, BTreeMap<String, PathBuf>> {
        self.misnamed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The listed path of a file, which is given as the walk found it or relative to the root.
    fn name_of(&self, path: &Path, encoding: Encoding) -> String {
        let relative = path.strip_prefix(self.folder()).unwrap_or(path);
        self.name_of_relative(relative, encoding)
    }

    fn name_of_relative(&self, relative: &Path, encoding: Encoding) -> String {
        if let Some(name) = relative.to_str() {
            return name.replace(std::path::MAIN_SEPARATOR, "/");
        }
        let decode = |encoding: Encoding| {
            let parts = relative.iter().map(|part| match part.to_str() {
                Some(unicode) => unicode.into(),
                None => encoding.decode_name(part.as_encoded_bytes()),
            });
            parts.collect::<Vec<_>>().join("/")
        };
        let (mut name, mut misnamed) = (decode(encoding), self.misnamed());
        let is_taken = misnamed.get(&name).is_some_and(|other| other != relative)
            || self.root.join(&name).symlink_metadata().is_ok();
        if is_taken {
            // Read as UTF-8, its bytes are marked, and so no other file can have the name.
            name = decode(Encoding::default());
        }
        misnamed.insert(name.clone(), relative.to_owned());
        name
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.root.join(self.misnamed().get(name).map_or(Path::new(name), PathBuf::as_path))
    }

    fn walk(&self, depth: usize) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
        let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(self.folder()).min_depth(1).max_depth(depth);
        walk.into_iter().filter_entry(is_visible)
    }

    fn list_all(&self, listing: &mut Listing) {
        listing.places.folders.push(self.folder().to_owned());
        listing.places.watched.push(self.folder().to_owned());
        for entry in self.walk(usize::MAX) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    listing.places.watched.push(entry.into_path());
                }
                Ok(entry) if entry.path_is_symlink() => self.list_link(entry.path(), listing),
                Ok(entry) => listing.file(&self.name_of(entry.path(), listing.encoding)),
                Err(error) => {
                    let name = error.path().map(|path| self.name_of(path, listing.encoding));
                    listing.unreadable(&name.unwrap_or_default(), io::Error::from(error).kind());
                }
            }
        }
    }

    fn list_link(&self, link: &Path, listing: &mut Listing) {
        let name = self.name_of(link, listing.encoding);
        let Ok(target) = link.canonicalize() else {
            // A broken link is worth an error only if it should have been a script.
            if script_rank(&name, false).is_some() {
                listing.file(&name);
            }
            return;
        };
        if !target.is_dir() {
            listing.file(&name);
        } else if self.folder().canonicalize().is_ok_and(|root| !target.starts_with(root)) {
            let code = code::UNREADABLE_FILE.as_warning();
            let fault = Fault::new(code, &name, "this link to a folder is not followed");
            listing.faults.push(fault.with_help("if its files are needed, name it as a PATH too"));
        }
    }

    fn list_only(&self, scripts: &[PathBuf], listing: &mut Listing) {
        let mut named = HashSet::default();
        for script in scripts {
            let name = self.name_of_relative(script, listing.encoding);
            let rank = Some(script_rank(&name, true).unwrap_or(u8::MAX));
            let entry = Entry { rank, is_named: true, ..Entry::new(&name, Lookup::Location(0)) };
            listing.entries.push(entry);
            named.insert(name);
        }
        // Thousands of scripts can each have a loader, and their folder is listed once.
        if !listing.places.folders_of_scripts.insert(self.folder().to_owned()) {
            return;
        }
        for entry in self.walk(1).flatten() {
            let name = self.name_of(entry.path(), listing.encoding);
            let is_folder =
                entry.file_type().is_dir() || (entry.path_is_symlink() && entry.path().is_dir());
            if !is_folder && !named.contains(&name) {
                listing.entries.push(Entry::new(&name, Lookup::Location(0)));
            }
        }
    }
}

/// Opening a pipe or a device could block for ever.
pub(super) fn open_file(path: &Path) -> io::Result<(fs::File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file"));
    }
    Ok((fs::File::open(path)?, metadata.len()))
}

impl Loader for Directory {
    fn list(&self, listing: &mut Listing) {
        match &self.only {
            Some(scripts) => self.list_only(scripts, listing),
            None => self.list_all(listing),
        }
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        let (file, size) = open_file(&self.path_of(request.path()))?;
        request.read_all(file, size).map(Cow::from)
    }

    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        let (file, size) = open_file(&self.path_of(request.path()))?;
        consume(&mut Stream::new(&mut io::BufReader::new(file), size));
        Ok(())
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.path_of(path))
    }

    fn has_unlisted(&self, path: &str) -> bool {
        self.only.is_some() && self.path_of(path).is_file()
    }
}
