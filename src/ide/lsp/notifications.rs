//! Handles the notifications that a client sends.

use std::path::PathBuf;

use gen_lsp_types::TextDocumentContentChangeEvent as Change;
use gen_lsp_types::{FileChangeType, FileEvent, Uri};
use serde::Deserialize;
use serde_json::Value;

use super::capabilities::folders_in;
use super::positions::{Positions, Unit};
use super::state::{OpenFile, State};
use super::uri::path_in;
use crate::base::paths::real_path;

/// What a notification has made out of date.
pub(super) enum Stale {
    /// The text of this file. Its diagnostics must be published again, even if they have not
    /// changed.
    Text(PathBuf),
    Disk,
}

/// Handles a notification, and returns what it has made out of date. Returns `None` if it changes
/// nothing or is malformed, since there is no way to reply with an error.
pub(super) fn handle(state: &mut State, method: &str, params: &Value) -> Option<Stale> {
    let document = &params["textDocument"];
    let uri = Uri::deserialize(&document["uri"]).unwrap_or("".into());
    let version = i32::deserialize(&document["version"]).ok();
    let client_path = path_in(&uri);
    let path = real_path(&client_path);
    match method {
        "textDocument/didOpen" => {
            let text = document["text"].as_str()?.to_owned();
            state.open.insert(path.clone(), OpenFile { uri, text, version, is_out_of_sync: false });
        }
        "textDocument/didChange" => {
            let file = state.open.get_mut(&path)?;
            let changes = params["contentChanges"].as_array();
            file.is_out_of_sync |= changes.is_none();
            changes.into_iter().flatten().for_each(|change| apply(change, file, state.unit));
            file.version = version;
        }
        "textDocument/didClose" => _ = state.open.remove(&path)?,
        "textDocument/didSave" => return Some(Stale::Disk),
        "workspace/didChangeWatchedFiles" => {
            let changes = Vec::<FileEvent>::deserialize(&params["changes"]).unwrap_or_default();
            let is_irrelevant = |change: &FileEvent| {
                change.kind == FileChangeType::Changed
                    && !state.workspace.depends_on(&path_in(&change.uri))
            };
            return (changes.is_empty() || !changes.iter().all(is_irrelevant))
                .then_some(Stale::Disk);
        }
        "workspace/didChangeWorkspaceFolders" => {
            let removed = Vec::from_iter(folders_in(&params["event"]["removed"]));
            state.workspace.change_folders(|folders| {
                folders.retain(|folder| !removed.contains(folder));
                folders.extend(folders_in(&params["event"]["added"]));
            });
            return Some(Stale::Disk);
        }
        _ => return None,
    }
    state
        .workspace
        .set_text(&client_path, state.open.get(&path).map(|file| file.text.as_str().into()));
    Some(Stale::Text(path))
}

fn apply(change: &Value, file: &mut OpenFile, unit: Unit) {
    match Change::deserialize(change) {
        Ok(Change::TextDocumentContentChangePartial(part)) => {
            let positions = Positions::new("", &file.text, unit);
            let [start, end] = [part.range.start, part.range.end]
                .map(|position| positions.offset(&file.text, position));
            file.text.replace_range(start.min(end)..start.max(end), &part.text);
        }
        // A change with a malformed range is also parsed as this variant.
        Ok(Change::TextDocumentContentChangeWholeDocument(whole)) if change["range"].is_null() => {
            (file.text, file.is_out_of_sync) = (whole.text, false);
        }
        _ => file.is_out_of_sync = true,
    }
}
