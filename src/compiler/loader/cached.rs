//! Reading through a catalogue's [`ReadCache`](super::cache::ReadCache).

use std::any::{Any, TypeId};
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

#[cfg(feature = "cli")]
use super::Catalogue;
use super::File;
use super::cache::{CachedFile, MAX_CACHED_BYTES, Stamp};

#[cfg(feature = "cli")]
impl Catalogue {
    /// Copies the cached data of an `earlier` catalogue, for the files that have not changed since.
    pub(crate) fn inherit_cache(&self, earlier: &Self) {
        let rules = |files: &Self| (files.rules.encoding, files.rules.size_limit);
        let (Some(new), Some(old)) = (&self.cache, &earlier.cache) else { return };
        if Arc::ptr_eq(new, old) || rules(self) != rules(earlier) {
            return;
        }
        let (mut new, old) = (new.files(), old.files());
        for file in self.listed_files() {
            let is_same = |cached: &&CachedFile| {
                (&cached.label, cached.real_path.as_deref()) == (&file.label(), file.real_path())
                    && cached.stamp.is_some()
                    && cached.stamp == file.real_path().and_then(Stamp::of)
            };
            if let Some(cached) = old.by_id.get(&file.id()).filter(is_same) {
                new.bytes += cached.bytes;
                new.by_id.insert(file.id(), cached.clone());
            }
        }
    }

    /// Returns `true` if anything has been read from the file at `real_path`.
    pub(crate) fn has_read(&self, real_path: &Path) -> bool {
        let is_cached = |cache: &Arc<super::cache::ReadCache>| {
            let files = cache.files();
            files.by_id.values().any(|cached| cached.real_path.as_deref() == Some(real_path))
        };
        self.paths_read().any(|path| path == real_path) || self.cache.iter().any(is_cached)
    }
}

impl File<'_> {
    /// Returns the cached result of `read`, calling it if necessary.
    ///
    /// `read` returns a value and its size in bytes. The value must depend only on this file, the
    /// dialect and `variant`.
    pub(crate) fn cached<T: Any + Send + Sync>(
        self,
        variant: &str,
        read: impl FnOnce() -> (T, usize),
    ) -> Arc<T> {
        let Some(cache) = self.catalogue.cache.as_ref().filter(|_| self.replacement().is_none())
        else {
            return Arc::new(read().0);
        };
        let (id, key) = (self.id(), (TypeId::of::<T>(), self.rules().dialect, variant.into()));
        let known = cache.files().by_id.get(&id).and_then(|file| file.values.get(&key).cloned());
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return value;
        }
        let stamp = self.real_path().and_then(Stamp::of);
        let (value, bytes) = read();
        let (value, mut files) = (Arc::new(value), cache.files());
        if files.bytes > MAX_CACHED_BYTES {
            // Drop the values but keep the entries, so that changes to these files are still
            // noticed.
            files
                .by_id
                .values_mut()
                .for_each(|file| (file.values, file.bytes) = Default::default());
            files.bytes = 0;
        }
        files.bytes += bytes;
        let file = files.by_id.entry(id).or_insert_with(|| {
            let (label, real_path) = (self.label(), self.real_path().map(Path::to_owned));
            CachedFile { label, real_path, stamp, values: HashMap::default(), bytes: 0 }
        });
        file.bytes += bytes;
        file.values.insert(key, value.clone());
        value
    }
}
