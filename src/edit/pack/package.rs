//! A package that has been proved, and how it is written as a zip or a folder.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::contents::Contents;
use super::error::PackError;
use crate::Diagnostic;
use crate::base::paths;
use crate::base::source::file_names::spellings;
use crate::edit::save::{Changes, ZIP_COMMENT};

/// The extensions of zips, apart from those that end in `zip`.
const ARCHIVES: [&str; 2] = ["pak", "pk3"];

/// The files that some roots need, from [`Project::pack`](crate::project::Project::pack). They
/// have no errors, and build the same definitions as the project.
///
/// It holds its scripts. The other files are read from the project when they are written.
#[must_use]
pub struct Package {
    pub(super) contents: Arc<Contents>,
    pub(super) inputs: Vec<PathBuf>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Package {
    /// The path of each file within the package, sorted.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.contents.names()
    }

    /// The bytes of one file.
    ///
    /// # Errors
    ///
    /// If the package has no such file, or it cannot be read from the project.
    pub fn read(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        self.contents.bytes(name)
    }

    /// The package's warnings, with their places in the project.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The files on disk that it is made from, for a [depfile](crate::pipeline::depfile).
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Writes it as a zip. The bytes do not depend on the system, or on the files' times or modes.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or `out` fails.
    pub fn write_zip(&self, out: impl Write) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(0o644);
        let mut zip = ZipWriter::new_stream(out);
        zip.set_comment(ZIP_COMMENT)?;
        for name in self.names() {
            // OGRE compares the bytes of a name in a script with those in the archive.
            zip.start_file_with_options(options.name(&self.contents.encode(name)))?;
            self.contents.copy_to(name, &mut zip)?;
        }
        zip.finish()?.flush()
    }

    /// Writes all of it or nothing: as a zip if the extension of `path` ends in `zip` or is `pak`
    /// or `pk3`, and else as a folder.
    ///
    /// # Errors
    ///
    /// If a file cannot be written or is one of the project's, or if the folder has anything
    /// that is not in the package.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PackError> {
        Ok(self.changes(path.as_ref())?.commit()?)
    }

    pub(crate) fn changes(&self, path: &Path) -> Result<Changes<'_>, PackError> {
        let mut changes = Changes::default();
        changes.protect_group(&self.contents.project);
        changes.make_folders();
        self.inputs.iter().for_each(|input| changes.protect(input));
        if is_for_zip(path) {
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

    /// Whether the folder has nothing that would be lost or left over. A file that differs may be
    /// from an earlier run, but it may as well be someone's own.
    fn may_fill(&self, folder: &Path, files: &[(&str, PathBuf)]) -> bool {
        let places = BTreeSet::from_iter(files.iter().flat_map(|(_, path)| path.ancestors()));
        let mut folders = places.iter().filter(|path| path.starts_with(folder) && path.is_dir());
        let is_expected = |entry: io::Result<fs::DirEntry>| {
            entry.is_ok_and(|entry| {
                // OGRE skips these, and a run that was interrupted leaves some.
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

    /// Whether saving it at `path` would put its scripts among those that the project loads.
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
