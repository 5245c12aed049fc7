//! The paths of the files that an exported document refers to, both existing and new.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::base::paths::{holds, is_windows_device, real_path};
use crate::base::sorting::IndirectSort;

/// The maximum total size, in bytes, of the new files that one export holds in memory.
const BUDGET: usize = 1000 << 20;
/// The maximum length of a file's stem. It leaves room for a number and an extension within the 255
/// bytes of a file name.
const MAX_STEM_LENGTH: usize = 200;

pub(crate) struct Attachments {
    /// The document's folder, which references are relative to.
    base: PathBuf,
    /// The folder for new files.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    folder: PathBuf,
    /// The path and contents of each new file. The key is the path in lower case, since the file
    /// system may be case-insensitive.
    new: HashMap<String, (PathBuf, Vec<u8>)>,
    /// Each series of numbered files, keyed by its first path.
    series: HashMap<PathBuf, Series>,
    /// The files on disk that already have the contents of a new file, and are used in its place.
    pub(crate) reused: Vec<PathBuf>,
    size: usize,
}

/// The sequence of paths that are tried for one name: `name.png`, `name-2.png` and so on.
#[derive(Default)]
struct Series {
    /// The number of paths that have been tried.
    length: u64,
    /// The paths that have been tried, keyed by a hash of the file's contents.
    by_hash: HashMap<u64, Vec<PathBuf>>,
}

impl Attachments {
    /// Creates an empty set whose references are relative to `base`, and whose new files go in
    /// `folder`.
    pub(crate) fn new(base: PathBuf, folder: PathBuf) -> Self {
        let (new, series, reused) = Default::default();
        Self { base, folder, new, series, reused, size: 0 }
    }

    /// Creates an empty set whose new files go in the same folder as `document`.
    #[cfg(feature = "export")]
    pub(crate) fn beside(document: &Path) -> Self {
        let base = crate::base::paths::folder_of(&document_path(document));
        Self::new(base.clone(), base)
    }

    /// Returns the relative reference to `file`, if the file exists on disk.
    #[cfg(feature = "export")]
    pub(crate) fn refer_to_file(&self, file: &Path) -> Option<String> {
        let path = crate::base::paths::folder_of(file).join(file.file_name()?);
        if path.is_file() { self.reference(&path) } else { None }
    }

    /// Counts bytes that are embedded in the document itself against the budget.
    #[cfg(feature = "export")]
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), String> {
        self.check_room(bytes).map(|()| self.size += bytes)
    }

    fn check_room(&self, bytes: usize) -> Result<(), String> {
        if self.size + bytes > BUDGET {
            return Err(format!(
                "the new files would exceed {} MiB; export less at a time",
                BUDGET >> 20
            ));
        }
        Ok(())
    }

    /// Returns the relative path from the document to `path`, with `/` between folders. Returns
    /// `None` if there is no such path, or if not every format can express it.
    pub(crate) fn reference(&self, path: &Path) -> Option<String> {
        let relative = pathdiff::diff_paths(path, &self.base).filter(|path| path.is_relative())?;
        let is_plain = |name: &&str| {
            name.trim() == *name && !name.contains(|c: char| c.is_control() || c == '\\')
        };
        let names = relative.iter().map(|name| name.to_str().filter(is_plain));
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// Adds a file with these contents, and returns the reference to it. The name gets a number if
    /// a different file already has it.
    #[cfg(feature = "export")]
    pub(crate) fn add(
        &mut self,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<String, String> {
        let path = self.add_in(&self.folder.clone(), stem, extension, bytes)?;
        self.reference(&path).ok_or_else(|| "there is no relative path to its copy".to_owned())
    }

    /// Like `add`, but puts the file in `folder` and returns its path.
    pub(crate) fn add_in(
        &mut self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf, String> {
        self.check_room(bytes.len())?;
        Ok(self.find_or_add(folder, &portable_stem(stem), extension, bytes))
    }

    /// Returns the first path in the series whose file has these contents. If a free path comes
    /// first, adds a new file there.
    fn find_or_add(&mut self, folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> PathBuf {
        let hasher = self.new.hasher().clone();
        let series = self.series.entry(folder.join(format!("{stem}.{extension}"))).or_default();
        let hash = hasher.hash_one(bytes);
        let key_of = |path: &Path| path.to_string_lossy().to_lowercase();
        loop {
            for path in series.by_hash.get(&hash).into_iter().flatten() {
                match self.new.get(&key_of(path)) {
                    Some((known, content)) if content == bytes => return known.clone(),
                    None if holds(path, bytes) => {
                        self.reused.push(path.clone());
                        return path.clone();
                    }
                    _ => {}
                }
            }
            series.length += 1;
            let path = folder.join(match series.length {
                1 => format!("{stem}.{extension}"),
                number => format!("{stem}-{number}.{extension}"),
            });
            let content_hash = match self.new.get(&key_of(&path)) {
                Some((_, content)) => hasher.hash_one(&content[..]),
                None if path.symlink_metadata().is_ok() => {
                    hasher.hash_one(&read_if_small(&path)[..])
                }
                None => {
                    self.size += bytes.len();
                    self.new.insert(key_of(&path), (path.clone(), bytes.to_vec()));
                    hash
                }
            };
            series.by_hash.entry(content_hash).or_default().push(path);
        }
    }

    pub(crate) fn into_files(self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files: Vec<_> = self.new.into_values().collect();
        files.indirect_sort();
        files
    }
}

/// Returns the path that a document's references are resolved from.
///
/// A symbolic link is followed to the real file. A stream such as `/dev/stdout` is in no folder, so
/// it is treated as a file in the working folder.
pub(crate) fn document_path(document: &Path) -> PathBuf {
    let is_stream = is_windows_device(document)
        || fs::metadata(document).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
    match document.file_name() {
        Some(name) if is_stream => name.into(),
        _ => real_path(document),
    }
}

/// Reads a regular file that is small enough to be an attachment. Returns no bytes for anything
/// else.
fn read_if_small(path: &Path) -> Vec<u8> {
    let is_small = fs::metadata(path)
        .is_ok_and(|metadata| metadata.is_file() && metadata.len() <= BUDGET as u64);
    if is_small { fs::read(path).unwrap_or_default() } else { Vec::new() }
}

/// Turns `stem` into a name that is valid on every system, has no folders and is not hidden.
pub(crate) fn portable_stem(stem: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "-_.+()".contains(c) { c } else { '_' };
    let kept =
        stem.trim_start_matches('.').char_indices().take_while(|(at, _)| *at < MAX_STEM_LENGTH);
    let name: String = kept.map(|(_, c)| safe(c)).collect();
    if name.is_empty() { "_".to_owned() } else { avoid_device_name(&name) }
}

/// Puts `_` before the name of a file or folder if Windows reserves that name for a device. Such a
/// name is reserved with any extension.
pub(crate) fn avoid_device_name(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    match stem.as_bytes() {
        b"aux"
        | b"con"
        | b"nul"
        | b"prn"
        | [b'c', b'o', b'm', b'0'..=b'9']
        | [b'l', b'p', b't', b'0'..=b'9'] => format!("_{name}"),
        _ => name.to_owned(),
    }
}

#[test]
fn a_new_file_is_never_named_after_a_device() {
    let names = ["Aux", "com1.old", "console", ""].map(portable_stem);
    assert_eq!(names, ["_Aux", "_com1.old", "console", "_"]);
}
