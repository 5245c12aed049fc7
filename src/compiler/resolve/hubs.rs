//! The result of following a file's imports, kept for all the scripts that import that file first.
//!
//! A hub is a file that imports many and is imported by many. Each importer would otherwise follow
//! all of its imports again. Only a script's first import is shared, since what a later one gives
//! depends on what is in the table by then.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use super::library::{Library, Table};
use crate::Limits;
use crate::base::source::SourceId;
use crate::compiler::ast::{Import, Script};

/// A hub takes some 250 bytes for each of its files. Past so many in all, no more are kept.
const MOST_FILES_KEPT: usize = 500_000;

/// What an importer knows once it has followed the imports of a hub, and found no fault.
pub(super) struct Hub<'f> {
    pub(super) table: Arc<Table<'f>>,
    /// By the names that they were imported under: each file's library, and whether all of it is in
    /// the table.
    pub(super) loaded: HashMap<&'f str, (Option<Arc<Library<'f>>>, bool)>,
    pub(super) seen: HashSet<SourceId>,
    pub(super) scripts: Arc<[(&'f Script, Import<'f>)]>,
    pub(super) with_globals: Arc<[(&'f Script, Import<'f>)]>,
    pub(super) libraries: Arc<[Arc<Library<'f>>]>,
}

/// No hub is dropped before the resolver, so the address of one of its lists stands for that list.
#[derive(Default)]
pub(super) struct Hubs<'f>(Mutex<Known<'f>>);

#[derive(Default)]
struct Known<'f> {
    /// `None` for a file whose imports have a fault, which each importer must find for itself.
    by_source: HashMap<SourceId, (Limits, Option<Arc<Hub<'f>>>)>,
    files: usize,
}

impl<'f> Hubs<'f> {
    /// The hub for `script`, which `follow` makes if this is the first time.
    pub(super) fn get(
        &self,
        script: &Script,
        limits: &Limits,
        follow: impl FnOnce() -> Option<Hub<'f>>,
    ) -> Option<Arc<Hub<'f>>> {
        let (known, id) =
            (|| self.0.lock().unwrap_or_else(PoisonError::into_inner), script.source().id());
        let is_wanted =
            |known: &Known<'f>| !known.by_source.contains_key(&id) && known.files < MOST_FILES_KEPT;
        if is_wanted(&known()) {
            let hub = follow().map(Arc::new);
            let mut known = known();
            // Another thread can have been quicker.
            if is_wanted(&known) {
                known.files += hub.as_ref().map_or(0, |hub| hub.loaded.len() + hub.scripts.len());
                known.by_source.insert(id, (*limits, hub));
            }
        }
        known().by_source.get(&id).filter(|(made_with, _)| made_with == limits)?.1.clone()
    }
}
