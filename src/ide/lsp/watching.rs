//! Noticing changes on disk, which many clients do not report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::event::ModifyKind::{Any, Data};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

pub(super) struct Watch {
    /// Without one, the server still hears of what the client reports.
    watcher: Option<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
}

/// Editors and version control keep hidden files, which no project has. Only Git's rules count.
fn is_visible(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name == ".gitignore" || !name.as_encoded_bytes().starts_with(b"."))
}

impl Watch {
    /// `on_change` is given the files whose content has changed, or `None` for any other change.
    pub(super) fn new(on_change: impl Fn(Option<Vec<PathBuf>>) + Send + 'static) -> Self {
        let matters =
            |it: &Event| !it.kind.is_access() && it.paths.iter().any(|path| is_visible(path));
        let handler = move |event: notify::Result<Event>| {
            if let Some(event) = event.ok().filter(|event| event.need_rescan() || matters(event)) {
                let is_rewrite = matches!(event.kind, EventKind::Modify(Data(_) | Any));
                on_change((is_rewrite && !event.need_rescan()).then_some(event.paths));
            }
        };
        Self { watcher: notify::recommended_watcher(handler).ok(), folders: BTreeSet::new() }
    }

    /// A folder may have been removed and made again, so each is asked for anew. Returns whether
    /// one has come to be watched after the start, since a change to it may have been missed.
    pub(super) fn only(&mut self, folders: BTreeSet<PathBuf>) -> bool {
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
