//! The files that loaders have, and the rules by which each is found and loaded.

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

/// Which names a file answers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// Any ending of its path: every folder is a location.
    EveryFolder,
    /// Its path from its location, which starts at this offset.
    Location(usize),
}

/// Where in a resource group a file is, and so where the names in it are looked for first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Home {
    pub(crate) loader: usize,
    /// Which of a `resources.cfg`'s groups. 0 is for the files that no such file lists.
    pub(crate) group: u32,
}

/// Which file a [`File`](super::File) is, in every compilation.
/// All the paths to one real file give one id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId {
    pub(crate) loader: usize,
    pub(crate) path: SmolStr,
}

/// How far a listed file takes part in its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Member,
    /// Git ignores it. It is not loaded, but a name that finds no other file finds it.
    Ignored,
    /// It is not loaded, and no name finds it.
    Excluded,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) path: SmolStr,
    /// Its place on disk without links. For a file in a zip, it leads into the archive.
    pub(crate) real_path: Option<PathBuf>,
    pub(crate) is_link: bool,
    pub(crate) standing: Standing,
    pub(crate) lookup: Lookup,
    pub(crate) in_zip: bool,
    /// Whether the caller named this very file as a script.
    pub(crate) is_named: bool,
    /// Its place in the load order, if it is compiled.
    pub(crate) rank: Option<u8>,
    pub(crate) home: Home,
    /// Which location of a `resources.cfg` it is in.
    pub(crate) location: u32,
}

impl Entry {
    /// A file that is not compiled.
    pub(crate) fn new(path: &str, lookup: Lookup) -> Self {
        Self {
            path: path.into(),
            real_path: None,
            is_link: false,
            standing: Standing::Member,
            lookup,
            in_zip: false,
            is_named: false,
            rank: None,
            home: Home::default(),
            location: 0,
        }
    }

    /// A file in a location, which is compiled if it is named like a script.
    pub(super) fn loaded(path: &str) -> Self {
        Self { rank: script_rank(path), ..Self::new(path, Lookup::EveryFolder) }
    }

    pub(crate) fn file_name(&self) -> &str {
        split_path(&self.path).file_name()
    }

    /// Whether its file name alone finds it, as opposed to its being listed only to be pointed to.
    pub(crate) fn is_in_location(&self) -> bool {
        match self.lookup {
            Lookup::EveryFolder => true,
            Lookup::Location(start) => {
                self.home.group != 0 && (self.in_zip || !self.path[start..].contains('/'))
            }
        }
    }

    /// Whether OGRE passes over this script, where the letter case of an extension matters.
    pub(super) fn is_skipped_for_its_case(&self) -> bool {
        let known = self.rank.and_then(|rank| SCRIPT_EXTENSIONS.get(usize::from(rank)));
        let known =
            known.or(self.rank.and(is_json_material(&self.path).then_some(&JSON_MATERIALS)));
        !self.in_zip && known.is_some_and(|extension| !self.path.ends_with(extension))
    }

    /// Of several entries for one real file, the least by this order stands for all. So a folder
    /// that is included within a project's own stays included.
    pub(super) fn precedence(&self) -> impl Ord + use<> {
        let start = if let Lookup::Location(start) = self.lookup { start } else { 0 };
        let depth = self.path[start..].matches('/').count();
        let is_passive = (self.rank.is_none(), !self.is_in_location());
        (self.standing, is_passive, !self.is_named, self.is_link, depth)
    }

    /// Its place in the load order, if it has one of an application's extensions.
    pub(super) fn rank_among(&self, extensions: &[String]) -> Option<u8> {
        let is_own = |extension: &String| split_path(&self.path).extension() == Some(extension);
        let position = extensions.iter().position(is_own)?;
        let rank = (SCRIPT_EXTENSIONS.len() + position).try_into().unwrap_or(u8::MAX);
        self.is_in_location().then_some(rank)
    }

    /// Its place in the load order, if it is a `.material.json` and the dialect has those.
    pub(super) fn rank_as_json(&self, dialect: Dialect) -> Option<u8> {
        let is_loaded = dialect.has_datablocks() && is_json_material(&self.path);
        (is_loaded && self.is_in_location()).then_some(u8::MAX)
    }

    /// Within a location, a zip keeps the order of its directory, and a folder goes by path.
    pub(super) fn listing_order(&self) -> (u32, Option<&str>) {
        (self.location, (!self.in_zip).then_some(&self.path))
    }
}

/// Something that a listing leaves out.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) code: Code,
    pub(super) path: String,
    pub(super) message: String,
    pub(super) help: Option<&'static str>,
    /// The line of a `resources.cfg` that names it.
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

/// The places on disk that a listing was made from.
#[derive(Debug, Default)]
pub(crate) struct Places {
    /// The folders, archives and configuration files that decide what is listed.
    pub(crate) watched: Vec<PathBuf>,
    /// The folders that were given, that a `resources.cfg` names, or that a link leads to.
    pub(crate) folders: Vec<PathBuf>,
    /// The folders of the scripts that were named one by one.
    pub(crate) folders_of_scripts: HashSet<PathBuf>,
    /// The folders and archives that are not loaded, but whose files can name the loaded ones.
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
    /// The names of the present loader's groups, from group 1 on.
    pub(super) groups: Vec<SmolStr>,
}

impl Listing {
    pub(super) fn new(disk: Arc<dyn Disk>, dialect: Dialect, encoding: Encoding) -> Self {
        let (entries, faults, places, groups) = Default::default();
        Self { disk, dialect, encoding, entries, faults, places, groups }
    }

    /// Adds a file. As in OGRE, one is skipped if its name or a folder's starts with a dot.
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
