//! Files in a zip archive.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use zip::ZipArchive;
use zip::result::ZipError;

use super::{Listing, Loader, OpenError, Request};

/// Scripts compress about 20 to 1, and generated ones up to 200 to 1. Deflate reaches 1,000 to 1
/// only on endless repetition.
const HIGHEST_RATIO: u64 = 400;

/// How many bytes an archive may yield beyond that ratio, which lets blank images through.
const SLACK: u64 = 64 << 20;

/// A zip archive, with every folder in it as a location. Nothing is extracted to disk.
#[derive(Debug)]
pub struct Zip {
    path: PathBuf,
    archive: Mutex<Archive>,
}

#[derive(Debug)]
struct Archive {
    zip: ZipArchive<BufReader<File>>,
    /// Each file's index, by its path with forward slashes.
    files: HashMap<String, usize>,
    /// The files that would take the archive past what it may yield, by index.
    refused: Vec<bool>,
}

impl Archive {
    fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let mut allowance =
            file.metadata()?.len().saturating_mul(HIGHEST_RATIO).min(u64::MAX - SLACK) + SLACK;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(explain)?;
        let (mut files, mut refused, mut slack) =
            (HashMap::default(), vec![false; zip.len()], SLACK);
        for (index, refused) in refused.iter_mut().enumerate() {
            let entry = zip.by_index_raw(index).map_err(explain)?;
            let excess =
                entry.size().saturating_sub(entry.compressed_size().saturating_mul(HIGHEST_RATIO));
            // Entries can overlap, so the total is bounded as well as each ratio.
            match slack.checked_sub(excess).zip(allowance.checked_sub(entry.size())) {
                Some(left) => (slack, allowance) = left,
                None => *refused = true,
            }
            let name = entry.name().map_err(explain)?.replace('\\', "/");
            if !name.ends_with('/') {
                files.entry(name.trim_start_matches("./").to_owned()).or_insert(index);
            }
        }
        Ok(Self { zip, files, refused })
    }
}

fn explain(error: ZipError) -> io::Error {
    let reason = match error {
        ZipError::Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => return error,
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            "it is encrypted, which OGRE cannot read either".to_owned()
        }
        ZipError::InvalidArchive(_) | ZipError::Io(_) => {
            format!("the archive is corrupt, or is no zip ({error})")
        }
        other => format!("{other}; OGRE reads only stored and deflated files"),
    };
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

impl Zip {
    /// The archive at `path`.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or its directory is corrupt.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        Ok(Self {
            path: path.to_owned(),
            archive: Mutex::new(Archive::open(path).map_err(|cause| OpenError::new(path, cause))?),
        })
    }

    fn archive(&self) -> MutexGuard<'_, Archive> {
        self.archive.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loader for Zip {
    fn list(&self, listing: &mut Listing) {
        // The archive may have been replaced since the last compilation.
        match Archive::open(&self.path) {
            Ok(fresh) => {
                fresh.files.keys().for_each(|path| listing.add(path, true));
                *self.archive() = fresh;
            }
            Err(error) => listing.unreadable("", error),
        }
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        let archive = &mut *self.archive();
        let index = *archive.files.get(request.path()).ok_or(io::ErrorKind::NotFound)?;
        let entry = archive.zip.by_index(index).map_err(explain)?;
        let (size, compressed) = (entry.size(), entry.compressed_size());
        if archive.refused[index] {
            let reason = format!("it is absurdly compressed, from {size} bytes to {compressed}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        request.check_size(size)?;
        let corrupt = |detail: &dyn std::fmt::Display| {
            io::Error::new(io::ErrorKind::InvalidData, format!("the archive is corrupt ({detail})"))
        };
        let bytes = Request { size_limit: size, ..*request }
            .read_all(entry, size)
            .map_err(|error| corrupt(&error))?;
        if bytes.len() as u64 == size {
            Ok(bytes.into())
        } else {
            Err(corrupt(&"the file's size is not the one that it claims"))
        }
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.path.join(path.trim_start_matches('/')))
    }
}
