//! Telling the client of the diagnostics that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use lsp_server::Notification;
use serde_json::{Value, json};

use super::convert::Converter;
use super::state::State;

#[derive(Default)]
pub(super) struct Publisher {
    /// What the client shows now.
    shown: BTreeMap<PathBuf, Vec<Value>>,
    /// The files that are told even if nothing has changed.
    pub(super) waiting: BTreeSet<PathBuf>,
}

impl Publisher {
    pub(super) fn news(&mut self, state: &State) -> Vec<Notification> {
        let mut converter = Converter::new(state);
        let found = state.workspace.diagnostics().into_iter();
        let now: BTreeMap<_, Vec<_>> = found
            .map(|(path, all)| (path, all.into_iter().map(|it| converter.diagnostic(it)).collect()))
            .collect();
        let before = std::mem::replace(&mut self.shown, now);
        let all = before.keys().chain(self.shown.keys());
        let changed = all.filter(|path| before.get(*path) != self.shown.get(*path));
        let mut paths = std::mem::take(&mut self.waiting);
        paths.extend(changed.cloned());
        let tell = |path: PathBuf| {
            let diagnostics = self.shown.get(&path).map_or(&[][..], Vec::as_slice);
            let mut params = json!({ "uri": converter.uri(&path), "diagnostics": diagnostics });
            if let Some(file) = state.open.get(&path) {
                params["version"] = file.version.clone();
            }
            Notification { method: "textDocument/publishDiagnostics".to_owned(), params }
        };
        paths.into_iter().map(tell).collect()
    }
}
