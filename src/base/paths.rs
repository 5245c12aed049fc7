//! What a path really leads to.

use std::fs;
use std::path::{Component, Path, PathBuf};

/// Linux follows no more links than this either.
const MOST_LINKS: usize = 40;

/// The folder that holds `file`, as an absolute path free of links and `..`. It need not exist.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let parent = file.parent().unwrap_or(&file);
    if let Ok(folder) = parent.canonicalize() {
        return folder;
    }
    let mut folder = PathBuf::new();
    for part in parent.components() {
        match part {
            Component::ParentDir => _ = folder.pop(),
            Component::Normal(name) => {
                folder.push(name);
                folder = folder.canonicalize().unwrap_or(folder);
            }
            _ => folder.push(part),
        }
    }
    folder
}

/// `path` itself and then each link's target in turn, all in their real folders.
pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| match path.file_name() {
        Some(name) => folder_of(path).join(name),
        None => path.join(".").canonicalize().unwrap_or_else(|_| path.to_owned()),
    };
    let follow = move |link: &PathBuf| {
        let target = fs::read_link(link).ok()?;
        Some(in_real_folder(&link.parent()?.join(target)))
    };
    std::iter::successors(Some(in_real_folder(path)), follow).take(MOST_LINKS)
}

/// The file that `path` means. Unlike [`Path::canonicalize`], it need not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.to_owned())
}

/// Whether a path in its real folder names one of the process's open files, as `/dev/fd/1` does.
#[cfg(feature = "save")]
pub(crate) fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Whether there is a regular file with exactly these bytes.
#[cfg(any(feature = "export", feature = "save"))]
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|content| content == bytes)
}

/// A path as a URI has it, with all escaped but RFC 3986's unreserved characters and `/`.
#[cfg(feature = "export")]
pub(crate) fn uri_escaped(path: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// The absolute path without `.` and `..`. Links are not followed, since globs go by names.
#[cfg(feature = "project")]
pub(crate) fn plain_path(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path.join(".")).as_deref().unwrap_or(path).components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}

/// The way from `folder` to `path`, going by their names.
#[cfg(feature = "project")]
pub(crate) fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    let whole = plain_path(path);
    pathdiff::diff_paths(&whole, plain_path(folder)).unwrap_or(whole)
}

/// A real path as messages give it: from the working folder, if it is within that.
#[cfg(feature = "save")]
pub(crate) fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().and_then(|here| here.canonicalize());
    let relative = here.ok().and_then(|here| path.strip_prefix(here).ok());
    relative.filter(|it| !it.as_os_str().is_empty()).unwrap_or(path).to_owned()
}

/// Equal for all the names of one file.
#[cfg(feature = "save")]
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    #[cfg(unix)]
    Inode {
        device: u64,
        number: u64,
    },
    Path(PathBuf),
}

#[cfg(all(feature = "save", unix))]
impl Identity {
    fn of_metadata(metadata: fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self::Inode { device: metadata.dev(), number: metadata.ino() }
    }

    /// `None` if nothing is there.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(Self::of_metadata)
    }

    /// Whether an open file is still the one at `path`.
    pub(crate) fn is_of(file: &fs::File, path: &Path) -> bool {
        file.metadata().is_ok_and(|open| Self::of(path) == Some(Self::of_metadata(open)))
    }
}

#[cfg(all(feature = "save", not(unix)))]
impl Identity {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        path.canonicalize().ok().map(Self::Path)
    }

    pub(crate) fn is_of(file: &fs::File, path: &Path) -> bool {
        let made = |metadata: fs::Metadata| metadata.created().ok();
        file.metadata().is_ok_and(|open| fs::metadata(path).is_ok_and(|it| made(it) == made(open)))
    }
}
