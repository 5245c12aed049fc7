//! Files in a folder.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::disk::{Walked, WalkedKind, walk};
use super::listing::{Entry, Fault, LoadStatus};
use super::{Consumer, Listing, Loader, Lookup, OpenError, Request, Stream, script_rank};
use crate::Encoding;
use crate::base::diagnostic::code;
use crate::base::paths::real_path;
use crate::base::sorting::IndirectSort;

/// A loader for a folder on disk. Every subfolder is a location too.
///
/// Symbolic links are followed, unless they lead to an ancestor of the folder. A file name that is
/// not valid Unicode is decoded with the compiler's encoding.
#[derive(Debug)]
pub struct Directory {
    root: PathBuf,
    /// The files that the caller named as scripts, sorted. Their extensions do not matter.
    named: Vec<PathBuf>,
    /// Whether the folder's other scripts and its subfolders are loaded too.
    is_whole: bool,
    /// The actual paths of the files whose names are not valid Unicode, keyed by their decoded
    /// names.
    non_unicode_paths: Mutex<BTreeMap<String, PathBuf>>,
}

impl Directory {
    /// Creates a loader for the folder at `path`.
    ///
    /// # Errors
    ///
    /// Returns an error if `path` is not a folder, or cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let directory = Self::new(path.as_ref(), Vec::new(), true);
        fs::read_dir(directory.folder())
            .map_err(|cause| OpenError::new(directory.folder(), cause))?;
        Ok(directory)
    }

    /// Creates a loader that compiles only the given scripts in `folder`, whatever their
    /// extensions.
    ///
    /// Imports and other files are looked up relative to `folder`. Its subfolders are not
    /// locations.
    ///
    /// # Errors
    ///
    /// Returns an error if one of the scripts cannot be read.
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

    /// Creates a loader without accessing the disk. The `named` scripts do not have to exist, so
    /// they can be files that an editor has not saved yet.
    pub(crate) fn new(folder: &Path, mut named: Vec<PathBuf>, is_whole: bool) -> Self {
        named.indirect_sort();
        named.dedup();
        Self { root: folder.to_owned(), named, is_whole, non_unicode_paths: Mutex::default() }
    }

    fn folder(&self) -> &Path {
        if self.root.as_os_str().is_empty() { Path::new(".") } else { &self.root }
    }

    fn non_unicode_paths(&self) -> MutexGuard<'_, BTreeMap<String, PathBuf>> {
        self.non_unicode_paths.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the name under which a file is listed, given its path relative to the root.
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
        let (mut name, mut non_unicode_paths) = (decode(encoding), self.non_unicode_paths());
        let is_taken = non_unicode_paths.get(&name).is_some_and(|other| other != relative)
            || self.root.join(&name).symlink_metadata().is_ok();
        if is_taken {
            // Decoding as UTF-8 gives the invalid bytes unique marks, so the name cannot clash.
            name = decode(Encoding::default());
        }
        non_unicode_paths.insert(name.clone(), relative.to_owned());
        name
    }

    fn path_of(&self, name: &str) -> PathBuf {
        self.root.join(self.non_unicode_paths().get(name).map_or(Path::new(name), PathBuf::as_path))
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
            // Report a broken link only if its name is that of a script.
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
                    load_status: if item.is_ignored {
                        LoadStatus::Ignored
                    } else {
                        LoadStatus::Member
                    },
                    ..entry
                });
            }
            _ if item.is_ignored || !self.is_whole => {}
            WalkedKind::LinkToAncestor => {
                let message = "this link points to a parent folder, so it is not followed";
                let fault = Fault::new(code::UNREADABLE_FILE.as_warning(), &name, message);
                listing
                    .faults
                    .push(fault.with_help("if its files are needed, add it to the paths"));
            }
            WalkedKind::Unreadable(cause) => listing.unreadable(&name, cause),
        }
    }
}

/// Opens a regular file, and returns it with its length. Anything else is refused, because opening
/// a pipe or a device could block for ever.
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
            // Thousands of scripts in one folder can each have a loader, so list the folder only
            // once.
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
