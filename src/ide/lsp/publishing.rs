//! Publishes the diagnostics that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::HashSet;
use gen_lsp_types::PublishDiagnosticsParams;
use lsp_server::Notification;

use super::convert::Converter;
use super::state::State;
use crate::base::diagnostic::Related;
use crate::{Diagnostic, Source, Span};

#[derive(Default)]
pub(super) struct Publisher {
    /// The diagnostics that the client currently shows.
    shown: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// The files whose diagnostics must be published even if they have not changed.
    pub(super) waiting: BTreeSet<PathBuf>,
}

impl Publisher {
    pub(super) fn updates(&mut self, state: &State) -> Vec<Notification> {
        let before = std::mem::replace(&mut self.shown, state.workspace.diagnostics());
        let gone = before.keys().filter(|path| !self.shown.contains_key(*path));
        let has_changed =
            |path, now: &[_]| before.get(path).is_none_or(|old| !look_alike(old, now));
        let changed = self.shown.iter().filter(|(path, now)| has_changed(*path, now));
        let mut paths = std::mem::take(&mut self.waiting);
        paths.extend(changed.map(|(path, _)| path).chain(gone).cloned());
        let mut converter = Converter::new(state);
        let notify = |path: PathBuf| {
            let found = self.shown.get(&path).into_iter().flatten();
            // The client knows a file by its path under the workspace folder, without resolving
            // symbolic links.
            let known = self.shown.get(&path).or(before.get(&path)).into_iter().flatten();
            let client_path =
                known.filter_map(|diagnostic| diagnostic.span().source().path()).next();
            let params = PublishDiagnosticsParams {
                uri: converter.uri(client_path.unwrap_or(&path)),
                version: state.open.get(&path).and_then(|file| file.version),
                diagnostics: found.map(|diagnostic| converter.diagnostic(diagnostic)).collect(),
            };
            Notification::new("textDocument/publishDiagnostics".to_owned(), params)
        };
        paths.into_iter().map(notify).collect()
    }
}

/// Returns whether the client would show both lists in the same way. Equal offsets mean equal lines
/// and columns only if the texts are equal too.
fn look_alike(before: &[Diagnostic], now: &[Diagnostic]) -> bool {
    fn sources(all: &[Diagnostic]) -> impl Iterator<Item = &Source> {
        let spans = all.iter().flat_map(|diagnostic| {
            diagnostic.related().iter().map(Related::span).chain([diagnostic.span()])
        });
        spans.map(Span::source)
    }
    let mut seen = HashSet::default();
    let mut pairs = sources(before).zip(sources(now));
    before == now && pairs.all(|(old, new)| !seen.insert(new.id()) || old.text() == new.text())
}
