//! Where the files that a document refers to are, or will be.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::base::paths::{holds, is_windows_device, real_path};

/// The most bytes of new files that one export holds in memory.
const BUDGET: usize = 1000 << 20;
/// Leaves room for a number and an extension within the 255 bytes of a file name.
const LONGEST_STEM: usize = 200;

pub(crate) struct Attachments {
    /// The document's folder, where references start.
    base: PathBuf,
    /// Where new files go.
    #[cfg_attr(not(feature = "export"), allow(dead_code))]
    folder: PathBuf,
    /// By path in lower case, since a file system may not tell cases apart.
    new: HashMap<String, (PathBuf, Vec<u8>)>,
    /// By the first of their paths.
    series: HashMap<PathBuf, Series>,
    /// The files on disk that have a new file's bytes already.
    pub(crate) reused: Vec<PathBuf>,
    size: usize,
}

/// The files that one name can be given to: `name.png`, `name-2.png` and so on.
#[derive(Default)]
struct Series {
    /// How many have been looked at.
    length: u64,
    /// Those, by a hash of their bytes.
    by_hash: HashMap<u64, Vec<PathBuf>>,
}

impl Attachments {
    /// References start from `base`, and new files go in `folder`.
    pub(crate) fn new(base: PathBuf, folder: PathBuf) -> Self {
        let (new, series, reused) = Default::default();
        Self { base, folder, new, series, reused, size: 0 }
    }

    /// New files go beside `document`.
    #[cfg(feature = "export")]
    pub(crate) fn beside(document: &Path) -> Self {
        let base = crate::base::paths::folder_of(&document_path(document));
        Self::new(base.clone(), base)
    }

    /// The reference to a file that is on disk.
    #[cfg(feature = "export")]
    pub(crate) fn refer_to_file(&self, file: &Path) -> Option<String> {
        let path = crate::base::paths::folder_of(file).join(file.file_name()?);
        if path.is_file() { self.reference(&path) } else { None }
    }

    /// Counts bytes that go into the document itself.
    #[cfg(feature = "export")]
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), String> {
        self.check_room(bytes).map(|()| self.size += bytes)
    }

    fn check_room(&self, bytes: usize) -> Result<(), String> {
        if self.size + bytes > BUDGET {
            return Err(format!("the new files would exceed {} MiB; export fewer", BUDGET >> 20));
        }
        Ok(())
    }

    /// The way from the document to `path`, with `/` between folders, if any format can spell it.
    pub(crate) fn reference(&self, path: &Path) -> Option<String> {
        let relative = pathdiff::diff_paths(path, &self.base).filter(|path| path.is_relative())?;
        let is_plain = |name: &&str| {
            name.trim() == *name && !name.contains(|it: char| it.is_control() || it == '\\')
        };
        let names = relative.iter().map(|name| name.to_str().filter(is_plain));
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// The reference to a file with these bytes. It is numbered if a different file has its name.
    #[cfg(feature = "export")]
    pub(crate) fn add(
        &mut self,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<String, String> {
        let path = self.add_in(&self.folder.clone(), stem, extension, bytes)?;
        self.reference(&path).ok_or_else(|| "no relative path leads to its copy".to_owned())
    }

    /// The path of a file in `folder` with these bytes, which is numbered in the same way.
    pub(crate) fn add_in(
        &mut self,
        folder: &Path,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf, String> {
        self.check_room(bytes.len())?;
        Ok(self.place(folder, &portable(stem), extension, bytes))
    }

    /// The first file of the series that has these bytes, or else the first that is free.
    fn place(&mut self, folder: &Path, stem: &str, extension: &str, bytes: &[u8]) -> PathBuf {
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
                None if path.symlink_metadata().is_ok() => hasher.hash_one(&small_file(&path)[..]),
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
        files.sort();
        files
    }
}

/// The file that a document's references start from. A link means the real file. A stream such as
/// `/dev/stdout` is nowhere, so the working folder stands in.
pub(crate) fn document_path(document: &Path) -> PathBuf {
    let is_stream = is_windows_device(document)
        || fs::metadata(document).is_ok_and(|it| !it.is_file() && !it.is_dir());
    match document.file_name() {
        Some(name) if is_stream => name.into(),
        _ => real_path(document),
    }
}

/// The bytes of a file that could be one of ours, or else none.
fn small_file(path: &Path) -> Vec<u8> {
    let could_be = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= BUDGET as u64);
    if could_be { fs::read(path).unwrap_or_default() } else { Vec::new() }
}

/// A name that stays one visible file's name on every system.
fn portable(stem: &str) -> String {
    let safe = |it: char| if it.is_alphanumeric() || "-_.+()".contains(it) { it } else { '_' };
    let kept = stem.trim_start_matches('.').char_indices().take_while(|(at, _)| *at < LONGEST_STEM);
    let name: String = kept.map(|(_, it)| safe(it)).collect();
    if name.is_empty() { "_".to_owned() } else { unlike_a_device(&name) }
}

/// The name of a file or a folder, with `_` in front if Windows would take it for a device. It
/// does that whatever extension follows.
pub(crate) fn unlike_a_device(name: &str) -> String {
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
    let names = ["Aux", "com1.old", "console", ""].map(portable);
    assert_eq!(names, ["_Aux", "_com1.old", "console", "_"]);
}
