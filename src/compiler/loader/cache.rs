//! A cache of the data read from meshes, images and shaders, for callers that check them
//! repeatedly.
//!
//! An editor runs the checks after every edit, and fixing runs them after every attempt, but those
//! files rarely change in between.

use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use smol_str::SmolStr;

use super::listing::FileId;
use crate::Dialect;
use crate::base::source::Label;

/// The cache is cleared when it grows beyond this many bytes.
pub(super) const MAX_CACHED_BYTES: usize = 256 << 20;

/// The coarsest resolution of a file system's timestamps. A file that changed more recently than
/// this could change again without getting a new timestamp.
const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct ReadCache(Mutex<Files>);

#[derive(Default)]
pub(super) struct Files {
    pub(super) by_id: HashMap<FileId, CachedFile>,
    pub(super) bytes: usize,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(super) struct CachedFile {
    pub(super) label: Label,
    pub(super) real_path: Option<PathBuf>,
    /// The file's stamp from just before it was read, or `None` if a later change might not alter
    /// the stamp.
    pub(super) stamp: Option<Stamp>,
    pub(super) values: HashMap<(TypeId, Dialect, SmolStr), Arc<dyn Any + Send + Sync>>,
    pub(super) bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    length: u64,
    changed: SystemTime,
}

impl Stamp {
    /// Returns the length and timestamp of a file, or `None` if they cannot be relied on. For a
    /// file in a zip, they are those of the archive.
    pub(super) fn of(real_path: &Path) -> Option<Self> {
        let metadata = real_path.ancestors().find_map(|path| path.metadata().ok())?;
        // Use `ctime`, because a copied file can keep the modification time of its original.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let seconds = u64::try_from(metadata.ctime()).ok()?;
            let since_epoch = Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)?
        };
        #[cfg(not(unix))]
        let changed = metadata.modified().ok()?;
        let is_settled = changed.elapsed().is_ok_and(|age| age > TIMESTAMP_RESOLUTION);
        (metadata.is_file() && is_settled).then_some(Self { length: metadata.len(), changed })
    }
}

impl ReadCache {
    pub(super) fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
