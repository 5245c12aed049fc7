//! Telling the client of the diagnostics that have changed.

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
    /// What the client shows now.
    shown: BTreeMap<PathBuf, Vec<Diagnostic>>,
    /// The files that are told even if nothing has changed.
    pub(super) waiting: BTreeSet<PathBuf>,
}

impl Publisher {
    pub(super) fn news(&mut self, state: &State) -> Vec<Notification> {
        let before = std::mem::replace(&mut self.shown, state.workspace.diagnostics());
        let gone = before.keys().filter(|path| !self.shown.contains_key(*path));
        let is_news = |path, now: &[_]| before.get(path).is_none_or(|old| !look_alike(old, now));
        let changed = self.shown.iter().filter(|(path, now)| is_news(*path, now));
        let mut paths = std::mem::take(&mut self.waiting);
        paths.extend(changed.map(|(path, _)| path).chain(gone).cloned());
        let mut converter = Converter::new(state);
        let tell = |path: PathBuf| {
            let found = self.shown.get(&path).into_iter().flatten();
            // The client knows a file by the path through its workspace folder, links and all.
            let known = self.shown.get(&path).or(before.get(&path)).into_iter().flatten();
            let spelt = known.filter_map(|it| it.span().source().path()).next();
            let params = PublishDiagnosticsParams {
                uri: converter.uri(spelt.unwrap_or(&path)),
                version: state.open.get(&path).and_then(|file| file.version),
                diagnostics: found.map(|it| converter.diagnostic(it)).collect(),
            };
            Notification::new("textDocument/publishDiagnostics".to_owned(), params)
        };
        paths.into_iter().map(tell).collect()
    }
}

/// Equal offsets are equal lines and columns only if the texts are the same too.
fn look_alike(before: &[Diagnostic], now: &[Diagnostic]) -> bool {
    fn sources(all: &[Diagnostic]) -> impl Iterator<Item = &Source> {
        let spans =
            all.iter().flat_map(|it| it.related().iter().map(Related::span).chain([it.span()]));
        spans.map(Span::source)
    }
    let mut seen = HashSet::default();
    let mut pairs = sources(before).zip(sources(now));
    before == now && pairs.all(|(old, new)| !seen.insert(new.id()) || old.text() == new.text())
}
