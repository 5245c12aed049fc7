//! Resolving, comparing and displaying paths on disk.

#[cfg(feature = "save")]
pub(crate) mod identity;
mod spelling;

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

#[cfg(feature = "project")]
pub(crate) use spelling::Speller;
pub(crate) use spelling::{as_on_disk, with_slashes};

/// The maximum length of a chain of symbolic links. Linux has the same limit.
const MAX_LINKS: usize = 40;

/// Returns the absolute path of an existing file or folder, with links and `..` resolved. Unlike
/// the result of [`Path::canonicalize`] on Windows, it can be compared with other paths and shown
/// to a user.
#[expect(clippy::disallowed_methods)]
pub(crate) fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    fs::canonicalize(path).map(spelling::without_verbatim_prefix)
}

/// Returns the absolute path of the folder that contains `file`, with links and `..` resolved. The
/// folder does not have to exist.
pub(crate) fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let parent = file.parent().unwrap_or(&file);
    if let Ok(folder) = canonical(parent) {
        return folder;
    }
    let mut folder = PathBuf::new();
    for part in parent.components() {
        match part {
            Component::ParentDir => _ = folder.pop(),
            Component::Normal(name) => {
                folder.push(name);
                folder = canonical(&folder).unwrap_or(folder);
            }
            _ => folder.push(part),
        }
    }
    folder
}

/// Returns `path`, followed by the target of each symbolic link in turn. The folder part of each
/// path is fully resolved.
pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| match path.file_name() {
        Some(name) => folder_of(path).join(name),
        None => canonical(path.join(".")).unwrap_or_else(|_| path.to_owned()),
    };
    let follow = move |link: &PathBuf| {
        let target = fs::read_link(link).ok()?;
        Some(in_real_folder(&link.parent()?.join(target)))
    };
    std::iter::successors(Some(in_real_folder(path)), follow).take(MAX_LINKS)
}

/// Returns the path of the file that `path` refers to, with links resolved. Unlike with
/// [`canonical`], the file does not have to exist.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.to_owned())
}

/// Returns `true` if `path` names a file descriptor of a process, such as `/dev/fd/1`. The folder
/// part of `path` must already be resolved.
#[cfg(feature = "save")]
pub(crate) fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Returns `true` if the path names a Windows device or pipe, such as `NUL` or `\\.\pipe\build`.
#[cfg(any(feature = "export", feature = "save"))]
pub(crate) fn is_windows_device(path: &Path) -> bool {
    let is_device = |part: Component<'_>| match part {
        // `\\.\C:\game` is an ordinary folder.
        Component::Prefix(prefix) => matches!(
            prefix.kind(),
            std::path::Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":")
        ),
        _ => false,
    };
    cfg!(windows) && std::path::absolute(path).is_ok_and(|whole| whole.components().any(is_device))
}

/// Returns `true` if `path` is a regular file that contains exactly `bytes`.
#[cfg(any(feature = "export", feature = "save"))]
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|content| content == bytes)
}

/// Percent-encodes a path for use in a URI. Only `/` and the unreserved characters of RFC 3986 are
/// left unchanged.
#[cfg(feature = "export")]
pub(crate) fn uri_escaped(path: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// Returns the absolute path with `.` and `..` removed. Links are not followed, because globs match
/// names rather than targets.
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

/// Returns `path` relative to `folder`, without following links. If the two are on different
/// drives, the result is absolute.
#[cfg(feature = "project")]
pub(crate) fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    use spelling::case_folded;
    let (whole, mut folder) = (plain_path(path), plain_path(folder));
    if cfg!(windows) {
        // The working directory has the letter case in which the user typed it, so ignore case.
        let is_same = |(ours, theirs): &(Component<'_>, Component<'_>)| {
            case_folded(ours.as_ref()) == case_folded(theirs.as_ref())
        };
        let shared = whole.components().zip(folder.components()).take_while(is_same).count();
        folder = whole.components().take(shared).chain(folder.components().skip(shared)).collect();
    }
    with_slashes(pathdiff::diff_paths(&whole, folder).unwrap_or(whole))
}

/// Returns a resolved path in the form that messages use. It is relative to the working directory
/// if it lies inside that directory.
#[cfg(feature = "save")]
pub(crate) fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().and_then(canonical);
    let relative = here.ok().and_then(|here| path.strip_prefix(here).ok());
    with_slashes(relative.filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).to_owned())
}
