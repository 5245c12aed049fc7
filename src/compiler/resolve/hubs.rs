//! A cache of the result of following a file's imports, shared by all the scripts that import that
//! file first.
//!
//! A hub is a file that imports many files, and that many scripts import. Without this cache, each
//! of those scripts would follow all of the hub's imports again. Only a script's first import is
//! shared, because the result of a later import depends on what is already in the table.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use super::library::{Library, Table};
use crate::Limits;
use crate::base::source::SourceId;
use crate::compiler::ast::{Import, Script};

/// No more hubs are cached once they list this many files in total. Each file uses about 250 bytes.
const MAX_CACHED_FILES: usize = 500_000;

/// The state of an importer after it has followed a hub's imports without finding any problem.
pub(super) struct Hub<'f> {
    pub(super) table: Arc<Table<'f>>,
    /// The loaded files, keyed by the names that they were imported under. Each value holds the
    /// file's library, and whether all of its objects are in the table.
    pub(super) loaded: HashMap<&'f str, (Option<Arc<Library<'f>>>, bool)>,
    pub(super) seen: HashSet<SourceId>,
    pub(super) scripts: Arc<[(&'f Script, Import<'f>)]>,
    pub(super) with_globals: Arc<[(&'f Script, Import<'f>)]>,
    pub(super) libraries: Arc<[Arc<Library<'f>>]>,
}

/// The cached hubs. They live as long as the resolver, so the address of a hub's list can be used
/// to identify that list.
#[derive(Default)]
pub(super) struct Hubs<'f>(Mutex<HubCache<'f>>);

#[derive(Default)]
struct HubCache<'f> {
    /// The hub for each file, with the limits that it was built under. It is `None` if the file's
    /// imports have a problem, because each importer must report that itself.
    by_source: HashMap<SourceId, (Limits, Option<Arc<Hub<'f>>>)>,
    files: usize,
}

impl<'f> Hubs<'f> {
    /// Returns the hub for `script`, calling `follow` to build it on first use.
    pub(super) fn get(
        &self,
        script: &Script,
        limits: &Limits,
        follow: impl FnOnce() -> Option<Hub<'f>>,
    ) -> Option<Arc<Hub<'f>>> {
        let (known, id) =
            (|| self.0.lock().unwrap_or_else(PoisonError::into_inner), script.source().id());
        let is_wanted = |known: &HubCache<'f>| {
            !known.by_source.contains_key(&id) && known.files < MAX_CACHED_FILES
        };
        if is_wanted(&known()) {
            let hub = follow().map(Arc::new);
            let mut known = known();
            // Another thread may have added the hub in the meantime.
            if is_wanted(&known) {
                known.files += hub.as_ref().map_or(0, |hub| hub.loaded.len() + hub.scripts.len());
                known.by_source.insert(id, (*limits, hub));
            }
        }
        known().by_source.get(&id).filter(|(made_with, _)| made_with == limits)?.1.clone()
    }
}
