//! Loading scripts, and the files that they refer to.
//!
//! A compiler can have several loaders. Together they make one resource group.
//!
//! ```
//! use ogre_script::Compiler;
//! use ogre_script::loader::Memory;
//!
//! let base = "abstract material Lit { receive_shadows off }";
//! let van = "import * from base.material\nmaterial Van : Lit { }";
//! let game = Memory::from_iter([("base.material", base)]);
//! let addon = Memory::from_iter([("van.material", van)]);
//! let compiled = Compiler::builder().loader(addon).include(game).build().compile();
//! assert!(!compiled.material("Van").unwrap().receive_shadows());
//! ```

mod cache;
mod cached;
mod catalogue;
mod config;
mod directory;
pub(crate) mod disk;
mod file;
mod find;
mod kinds;
mod listing;
mod location;
mod memory;
mod name_table;
mod stream;
#[cfg(feature = "zip")]
mod zip;

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use catalogue::Catalogue;
pub(crate) use catalogue::{Contents, FileRules, Mounted};
pub use config::ResourcesConfig;
pub use directory::Directory;
pub use file::File;
pub(crate) use find::{Found, ambiguous_file};
pub use kinds::has_script_extension;
pub(crate) use kinds::{Asset, is_json_material, script_rank};
#[cfg(feature = "pack")]
pub(crate) use kinds::{JSON_MATERIALS, SCRIPT_EXTENSIONS};
pub use listing::Listing;
pub(crate) use listing::{FileId, Home, LoadStatus, Lookup};
pub use memory::Memory;
pub(crate) use stream::Stream;
#[cfg(feature = "zip")]
pub use zip::Zip;

use crate::base::memory::Meter;

/// A source of files. Paths are relative, and use `/` as their separator.
///
/// Every folder counts as a location. A name refers to the file with exactly that path or, if there
/// is none, to the first file whose path ends with the name. Files that have the extension of a
/// script are compiled.
///
/// ```
/// use std::{borrow::Cow, io};
/// use ogre_script::loader::{Listing, Loader, Request};
///
/// struct Generated;
///
/// impl Loader for Generated {
///     fn list(&self, listing: &mut Listing) {
///         listing.file("Red.material");
///     }
///
///     fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
///         let name = request.path().trim_end_matches(".material");
///         Ok(format!("material {name} {{ }}").into_bytes().into())
///     }
/// }
///
/// let compiled = ogre_script::Compiler::builder().loader(Generated).build().compile();
/// assert!(compiled.material("Red").is_some());
/// ```
pub trait Loader: Send + Sync {
    /// Adds every file to `listing`, in any order. It is called once for each compilation.
    fn list(&self, listing: &mut Listing);

    /// Reads the bytes of a file.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read. The error becomes a diagnostic, and the other
    /// files are still compiled.
    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>>;

    /// Returns a file's path on disk, for messages and depfiles. The path may lead into an archive.
    fn locate(&self, _path: &str) -> Option<PathBuf> {
        None
    }

    /// Returns `true` if there is a file at `path`, even though it was not listed.
    fn has_unlisted(&self, _path: &str) -> bool {
        false
    }

    /// Passes the file to `consume` as a stream. The crate's own loaders override this method so
    /// that they do not read the whole file.
    #[doc(hidden)]
    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        consume(&mut Stream::of_bytes(&mut &self.read(request)?[..]));
        Ok(())
    }
}

pub(crate) type Consumer<'a> = &'a mut dyn FnMut(&mut Stream<'_>);

macro_rules! forward_loader {
    ($($pointer:ident),*) => {$(
        impl<L: Loader + ?Sized> Loader for $pointer<L> {
            fn list(&self, listing: &mut Listing) {
                L::list(self, listing);
            }

            fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
                L::read(self, request)
            }

            fn locate(&self, path: &str) -> Option<PathBuf> {
                L::locate(self, path)
            }

            fn has_unlisted(&self, path: &str) -> bool {
                L::has_unlisted(self, path)
            }

            fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
                L::stream(self, request, consume)
            }
        }
    )*};
}

forward_loader!(Arc, Box);

/// The arguments of [`Loader::read`].
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    path: &'a str,
    size_limit: u64,
    meter: Option<&'a Mutex<Meter>>,
}

impl Request<'_> {
    /// Returns the file's path, as it was listed.
    pub fn path(&self) -> &str {
        self.path
    }

    /// Returns the maximum accepted size in bytes. A loader does not need to read a larger file.
    pub fn size_limit(&self) -> u64 {
        self.size_limit
    }

    fn check_size(&self, size: u64) -> io::Result<()> {
        if size <= self.size_limit {
            return Ok(());
        }
        Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than the limit of {} bytes", self.size_limit),
        ))
    }

    /// Allocates a buffer for a file of `size` bytes, unless that would exceed a limit.
    fn allocate_buffer(&self, size: u64) -> io::Result<Vec<u8>> {
        self.check_size(size)?;
        if let Some(meter) = self.meter {
            let mut meter = meter.lock().unwrap_or_else(PoisonError::into_inner);
            meter.charge(size as usize).or(Err(io::ErrorKind::OutOfMemory))?;
        }
        Ok(Vec::with_capacity(size as usize + 1))
    }

    /// Reads a file whose reported length is `size`. If the file is actually longer, reading stops
    /// just after the size limit.
    fn read_all(&self, file: impl Read, size: u64) -> io::Result<Vec<u8>> {
        let mut bytes = self.allocate_buffer(size)?;
        file.take(self.size_limit + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Returns `true` if the file has the extension or the signature of a zip. Games often give their
/// archives other extensions, such as `.skinzip` or `.pak`.
pub(crate) fn is_zip(path: &Path) -> bool {
    has_extension(path, "zip") || has_zip_signature(path)
}

/// Returns `true` if the file starts with the bytes that mark a zip.
pub(crate) fn has_zip_signature(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = directory::open_file(path).and_then(|(mut file, _)| file.read_exact(&mut start));
    read.is_ok() && start == *b"PK\x03\x04"
}

/// Opens the right loader for a folder, a zip with any extension, a `resources.cfg` or a single
/// script.
///
/// # Errors
///
/// Returns an error if the path cannot be read, or if it is a zip and the feature `zip` is off.
pub fn open(path: impl AsRef<Path>) -> Result<Box<dyn Loader>, OpenError> {
    let path = path.as_ref();
    Ok(if path.is_dir() {
        Box::new(Directory::open(path)?)
    } else if is_zip(path) {
        open_zip(path)?
    } else if is_config(path) {
        Box::new(ResourcesConfig::open(path)?)
    } else {
        Box::new(Directory::with_only(path.parent().unwrap_or(path), path.file_name())?)
    })
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_config(path: &Path) -> bool {
    !path.is_dir() && has_extension(path, "cfg")
}

/// Reads a file that is not part of a resource group, such as a `resources.cfg`.
pub(crate) fn read_whole(path: &Path, size_limit: u64) -> Result<Vec<u8>, OpenError> {
    let request = Request { path: "", size_limit, meter: None };
    let bytes = directory::open_file(path).and_then(|(file, size)| request.read_all(file, size));
    bytes.map_err(|cause| OpenError::new(path, cause))
}

fn open_zip(path: &Path) -> Result<Box<dyn Loader>, OpenError> {
    #[cfg(feature = "zip")]
    return Ok(Box::new(Zip::open(path)?));
    #[cfg(not(feature = "zip"))]
    Err(OpenError::new(
        path,
        io::Error::new(io::ErrorKind::Unsupported, "zip files need ogre-script's feature `zip`"),
    ))
}

/// The error returned when a folder, archive or configuration file cannot be opened.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct OpenError {
    path: PathBuf,
    #[source]
    pub(crate) cause: io::Error,
}

impl OpenError {
    pub(crate) fn new(path: &Path, cause: io::Error) -> Self {
        Self { path: path.to_owned(), cause }
    }

    /// Returns the path that could not be opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns the kind of the underlying I/O error.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}
