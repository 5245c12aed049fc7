//! What has been read from meshes, images and shaders, for a caller that checks them many times.
//!
//! An editor checks after each edit, and a fix after each trial, while those files stay the same.

use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use smol_str::SmolStr;

use super::listing::FileId;
use crate::Dialect;
use crate::base::source::Label;

/// Past this many bytes, the cache starts again.
pub(super) const MOST_BYTES: usize = 256 << 20;

/// Some file systems keep times to two seconds. A file that is younger than that may change again
/// and keep its time.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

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
    /// From before it was read. `None` if a later change might not show in it.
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
    /// A file in a zip has the zip's.
    pub(super) fn of(real_path: &Path) -> Option<Self> {
        let metadata = real_path.ancestors().find_map(|path| path.metadata().ok())?;
        // A copy can keep the time of its original, but not the time of its inode.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            let seconds = u64::try_from(metadata.ctime()).ok()?;
            let since_epoch = Duration::new(seconds, metadata.ctime_nsec().try_into().ok()?);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)?
        };
        #[cfg(not(unix))]
        let changed = metadata.modified().ok()?;
        let is_settled = changed.elapsed().is_ok_and(|age| age > COARSEST_CLOCK);
        (metadata.is_file() && is_settled).then_some(Self { length: metadata.len(), changed })
    }
}

impl ReadCache {
    pub(super) fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
