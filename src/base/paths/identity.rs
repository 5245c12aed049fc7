//! Whether two paths lead to one file.

use std::path::{Path, PathBuf};

use super::spelling::case_folded;

/// Equal for all the names of one file.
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
    /// `None` if nothing is there.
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

    /// The identity of a file that need not exist yet.
    pub(crate) fn of_place(real_path: &Path) -> Self {
        Self::Path(case_folded(real_path))
    }

    #[cfg(unix)]
    pub(crate) fn of_metadata(metadata: std::fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self::Numbered { device: metadata.dev(), number: metadata.ino() }
    }
}

/// Whether the file at `path` has another name too.
pub(crate) fn has_other_hard_links(_path: &Path) -> bool {
    #[cfg(unix)]
    return _path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    #[cfg(windows)]
    return information(_path).is_some_and(|file| file.number_of_links() > 1);
    #[cfg(not(any(unix, windows)))]
    false
}

/// It asks for no access, and so works while another program has the file to itself.
#[cfg(windows)]
fn information(path: &Path) -> Option<winapi_util::file::Information> {
    use std::os::windows::fs::OpenOptionsExt;
    let file = std::fs::File::options().access_mode(0).open(path).ok()?;
    winapi_util::file::information(&file).ok()
}
