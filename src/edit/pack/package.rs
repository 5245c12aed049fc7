//! A verified package, and the code that writes it as a zip or a folder.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use flate2::CrcWriter;
use foldhash::HashSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::checksum::{Checksum, is_unchanged_package};
use super::contents::Contents;
use super::error::PackError;
use crate::Diagnostic;
use crate::base::paths;
use crate::base::source::file_names::spellings;
use crate::edit::save::Changes;

/// The extensions that mean a zip archive, besides those that end in `zip`.
const ARCHIVES: [&str; 2] = ["pak", "pk3"];

/// The files that some meshes, scenes and definitions need, as returned by
/// [`Project::pack`](crate::project::Project::pack). They have no errors, and they build the same
/// definitions as the project.
///
/// A package holds its scripts in memory. It reads the other files from the project when it writes
/// them.
#[must_use]
pub struct Package {
    pub(super) contents: Arc<Contents>,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Package {
    /// Returns the path of each file within the package, in sorted order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.contents.names()
    }

    /// Returns the contents of the file called `name`.
    ///
    /// # Errors
    ///
    /// Returns an error if the package has no such file, or if the file cannot be read from the
    /// project.
    pub fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        self.contents.bytes(name)
    }

    /// Returns the package's warnings. Their spans point into the project's files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Returns the files on disk that the package is made from, for use in a
    /// [depfile](crate::pipeline::depfile).
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Writes the package as a zip. The output does not depend on the operating system, or on the
    /// files' timestamps or permissions.
    ///
    /// # Errors
    ///
    /// Returns an error if a file cannot be read, or if writing to `out` fails.
    pub fn write_zip(&self, out: impl Write) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(0o644);
        let mut zip = ZipWriter::new_stream(out);
        let mut checksum = Checksum::default();
        for name in self.names() {
            // OGRE compares the bytes of a name in a script with those in the archive.
            let encoded = self.contents.encode(name);
            zip.start_file_with_options(options.name(&encoded))?;
            let mut member = CrcWriter::new(&mut zip);
            self.contents.copy_to(name, &mut member)?;
            checksum.add(&encoded, member.crc().sum());
        }
        zip.set_comment(checksum.comment())?;
        zip.finish()?.flush()
    }

    /// Saves the package at `path`, either completely or not at all. It is written as a zip if the
    /// extension of `path` ends in `zip` or is `pak` or `pk3`, and as a folder otherwise.
    ///
    /// # Errors
    ///
    /// Returns an error if a file cannot be written or would replace one of the project's files. It
    /// also fails if the folder contains anything that is not in the package, or if the zip exists
    /// and is anything other than an unchanged package.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PackError> {
        Ok(self.changes(path.as_ref())?.commit()?)
    }

    pub(crate) fn changes(&self, path: &Path) -> Result<Changes<'_>, PackError> {
        let mut changes = Changes::default();
        changes.protect_group(&self.contents.project);
        changes.make_folders();
        self.inputs.iter().for_each(|input| changes.protect(input));
        if is_for_zip(path) {
            let has_contents =
                fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0);
            if has_contents && !is_unchanged_package(path) {
                return Err(PackError::Occupied(path.to_owned()));
            }
            changes.allow_replacing_zip(path);
            changes.stream(path, |out| self.write_zip(out));
            return Ok(changes);
        }
        let place = |name| spellings(name, self.contents.encoding()).next().unwrap_or_default();
        let files = Vec::from_iter(self.names().map(|name| (name, path.join(place(name)))));
        if path.is_dir() && !self.may_fill(path, &files) {
            return Err(PackError::Occupied(path.to_owned()));
        }
        for (name, path) in files {
            changes.stream(path, move |out| self.contents.copy_to(name, out));
        }
        Ok(changes)
    }

    /// Returns whether the package can be written to `folder` without overwriting anything or
    /// leaving stray files. A file with different contents prevents that. It may come from an
    /// earlier run, but it could also be the user's own work.
    fn may_fill(&self, folder: &Path, files: &[(&str, PathBuf)]) -> bool {
        let places = HashSet::from_iter(files.iter().flat_map(|(_, path)| path.ancestors()));
        let mut folders = places.iter().filter(|path| path.starts_with(folder) && path.is_dir());
        let is_expected = |entry: io::Result<fs::DirEntry>| {
            entry.is_ok_and(|entry| {
                // OGRE skips hidden files, and an interrupted run leaves some behind.
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
                is_hidden || (!is_link && places.contains(&*entry.path()))
            })
        };
        let is_unchanged = |(name, path): &(&str, PathBuf)| {
            !path.exists() || self.read(name).is_ok_and(|bytes| paths::holds(path, &bytes))
        };
        folders.all(|folder| fs::read_dir(folder).is_ok_and(|mut all| all.all(is_expected)))
            && files.iter().all(is_unchanged)
    }

    /// Returns whether the project would load the package's scripts if the package were saved at
    /// `path`.
    #[cfg(feature = "cli")]
    pub(crate) fn would_join_project(&self, path: &Path) -> bool {
        let folders = self.contents.project.places.folders.iter();
        let real = paths::real_path(path);
        !is_for_zip(path) && folders.flat_map(paths::canonical).any(|own| real.starts_with(own))
    }
}

fn is_for_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    extension.ends_with("zip") || ARCHIVES.contains(&&*extension)
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}
