//! Where the files that a document refers to are, or will be.

use std::fs;
use std::path::{Component, Path, PathBuf};

use foldhash::HashMap;

/// The most bytes of new files that one export holds in memory.
const BUDGET: usize = 2000 << 20;
/// Leaves room for a number and an extension within the 255 bytes of a file name.
const LONGEST_STEM: usize = 200;

pub(super) struct Attachments {
    /// The document's folder, where references start.
    base: PathBuf,
    /// Where new files go.
    folder: PathBuf,
    /// Files outside this folder are copied rather than referred to.
    boundary: Option<PathBuf>,
    /// By path in lower case, since a file system may not tell cases apart.
    new: HashMap<String, (PathBuf, Vec<u8>)>,
    size: usize,
}

impl Attachments {
    /// New files go beside `document`.
    pub(super) fn beside(document: &Path) -> Self {
        let base = folder_of(document);
        Self { folder: base.clone(), base, boundary: None, new: HashMap::default(), size: 0 }
    }

    /// Keeps every reference within `boundary`, with new files in its `subfolder`.
    #[cfg(feature = "sdf")]
    pub(super) fn confined(self, boundary: &Path, subfolder: &str) -> Self {
        Self { folder: boundary.join(subfolder), boundary: Some(boundary.to_owned()), ..self }
    }

    /// The reference to a file that is on disk, unless the document should not point there.
    pub(super) fn refer_to_file(&self, file: &Path) -> Option<String> {
        let path = folder_of(file).join(file.file_name()?);
        let is_within = self.boundary.as_ref().is_none_or(|boundary| path.starts_with(boundary));
        self.reference(&path).filter(|_| is_within && path.is_file())
    }

    /// The way from the document to `path`, with `/` between folders, if any format can spell it.
    pub(super) fn reference(&self, path: &Path) -> Option<String> {
        let relative = pathdiff::diff_paths(path, &self.base).filter(|path| path.is_relative())?;
        let is_plain = |name: &&str| {
            name.trim() == *name && !name.contains(|it: char| it.is_control() || it == '\\')
        };
        let names = relative.iter().map(|name| name.to_str().filter(is_plain));
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// The reference to a file with these bytes. It is numbered if a different file has its name.
    pub(super) fn add(
        &mut self,
        stem: &str,
        extension: &str,
        bytes: &[u8],
    ) -> Result<String, String> {
        if self.size + bytes.len() > BUDGET {
            return Err(format!("the new files would exceed {} MiB; export fewer", BUDGET >> 20));
        }
        let stem = portable(stem);
        let mut path = self.folder.join(format!("{stem}.{extension}"));
        for number in 2_u64.. {
            let key = path.to_string_lossy().to_lowercase();
            match self.new.get(&key) {
                Some((known, content)) if content == bytes => {
                    path.clone_from(known);
                    break;
                }
                None if holds(&path, bytes) => break,
                None if path.symlink_metadata().is_err() => {
                    self.size += bytes.len();
                    self.new.insert(key, (path.clone(), bytes.to_vec()));
                    break;
                }
                _ => path = self.folder.join(format!("{stem}-{number}.{extension}")),
            }
        }
        self.reference(&path).ok_or_else(|| "no relative path leads to its copy".to_owned())
    }

    pub(super) fn into_files(self) -> Vec<(PathBuf, Vec<u8>)> {
        let mut files: Vec<_> = self.new.into_values().collect();
        files.sort();
        files
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|content| content == bytes)
}

/// A name that stays one visible file's name on every system.
fn portable(stem: &str) -> String {
    let safe = |it: char| if it.is_alphanumeric() || "-_.+()".contains(it) { it } else { '_' };
    let kept = stem.trim_start_matches('.').char_indices().take_while(|(at, _)| *at < LONGEST_STEM);
    let name: String = kept.map(|(_, it)| safe(it)).collect();
    if name.is_empty() { "_".to_owned() } else { name }
}

/// The folder that holds `file`, as an absolute path free of links and `..`. It need not exist.
pub(super) fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let mut folder = PathBuf::new();
    for part in file.parent().unwrap_or(&file).components() {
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
