//! The files that loaders have, and the rules by which each is found and loaded.

use std::fmt::Display;

use smol_str::SmolStr;

use crate::Span;
use crate::text::split_path;

/// In the order in which OGRE loads them.
const SCRIPT_EXTENSIONS: [&str; 7] =
    ["program", "material", "particle", "compositor", "os", "fontdef", "overlay"];

/// A script's place in the load order, going by its extension.
pub(crate) fn script_rank(path: &str, ignore_case: bool) -> Option<u8> {
    let (_, extension) = path.rsplit_once('.')?;
    let is_same = |known: &&str| {
        if ignore_case { known.eq_ignore_ascii_case(extension) } else { *known == extension }
    };
    SCRIPT_EXTENSIONS.iter().position(is_same).map(|rank| rank as u8)
}

/// Which names a file answers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lookup {
    /// Any ending of its path: every folder is a location.
    EveryFolder,
    /// Its path from its location, which starts at this offset.
    Location(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) path: SmolStr,
    pub(crate) lookup: Lookup,
    pub(crate) in_zip: bool,
    /// Its place in the load order, if it is compiled.
    pub(crate) rank: Option<u8>,
    /// Which of a `resources.cfg`'s groups it is in, and which location of that group.
    pub(crate) group: u16,
    pub(crate) location: u16,
    pub(crate) loader: usize,
}

impl Entry {
    /// Whether its file name alone finds it, as opposed to its being listed only to be pointed to.
    pub(crate) fn is_in_location(&self) -> bool {
        match self.lookup {
            Lookup::EveryFolder => true,
            Lookup::Location(start) => {
                self.group != 0 && (self.in_zip || !self.path[start..].contains('/'))
            }
        }
    }

    /// Its place in the load order, if it has one of an application's extensions.
    pub(super) fn rank_among(&self, extensions: &[String]) -> Option<u8> {
        let is_own = |extension: &String| split_path(&self.path).extension() == Some(extension);
        let position = extensions.iter().position(is_own).filter(|_| self.is_in_location())?;
        Some((SCRIPT_EXTENSIONS.len() + position).try_into().unwrap_or(u8::MAX))
    }
}

/// Something that cannot be listed.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) path: String,
    pub(super) reason: String,
    /// The line of a `resources.cfg` that names it.
    pub(super) line: Option<Span>,
}

/// Collects the files of a [`Loader`](super::Loader).
#[derive(Debug, Default)]
pub struct Listing {
    pub(super) entries: Vec<Entry>,
    pub(super) faults: Vec<Fault>,
}

impl Listing {
    /// Adds a file. As in OGRE, one is skipped if its name or a folder's starts with a dot.
    pub fn file(&mut self, path: &str) {
        self.add(path, false);
    }

    /// Reports a file or folder that cannot be listed.
    pub fn unreadable(&mut self, path: &str, reason: impl Display) {
        self.faults.push(Fault { path: path.to_owned(), reason: reason.to_string(), line: None });
    }

    /// A zip matches extensions in any letter case; a folder does so only on Windows.
    pub(super) fn add(&mut self, path: &str, in_zip: bool) {
        let is_hidden = memchr::memchr_iter(b'.', path.as_bytes())
            .any(|at| at == 0 || path.as_bytes()[at - 1] == b'/');
        if !is_hidden {
            self.push(
                path,
                Lookup::EveryFolder,
                in_zip,
                script_rank(path, in_zip || cfg!(windows)),
            );
        }
    }

    pub(super) fn push(&mut self, path: &str, lookup: Lookup, in_zip: bool, rank: Option<u8>) {
        self.entries.push(Entry {
            path: path.into(),
            lookup,
            in_zip,
            rank,
            group: 0,
            location: 0,
            loader: 0,
        });
    }
}
