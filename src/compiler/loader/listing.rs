//! The files that loaders have, and the rules by which each is found and loaded.

use std::fmt::Display;
use std::path::PathBuf;

use foldhash::HashSet;
use smol_str::SmolStr;

use super::kinds::{SCRIPT_EXTENSIONS, script_rank};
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

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) path: SmolStr,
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
            lookup,
            in_zip: false,
            is_named: false,
            rank: None,
            home: Home::default(),
            location: 0,
        }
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
        (self.is_named || (self.rank.is_none() && self.is_in_location()))
            && script_rank(&self.path, true).is_some()
            && script_rank(&self.path, false).is_none()
    }

    /// Its place in the load order, if it has one of an application's extensions.
    pub(super) fn rank_among(&self, extensions: &[String]) -> Option<u8> {
        let is_own = |extension: &String| split_path(&self.path).extension() == Some(extension);
        let position = extensions.iter().position(is_own)?;
        let rank = (SCRIPT_EXTENSIONS.len() + position).try_into().unwrap_or(u8::MAX);
        self.is_in_location().then_some(rank)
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
    /// The folders that were given, or that a `resources.cfg` names.
    pub(crate) folders: Vec<PathBuf>,
    /// The folders of the scripts that were named one by one.
    pub(crate) folders_of_scripts: HashSet<PathBuf>,
    /// The folders and archives of the groups that were not selected.
    pub(crate) unselected: Vec<PathBuf>,
    /// A folder whose other files, such as source code, can name the group's.
    pub(crate) surroundings: Option<PathBuf>,
}

/// Collects the files of a [`Loader`](super::Loader).
#[derive(Debug, Default)]
pub struct Listing {
    pub(super) dialect: Dialect,
    pub(super) encoding: Encoding,
    pub(crate) entries: Vec<Entry>,
    pub(super) faults: Vec<Fault>,
    pub(crate) places: Places,
    /// The names of the present loader's groups, from group 1 on.
    pub(super) groups: Vec<SmolStr>,
}

impl Listing {
    pub(super) fn new(dialect: Dialect, encoding: Encoding) -> Self {
        Self { dialect, encoding, ..Self::default() }
    }

    /// Adds a file. As in OGRE, one is skipped if its name or a folder's starts with a dot.
    pub fn file(&mut self, path: &str) {
        let is_hidden = memchr::memchr_iter(b'.', path.as_bytes())
            .any(|at| at == 0 || path.as_bytes()[at - 1] == b'/');
        if !is_hidden {
            // A folder matches extensions in any letter case only on Windows.
            let rank = script_rank(path, cfg!(windows));
            self.entries.push(Entry { rank, ..Entry::new(path, Lookup::EveryFolder) });
        }
    }

    /// Reports a file or folder that cannot be listed.
    pub fn unreadable(&mut self, path: &str, reason: impl Display) {
        self.faults.push(Fault::unreadable(path, reason));
    }
}
