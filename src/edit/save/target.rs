//! Inspects a path that is about to be written, and checks that the file there may be replaced.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Expected, Reason};
use crate::base::paths;

pub(super) struct Target {
    /// The path with all symbolic links resolved.
    pub(super) real_path: PathBuf,
    /// The metadata of the existing file, or `None` if there is no file yet.
    pub(super) existing: Option<Metadata>,
    /// The entry in `/dev/fd` that the path resolves through, as `/dev/stdout` does. On Windows,
    /// this is the name of a device.
    descriptor: Option<PathBuf>,
}

impl Target {
    pub(super) fn at(path: &Path) -> Result<Self, Reason> {
        if paths::is_windows_device(path) {
            let (real_path, descriptor) = (path.to_owned(), Some(path.to_owned()));
            return Ok(Self { real_path, existing: None, descriptor });
        }
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        if ends_in_separator || existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(io::Error::from(io::ErrorKind::IsADirectory).into());
        }
        let descriptor = paths::link_chain(path).find(|link| paths::is_descriptor(link));
        Ok(Self { real_path: paths::real_path(path), existing, descriptor })
    }

    /// Returns whether the target is a device or a pipe, which is written to rather than replaced.
    pub(super) fn is_stream(&self) -> bool {
        self.descriptor.is_some()
            || self.existing.as_ref().is_some_and(|metadata| !metadata.is_file())
    }

    /// Opens the target for writing. Standard output and standard error are used directly rather
    /// than reopened, so that their file position advances.
    pub(super) fn open_stream(&self) -> io::Result<Box<dyn Write>> {
        let number = self.descriptor.as_ref().and_then(|path| path.file_name()?.to_str());
        Ok(match number {
            Some("1") => Box::new(io::stdout().lock()),
            Some("2") => Box::new(io::stderr().lock()),
            _ => {
                let path = self.descriptor.as_ref().unwrap_or(&self.real_path);
                Box::new(OpenOptions::new().append(true).open(path)?)
            }
        })
    }

    pub(super) fn check(&self, expected: Expected<'_>) -> Result<(), Reason> {
        self.check_content(expected)?;
        let Some(existing) = &self.existing else { return Ok(()) };
        if self.is_stream() {
            return Ok(());
        }
        // Check the permissions explicitly, because a rename needs no access to the file itself.
        // Check the read-only flag too, because root can open any file.
        let opened = OpenOptions::new().write(true).open(&self.real_path);
        let is_denied = opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
        if is_denied || existing.permissions().readonly() {
            return Err(Reason::ReadOnly);
        }
        if paths::identity::has_other_hard_links(&self.real_path) {
            return Err(Reason::HardLinks);
        }
        Ok(())
    }

    /// Checks that the file is in the `expected` state. Every call reads from the disk again.
    pub(super) fn check_content(&self, expected: Expected<'_>) -> Result<(), Reason> {
        let is_as_expected = match expected {
            Expected::Bytes(bytes) => !self.is_stream() && paths::holds(&self.real_path, bytes),
            Expected::Nothing => self.real_path.symlink_metadata().is_err(),
            Expected::AnythingUnprotected => true,
        };
        if is_as_expected { Ok(()) } else { Err(Reason::Changed) }
    }
}
