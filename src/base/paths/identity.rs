//! Finding out whether two paths refer to the same file.

use std::path::{Path, PathBuf};

use super::spelling::case_folded;

/// Identifies a file. All the paths to the same file have equal identities.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    #[cfg(any(unix, windows))]
    Numbered {
        device: u64,
        number: u64,
    },
    Path(PathBuf),
}

impl Identity {
    /// Returns the identity of the file at `path`, or `None` if it does not exist.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        return path.metadata().ok().map(Self::of_metadata);
        // Some network drives give every file the number 0.
        #[cfg(windows)]
        if let Some(file) = information(path).filter(|file| file.file_index() != 0) {
            let (device, number) = (file.volume_serial_number(), file.file_index());
            return Some(Self::Numbered { device, number });
        }
        #[cfg(not(unix))]
        super::canonical(path).ok().map(|real_path| Self::of_place(&real_path))
    }

    /// Returns an identity based on the path alone, for a file that may not exist yet.
    pub(crate) fn of_place(real_path: &Path) -> Self {
        Self::Path(case_folded(real_path))
    }

    #[cfg(unix)]
    pub(crate) fn of_metadata(metadata: std::fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self::Numbered { device: metadata.dev(), number: metadata.ino() }
    }
}

/// Returns `true` if the file at the path has more than one hard link.
pub(crate) fn has_other_hard_links(_path: &Path) -> bool {
    #[cfg(unix)]
    return _path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    #[cfg(windows)]
    return information(_path).is_some_and(|file| file.number_of_links() > 1);
    #[cfg(not(any(unix, windows)))]
    false
}

/// Returns the file's metadata. The file is opened without any access rights, so this works even
/// while another program has it open exclusively.
#[cfg(windows)]
fn information(path: &Path) -> Option<winapi_util::file::Information> {
    use std::os::windows::fs::OpenOptionsExt;
    let file = std::fs::File::options().access_mode(0).open(path).ok()?;
    winapi_util::file::information(&file).ok()
}
