//! What is at a path that is to be written, and whether it may be replaced.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Expected, Reason};
use crate::base::paths;

pub(super) struct Target {
    /// With every link followed.
    pub(super) real_path: PathBuf,
    /// `None` if nothing is there yet.
    pub(super) existing: Option<Metadata>,
    /// The number in `/dev/fd` that the path leads through, as `/dev/stdout` does. On Windows,
    /// it is the name of a device.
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

    /// Whether it is written to, rather than replaced.
    pub(super) fn is_stream(&self) -> bool {
        self.descriptor.is_some() || self.existing.as_ref().is_some_and(|it| !it.is_file())
    }

    /// A stream that the process already has is used as it is, so that its position moves on.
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
        // A rename needs no right to the file itself, and root has them all.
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

    /// Looks at the disk again each time.
    pub(super) fn check_content(&self, expected: Expected<'_>) -> Result<(), Reason> {
        let is_as_expected = match expected {
            Expected::Bytes(bytes) => !self.is_stream() && paths::holds(&self.real_path, bytes),
            Expected::Nothing => self.real_path.symlink_metadata().is_err(),
            Expected::AnythingUnprotected => true,
        };
        if is_as_expected { Ok(()) } else { Err(Reason::Changed) }
    }
}
