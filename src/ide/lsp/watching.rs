//! Watches for changes on disk, which many clients do not report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::ModifyKind::{Any, Data};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

pub(super) struct Watch {
    /// The watcher, or `None` if it could not be created. The server then relies on the changes
    /// that the client reports.
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

/// Returns whether a change to `path` can matter. Editors and version control write hidden files,
/// which are in no project. The exception is `.gitignore`.
fn is_visible(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name == ".gitignore" || !name.as_encoded_bytes().starts_with(b"."))
}

impl Watch {
    /// Creates a watcher. `on_change` gets the files whose contents have changed, or `None` for any
    /// other kind of change.
    pub(super) fn new(on_change: impl Fn(Option<Vec<PathBuf>>) + Send + 'static) -> Self {
        let matters = |event: &Event| {
            !event.kind.is_access() && event.paths.iter().any(|path| is_visible(path))
        };
        let handler = move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| event.need_rescan() || matters(event)) {
                let is_rewrite = matches!(event.kind, EventKind::Modify(Data(_) | Any));
                on_change((is_rewrite && !event.need_rescan()).then_some(event.paths));
            }
        };
        Self { watcher: notify::recommended_watcher(handler).ok(), folders: BTreeSet::new() }
    }

    /// Watches exactly these folders. Each is registered again, since it may have been removed and
    /// recreated.
    ///
    /// Returns whether a folder was added after the first call, in which case a change to it may
    /// have been missed.
    pub(super) fn set_folders(&mut self, folders: BTreeSet<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let has_new = !self.folders.is_empty() && !folders.is_subset(&self.folders);
        for gone in self.folders.difference(&folders) {
            let _ = watcher.unwatch(gone);
        }
        for folder in &folders {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        self.folders = folders;
        has_new
    }
}
