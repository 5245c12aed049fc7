//! Works out which files a Python package installs.
//!
//! A package's `setup.py` lists its files with patterns such as `glob('worlds/*')`. A new file that
//! no pattern matches is missing from the built package. A new folder that a pattern matches makes
//! the build fail.

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use crate::Limits;
use crate::compiler::loader::read_whole;

#[derive(Clone)]
pub(super) struct Setup {
    folder: PathBuf,
    /// The glob patterns, each split into one pattern per path component.
    patterns: Vec<Vec<WildMatch>>,
    /// Whether `setup.py` also searches folders recursively, in which case it may install any file.
    pub(super) walks_folders: bool,
}

impl Setup {
    /// Reads a package's `setup.py`. Returns `None` if there is none, or if the package is built by
    /// CMake, which installs whole folders.
    pub(super) fn of(package: &Path) -> Option<Self> {
        let path = package.join("setup.py");
        if package.join("CMakeLists.txt").is_file() {
            return None;
        }
        let bytes = read_whole(&path, Limits::default().file_size).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let patterns = text.split("glob(").skip(1).map(|call| {
            // The strings are one pattern, or its parts as arguments of `os.path.join`.
            let arguments = call.split(')').next().unwrap_or_default();
            let strings = arguments.split(['\'', '"']).skip(1).step_by(2);
            let parts = strings.flat_map(|string| string.split('/'));
            parts.filter(|part| !["", "."].contains(part)).map(WildMatch::new).collect()
        });
        let walks_folders = ["walk(", "rglob(", "**"].iter().any(|search| text.contains(search));
        Some(Self { folder: package.to_owned(), patterns: patterns.collect(), walks_folders })
    }

    /// Returns whether one of the patterns matches `file`.
    pub(super) fn lists(&self, file: &Path) -> bool {
        let Ok(relative) = file.strip_prefix(&self.folder) else { return false };
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        self.patterns.iter().any(|pattern| {
            pattern.len() == parts.len()
                && pattern.iter().zip(&parts).all(|(pattern, part)| pattern.matches(part))
        })
    }
}
