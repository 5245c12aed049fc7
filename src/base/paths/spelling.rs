//! Normalising the spelling of paths on Windows, where `Media\Rock.png`, `media/rock.png` and
//! `\\?\C:\game\media\rock.png` can all be the same file. On other systems, these functions change
//! nothing.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, Prefix};

/// Removes the verbatim prefix, so that `\\?\C:\game` becomes `C:\game`, and `\\?\UNC\host\share`
/// becomes `\\host\share`.
///
/// The standard library adds the prefix again when it opens a long path. The crate `dunce` is not
/// suitable here, because it keeps the prefix on long paths and on shares. The path of a file might
/// then not start with the path of its own folder.
pub(super) fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(Component::Prefix(prefix)) = path.components().next() else { return path };
    let plain = path.to_str().and_then(|text| match prefix.kind() {
        Prefix::VerbatimDisk(_) => text.strip_prefix(r"\\?\").map(PathBuf::from),
        Prefix::VerbatimUNC(..) => Some(format!(r"\\{}", text.strip_prefix(r"\\?\UNC\")?).into()),
        _ => None,
    });
    // Keep the prefix if it matters. Without it, a name such as `nul`, or a name that ends in a
    // dot, refers to a different file.
    plain
        .filter(|plain| std::path::absolute(plain).is_ok_and(|read| read == *plain))
        .unwrap_or(path)
}

/// Returns the path with `/` as its separator, which Windows also accepts. This makes messages,
/// JSON and diffs look the same on every system.
pub(crate) fn with_slashes(path: PathBuf) -> PathBuf {
    if !cfg!(windows) {
        return path;
    }
    let path = without_verbatim_prefix(path);
    match path.to_str() {
        Some(text) if !text.starts_with(r"\\?\") => text.replace(MAIN_SEPARATOR, "/").into(),
        _ => path,
    }
}

/// Returns a form of the path for comparisons, which ignores letter case if the system does.
#[cfg(any(feature = "save", windows))]
pub(crate) fn case_folded(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if cfg!(windows) => text.to_lowercase().into(),
        _ => path.to_owned(),
    }
}

/// Returns a path that a user wrote, [with slashes](with_slashes) and with the letter case that
/// each component has on disk. Links are not followed, and a component that does not exist is left
/// unchanged.
pub(crate) fn as_on_disk(path: &Path) -> PathBuf {
    Speller::default().as_on_disk(path)
}

/// Applies [`as_on_disk`] to many paths, reading each folder only once.
#[derive(Default)]
pub(crate) struct Speller {
    /// The names in each folder, keyed by their case-folded forms.
    #[cfg(windows)]
    folders: foldhash::HashMap<PathBuf, foldhash::HashMap<PathBuf, Vec<std::ffi::OsString>>>,
}

impl Speller {
    #[cfg(not(windows))]
    pub(crate) fn as_on_disk(&mut self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    #[cfg(windows)]
    pub(crate) fn as_on_disk(&mut self, path: &Path) -> PathBuf {
        let mut spelt = PathBuf::new();
        for part in without_verbatim_prefix(path.to_owned()).components() {
            let listed = match part {
                Component::Normal(name) => self.listed_name(&spelt, name),
                _ => None,
            };
            spelt.push(listed.unwrap_or(part.as_os_str()));
        }
        with_slashes(spelt)
    }

    #[cfg(windows)]
    fn listed_name(&mut self, folder: &Path, name: &std::ffi::OsStr) -> Option<&std::ffi::OsStr> {
        let names = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut names = foldhash::HashMap::<_, Vec<_>>::default();
            for entry in folder.join(".").read_dir().into_iter().flatten().flatten() {
                let name = entry.file_name();
                names.entry(case_folded(name.as_ref())).or_default().push(name);
            }
            names
        });
        // A folder can be configured to be case-sensitive, and then only the exact name matches.
        match &names.get(&case_folded(name.as_ref()))?[..] {
            [only] if only == name || folder.join(name).symlink_metadata().is_ok() => Some(only),
            _ => None,
        }
    }
}

#[cfg(windows)]
#[test]
fn the_prefix_is_kept_only_where_it_changes_the_meaning() {
    let plain = |path: &str| with_slashes(path.into()).to_str().unwrap().to_owned();
    assert_eq!(plain(r"\\?\C:\game\a.png"), "C:/game/a.png");
    assert_eq!(plain(r"\\?\UNC\host\share\a.png"), "//host/share/a.png");
    assert_eq!(plain(r"\\?\C:\game\a."), r"\\?\C:\game\a.");
}
