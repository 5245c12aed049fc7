//! Files in a zip archive.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use zip::ZipArchive;
use zip::read::ZipFile;
use zip::result::ZipError;

use super::directory::open_file;
use super::listing::Entry;
use super::stream::Skip;
use super::{Consumer, Listing, Loader, OpenError, Request, Stream};
use crate::Encoding;
use crate::base::paths::real_path;
use crate::base::sorting::IndirectSort;
use crate::base::text::split_path;

/// The highest accepted compression ratio. Scripts compress by about 20 to 1, and generated scripts
/// by up to 200 to 1. Deflate reaches 1,000 to 1 only on pure repetition.
const MAX_COMPRESSION_RATIO: u64 = 400;

/// The number of bytes by which an archive may exceed that ratio, so that blank images are
/// accepted.
const SLACK: u64 = 64 << 20;

/// Bit 11 of the general purpose flags, in section 4.4.4 of PKWARE's specification.
const NAME_IS_UTF8: u16 = 1 << 11;

/// A loader for a zip archive. Every folder in it is a location.
///
/// Nothing is extracted to disk, and the archive is open only while one of its files is being read.
///
/// File names are decoded with the compiler's encoding, unless the archive marks them as UTF-8.
#[derive(Debug)]
pub struct Zip {
    path: PathBuf,
    /// The archive's directory as of the last listing.
    contents: Mutex<Arc<Contents>>,
}

/// An archive's directory.
#[derive(Debug)]
struct Contents {
    archive: ZipArchive<LazyFile>,
    /// The archive's files, keyed by their paths with forward slashes.
    members: HashMap<String, Member>,
}

#[derive(Clone, Copy, Debug)]
struct Member {
    index: usize,
    /// Whether the file would exceed the limit on the archive's decompressed size.
    is_refused: bool,
}

impl Contents {
    fn read(path: &Path, encoding: Encoding) -> io::Result<Self> {
        let (file, size) = open_file(path)?;
        let reader = LazyFile { path: path.into(), file: Some(BufReader::new(file)) };
        // A clone shares the directory but not the file handle, so this closes the file.
        let archive = ZipArchive::new(reader).map_err(to_io_error)?.clone();
        let mut allowance = size.saturating_mul(MAX_COMPRESSION_RATIO).saturating_add(SLACK);
        let (mut members, mut slack) = (HashMap::default(), SLACK);
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(to_io_error)?;
            let excess = entry
                .size()
                .saturating_sub(entry.compressed_size().saturating_mul(MAX_COMPRESSION_RATIO));
            // Entries can overlap, so limit the total size as well as each entry's ratio.
            let left = slack.checked_sub(excess).zip(allowance.checked_sub(entry.size()));
            (slack, allowance) = left.unwrap_or((slack, allowance));

            let is_utf8 = entry.flags().as_u16() & NAME_IS_UTF8 != 0;
            let encoding = if is_utf8 { Encoding::default() } else { encoding };
            let name = encoding.decode_name(entry.name_raw()).replace('\\', "/");
            if !name.ends_with('/') {
                let member = Member { index, is_refused: left.is_none() };
                members.entry(name.trim_start_matches("./").to_owned()).or_insert(member);
            }
        }
        Ok(Self { archive, members })
    }
}

/// A file that is opened when it is first read. A clone starts closed.
#[derive(Debug)]
struct LazyFile {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl LazyFile {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file = match self.file.take() {
            Some(file) => file,
            None => BufReader::new(File::open(&self.path)?),
        };
        Ok(self.file.insert(file))
    }
}

impl Clone for LazyFile {
    fn clone(&self) -> Self {
        Self { path: Arc::clone(&self.path), file: None }
    }
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for LazyFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}

fn to_io_error(error: ZipError) -> io::Error {
    let reason = match error {
        ZipError::Io(error) if error.kind() != io::ErrorKind::UnexpectedEof => return error,
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            "it is encrypted, which OGRE cannot read either".to_owned()
        }
        ZipError::InvalidArchive(_) | ZipError::Io(_) => {
            format!("the archive is corrupt, or is not a zip ({error})")
        }
        other => format!("{other}; OGRE reads only stored and deflated files"),
    };
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

impl Zip {
    /// Creates a loader for the archive at `path`.
    ///
    /// # Errors
    ///
    /// Returns an error if the archive cannot be read, or if its directory is corrupt.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let contents = Contents::read(path, Encoding::default());
        let contents = contents.map_err(|cause| OpenError::new(path, cause))?;
        Ok(Self { path: path.to_owned(), contents: Mutex::new(Arc::new(contents)) })
    }

    fn contents(&self) -> MutexGuard<'_, Arc<Contents>> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_member<T>(
        &self,
        path: &str,
        read: impl FnOnce(ZipFile<'_, LazyFile>) -> io::Result<T>,
    ) -> io::Result<T> {
        let contents = Arc::clone(&self.contents());
        let member = contents.members.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = contents.archive.clone();
        let entry = archive.by_index(member.index).map_err(to_io_error)?;
        if member.is_refused {
            let (size, compressed) = (entry.size(), entry.compressed_size());
            let reason = format!(
                "it may be a zip bomb, because it expands to {size} bytes from only {compressed}"
            );
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        read(entry)
    }
}

impl Skip for BufReader<ZipFile<'_, LazyFile>> {}

impl Loader for Zip {
    fn list(&self, listing: &mut Listing) {
        listing.places.watched.push(self.path.clone());
        // The archive may have been replaced since the last compilation.
        let contents = match Contents::read(&self.path, listing.encoding) {
            Ok(contents) => contents,
            Err(error) => return listing.unreadable("", error),
        };
        let mut members: Vec<_> = contents.members.iter().collect();
        members.indirect_sort_by_key(|(_, member)| member.index);
        let archive = real_path(&self.path);
        for (path, _) in members {
            // OGRE does not skip dot files in a zip, but `._name` is only macOS's metadata for
            // `name`.
            if !split_path(path).file_name().starts_with("._") {
                let real_path = Some(archive.join(path.trim_start_matches('/')));
                listing.entries.push(Entry { in_zip: true, real_path, ..Entry::loaded(path) });
            }
        }
        *self.contents() = Arc::new(contents);
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        let corrupt = |detail: &dyn std::fmt::Display| {
            io::Error::new(io::ErrorKind::InvalidData, format!("the archive is corrupt ({detail})"))
        };
        self.with_member(request.path(), |entry| {
            let size = entry.size();
            let mut bytes = request.allocate_buffer(size)?;
            entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| corrupt(&error))?;
            if bytes.len() as u64 == size {
                Ok(bytes.into())
            } else {
                Err(corrupt(&"the file's size differs from the size in its header"))
            }
        })
    }

    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        self.with_member(request.path(), |entry| {
            let size = entry.size();
            consume(&mut Stream::new(&mut BufReader::new(entry), size));
            Ok(())
        })
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        Some(self.path.join(path.trim_start_matches('/')))
    }
}
