//! Which files a Python package installs.
//!
//! Its `setup.py` lists them with patterns such as `glob('worlds/*')`. A new file that no pattern
//! matches is missing once the package is built, and a new folder that one matches fails the build.

use std::path::{Path, PathBuf};

use wildmatch::WildMatch;

use crate::Limits;
use crate::compiler::loader::read_whole;

#[derive(Clone)]
pub(super) struct Setup {
    folder: PathBuf,
    /// Each has a pattern for each part of a path.
    patterns: Vec<Vec<WildMatch>>,
    /// Whether it also searches folders to any depth, which may install any file.
    pub(super) walks_folders: bool,
}

impl Setup {
    /// `None` for a package that CMake builds, which installs whole folders.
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

    /// Whether one of its patterns matches `file`.
    pub(super) fn lists(&self, file: &Path) -> bool {
        let Ok(relative) = file.strip_prefix(&self.folder) else { return false };
        let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
        self.patterns.iter().any(|pattern| {
            pattern.len() == parts.len()
                && pattern.iter().zip(&parts).all(|(pattern, part)| pattern.matches(part))
        })
    }
}
