//! Files in a folder.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::disk::{Walked, WalkedKind, walk};
use super::listing::{Entry, Fault, Standing};
use super::{Consumer, Listing, Loader, Lookup, OpenError, Request, Stream, script_rank};
use crate::Encoding;
use crate::base::diagnostic::code;
use crate::base::paths::real_path;

/// A folder, with every subfolder as a location.
///
/// Links are followed, except to a folder above this one. A file name that is not Unicode is read
/// in the compiler's encoding.
#[derive(Debug)]
pub struct Directory {
    root: PathBuf,
    /// The files that are scripts whatever their extensions, sorted.
    named: Vec<PathBuf>,
    /// Whether its other scripts and its subfolders are loaded too.
    is_whole: bool,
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
        let directory = Self::new(path.as_ref(), Vec::new(), true);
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
        let named = Vec::from_iter(scripts.into_iter().map(|name| PathBuf::from(name.as_ref())));
        for path in named.iter().map(|name| folder.as_ref().join(name)) {
            open_file(&path).map_err(|cause| OpenError::new(&path, cause))?;
        }
        Ok(Self::new(folder.as_ref(), named, false))
    }

    /// The `named` scripts need not be on disk, as an editor's new file is not.
    pub(crate) fn new(folder: &Path, mut named: Vec<PathBuf>, is_whole: bool) -> Self {
        named.sort();
        named.dedup();
        Self { root: folder.to_owned(), named, is_whole, misnamed: Mutex::default() }
    }

    fn folder(&self) -> &Path {
        if self.root.as_os_str().is_empty() { Path::new(".") } else { &self.root }
    }

    fn misnamed(&self) -> MutexGuard<'_, BTreeMap<String, PathBuf>> {
        self.misnamed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The listed path of a file, which is given relative to the root.
    fn name_of(&self, relative: &Path, encoding: Encoding) -> String {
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

    fn add(&self, item: Walked, listing: &mut Listing) {
        let name = self.name_of(&item.path, listing.encoding);
        let places = &mut listing.places;
        match item.kind {
            WalkedKind::Folder if name.is_empty() || !self.is_whole => {}
            WalkedKind::Folder => {
                places.watched.push(self.folder().join(&item.path));
                places.folders.extend(item.is_link.then_some(item.real_path));
            }
            // A broken link is worth an error only if it should have been a script.
            WalkedKind::BrokenLink if script_rank(&name).is_none() => {}
            WalkedKind::File | WalkedKind::BrokenLink => {
                places.watched.extend(item.is_link.then(|| item.real_path.clone()));
                let entry = match self.is_whole {
                    true => Entry::loaded(&name),
                    false => Entry::new(&name, Lookup::Location(0)),
                };
                listing.entries.push(Entry {
                    real_path: Some(item.real_path),
                    is_link: item.is_link,
                    standing: if item.is_ignored { Standing::Ignored } else { Standing::Member },
                    ..entry
                });
            }
            _ if item.is_ignored || !self.is_whole => {}
            WalkedKind::LinkToAncestor => {
                let message = "this link leads to a folder above, and is not followed";
                let fault = Fault::new(code::UNREADABLE_FILE.as_warning(), &name, message);
                listing.faults.push(fault.with_help("if its files are needed, name it as a PATH"));
            }
            WalkedKind::Unreadable(cause) => listing.unreadable(&name, cause),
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
        let lookup = if self.is_whole { Lookup::EveryFolder } else { Lookup::Location(0) };
        for script in &self.named {
            let name = self.name_of(script, listing.encoding);
            listing.entries.push(Entry {
                rank: Some(script_rank(&name).unwrap_or(u8::MAX)),
                is_named: true,
                real_path: Some(real_path(&self.root.join(script))),
                ..Entry::new(&name, lookup)
            });
        }
        let folder = self.folder().to_owned();
        if self.is_whole {
            listing.places.folders.push(folder.clone());
            listing.places.watched.push(folder.clone());
        } else if !listing.places.folders_of_scripts.insert(folder.clone()) {
            // Thousands of scripts can each have a loader, and their folder is listed once.
            return;
        }
        for item in walk(&*listing.disk, &folder, self.is_whole) {
            if self.named.binary_search(&item.path).is_err() {
                self.add(item, listing);
            }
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
        !self.named.is_empty() && self.path_of(path).is_file()
    }
}
