//! The entries that loaders list, and the rules for finding and loading each of them.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::disk::Disk;
use super::kinds::{JSON_MATERIALS, SCRIPT_EXTENSIONS, is_json_material, script_rank};
use crate::base::diagnostic::code::{self, Code};
use crate::base::text::split_path;
use crate::{Dialect, Encoding, Span};

/// Determines which names find a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// Every folder is a location, so any sequence of components at the end of the path finds the
    /// file.
    EveryFolder,
    /// Only the path relative to the file's location finds it. That part of the path starts at this
    /// byte offset.
    Location(usize),
}

/// The loader and group that a file belongs to. The names in the file are looked up there first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Home {
    pub(crate) loader: usize,
    /// The number of the group in a `resources.cfg`, counting from 1. It is 0 for a file that does
    /// not come from a `resources.cfg`.
    pub(crate) group: u32,
}

/// Identifies a [`File`](super::File) across compilations. All the paths to the same real file have
/// the same id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId {
    pub(crate) loader: usize,
    pub(crate) path: SmolStr,
}

/// Whether a listed file is loaded, and whether it can be found by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LoadStatus {
    Member,
    /// Git ignores the file. It is not loaded, but a name finds it if no other file matches.
    Ignored,
    /// The file is not loaded, and cannot be found by name.
    Excluded,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) path: SmolStr,
    /// The path on disk, with links resolved. For a file in a zip, it starts with the archive's
    /// path.
    pub(crate) real_path: Option<PathBuf>,
    pub(crate) is_link: bool,
    pub(crate) load_status: LoadStatus,
    pub(crate) lookup: Lookup,
    pub(crate) in_zip: bool,
    /// Whether the caller explicitly named this file as a script.
    pub(crate) is_named: bool,
    /// The position of the file's extension in the load order, or `None` if it is not compiled.
    pub(crate) rank: Option<u8>,
    pub(crate) home: Home,
    /// The index of the `resources.cfg` location that contains the file.
    pub(crate) location: u32,
}

impl Entry {
    /// Creates an entry for a file that is not compiled.
    pub(crate) fn new(path: &str, lookup: Lookup) -> Self {
        Self {
            path: path.into(),
            real_path: None,
            is_link: false,
            load_status: LoadStatus::Member,
            lookup,
            in_zip: false,
            is_named: false,
            rank: None,
            home: Home::default(),
            location: 0,
        }
    }

    /// Creates an entry for a file in a location. It is compiled if it has the extension of a
    /// script.
    pub(super) fn loaded(path: &str) -> Self {
        Self { rank: script_rank(path), ..Self::new(path, Lookup::EveryFolder) }
    }

    pub(crate) fn file_name(&self) -> &str {
        split_path(&self.path).file_name()
    }

    /// Returns `true` if the file name alone finds this file. Other files are listed only so that
    /// diagnostics can point to them.
    pub(crate) fn is_in_location(&self) -> bool {
        match self.lookup {
            Lookup::EveryFolder => true,
            Lookup::Location(start) => {
                self.home.group != 0 && (self.in_zip || !self.path[start..].contains('/'))
            }
        }
    }

    /// Returns `true` if OGRE skips this script on a case-sensitive system, because its extension
    /// is not in lower case.
    pub(super) fn is_skipped_for_its_case(&self) -> bool {
        let known = self.rank.and_then(|rank| SCRIPT_EXTENSIONS.get(usize::from(rank)));
        let known =
            known.or(self.rank.and(is_json_material(&self.path).then_some(&JSON_MATERIALS)));
        !self.in_zip && known.is_some_and(|extension| !self.path.ends_with(extension))
    }

    /// Returns the key that chooses the main entry when a real file has several. The smallest key
    /// wins. As a result, an included folder stays included even if it lies inside the project's
    /// own folder.
    pub(super) fn precedence(&self) -> impl Ord + use<> {
        let start = if let Lookup::Location(start) = self.lookup { start } else { 0 };
        let depth = self.path[start..].matches('/').count();
        let is_passive = (self.rank.is_none(), !self.is_in_location());
        (self.load_status, is_passive, !self.is_named, self.is_link, depth)
    }

    /// Returns the file's position in the load order, if it has one of the application's custom
    /// `extensions`.
    pub(super) fn rank_among(&self, extensions: &[String]) -> Option<u8> {
        let is_own = |extension: &String| split_path(&self.path).extension() == Some(extension);
        let position = extensions.iter().position(is_own)?;
        let rank = (SCRIPT_EXTENSIONS.len() + position).try_into().unwrap_or(u8::MAX);
        self.is_in_location().then_some(rank)
    }

    /// Returns the file's position in the load order, if it is a `.material.json` and the dialect
    /// loads such files.
    pub(super) fn rank_as_json(&self, dialect: Dialect) -> Option<u8> {
        let is_loaded = dialect.has_datablocks() && is_json_material(&self.path);
        (is_loaded && self.is_in_location()).then_some(u8::MAX)
    }

    /// Returns the key for sorting a loader's entries. Within a location, the files of a folder are
    /// sorted by path, and those of a zip keep the order of its directory.
    pub(super) fn listing_order(&self) -> (u32, Option<&str>) {
        (self.location, (!self.in_zip).then_some(&self.path))
    }
}

/// A problem that was found while listing files, such as an unreadable folder.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) code: Code,
    pub(super) path: String,
    pub(super) message: String,
    pub(super) help: Option<&'static str>,
    /// The line of a `resources.cfg` that names the location with the problem.
    pub(super) line: Option<Span>,
}

impl Fault {
    pub(super) fn unreadable(path: &str, reason: impl Display) -> Self {
        Self::new(code::UNREADABLE_FILE, path, format!("some files cannot be listed: {reason}"))
    }

    pub(super) fn new(code: Code, path: &str, message: impl Into<String>) -> Self {
        Self { code, path: path.to_owned(), message: message.into(), help: None, line: None }
    }

    pub(super) fn with_help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }
}

/// The paths on disk that a listing was made from.
#[derive(Debug, Default)]
pub(crate) struct Places {
    /// The folders, archives and configuration files that determine which files are listed.
    pub(crate) watched: Vec<PathBuf>,
    /// The folders that the caller gave, that a `resources.cfg` names, or that a link leads to.
    pub(crate) folders: Vec<PathBuf>,
    /// The folders that contain individually named scripts.
    pub(crate) folders_of_scripts: HashSet<PathBuf>,
    /// The folders and archives that are not loaded, but whose files may refer to loaded resources.
    pub(crate) surroundings: Vec<PathBuf>,
}

/// Collects the files of a [`Loader`](super::Loader).
pub struct Listing {
    pub(super) disk: Arc<dyn Disk>,
    pub(super) dialect: Dialect,
    pub(super) encoding: Encoding,
    pub(crate) entries: Vec<Entry>,
    pub(super) faults: Vec<Fault>,
    pub(crate) places: Places,
    /// The names of the current loader's groups, starting with group 1.
    pub(super) groups: Vec<SmolStr>,
}

impl Listing {
    pub(super) fn new(disk: Arc<dyn Disk>, dialect: Dialect, encoding: Encoding) -> Self {
        let (entries, faults, places, groups) = Default::default();
        Self { disk, dialect, encoding, entries, faults, places, groups }
    }

    /// Adds a file. As in OGRE, the file is skipped if any component of its path starts with a dot.
    pub fn file(&mut self, path: &str) {
        let is_hidden = memchr::memchr_iter(b'.', path.as_bytes())
            .any(|at| at == 0 || path.as_bytes()[at - 1] == b'/');
        if !is_hidden {
            self.entries.push(Entry::loaded(path));
        }
    }

    /// Reports a file or folder that cannot be listed.
    pub fn unreadable(&mut self, path: &str, reason: impl Display) {
        self.faults.push(Fault::unreadable(path, reason));
    }
}

impl fmt::Debug for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.iter().map(|entry| &entry.path)).finish()
    }
}
