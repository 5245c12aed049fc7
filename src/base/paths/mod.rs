//! What a path really leads to.

#[cfg(feature = "save")]
pub(crate) mod identity;
mod spelling;

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

#[cfg(feature = "project")]
pub(crate) use spelling::Speller;
pub(crate) use spelling::{as_on_disk, with_slashes};

/// Linux follows no more links than this either.
const MOST_LINKS: usize = 40;

/// The absolute path of something that exists, free of links and `..`. Unlike
/// [`Path::canonicalize`] on Windows, it can be compared with other paths and shown to a user.
#[expect(clippy::disallowed_methods)]
pub(crate) fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    fs::canonicalize(path).map(spelling::without_verbatim_prefix)
}

/// The folder that holds `file`, as an absolute path free of links and `..`. It need not exist.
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

/// `path` itself and then each link's target in turn, all in their real folders.
pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_folder = |path: &Path| match path.file_name() {
        Some(name) => folder_of(path).join(name),
        None => canonical(path.join(".")).unwrap_or_else(|_| path.to_owned()),
    };
    let follow = move |link: &PathBuf| {
        let target = fs::read_link(link).ok()?;
        Some(in_real_folder(&link.parent()?.join(target)))
    };
    std::iter::successors(Some(in_real_folder(path)), follow).take(MOST_LINKS)
}

/// The file that `path` means. Unlike [`canonical`], it need not exist yet.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.to_owned())
}

/// Whether a path in its real folder names one of the process's open files, as `/dev/fd/1` does.
#[cfg(feature = "save")]
pub(crate) fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().unwrap_or(path);
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}

/// Whether the path names a device or a pipe of Windows, such as `NUL` or `\\.\pipe\build`.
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

/// The way from `folder` to `path`, going by their names. To another drive, it is absolute.
#[cfg(feature = "project")]
pub(crate) fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    use spelling::case_folded;
    let (whole, mut folder) = (plain_path(path), plain_path(folder));
    if cfg!(windows) {
        // The working folder keeps the letter case in which it was typed.
        let is_same = |(ours, theirs): &(Component<'_>, Component<'_>)| {
            case_folded(ours.as_ref()) == case_folded(theirs.as_ref())
        };
        let shared = whole.components().zip(folder.components()).take_while(is_same).count();
        folder = whole.components().take(shared).chain(folder.components().skip(shared)).collect();
    }
    with_slashes(pathdiff::diff_paths(&whole, folder).unwrap_or(whole))
}

/// A real path as messages give it: from the working folder, if it is within that.
#[cfg(feature = "save")]
pub(crate) fn shown(path: &Path) -> PathBuf {
    let here = std::env::current_dir().and_then(canonical);
    let relative = here.ok().and_then(|here| path.strip_prefix(here).ok());
    with_slashes(relative.filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path).to_owned())
}
