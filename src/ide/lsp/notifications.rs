//! What a client tells the server.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use super::capabilities::folders_in;
use super::positions::{Positions, Range};
use super::state::{OpenFile, State};
use super::uri::path_in;
use crate::base::paths::real_path;

#[derive(Deserialize)]
struct Change {
    /// `None` for the whole text.
    range: Option<Range>,
    text: String,
}

/// What a notification has made out of date.
pub(super) enum Stale {
    /// The text of this file, which waits to hear of its diagnostics even if they are the same.
    Text(PathBuf),
    Disk,
}

/// `None` if it changes nothing, or is not well formed. There is no way to answer a notification.
pub(super) fn take(state: &mut State, method: &str, params: &Value) -> Option<Stale> {
    let document = &params["textDocument"];
    let (uri, version) =
        (document["uri"].as_str().unwrap_or_default(), document["version"].clone());
    let spelt = path_in(uri);
    let path = real_path(&spelt);
    match method {
        "textDocument/didOpen" => {
            let text = document["text"].as_str()?.to_owned();
            state.open.insert(path.clone(), OpenFile { uri: uri.to_owned(), text, version });
        }
        "textDocument/didChange" => {
            let file = state.open.get_mut(&path)?;
            for Change { range, text } in Vec::deserialize(&params["contentChanges"]).ok()? {
                let range = range.map_or(0..file.text.len(), |Range { start, end }| {
                    let positions = Positions::new("", &file.text, state.unit);
                    let [start, end] = [start, end].map(|it| positions.offset(&file.text, it));
                    start.min(end)..start.max(end)
                });
                file.text.replace_range(range, &text);
            }
            file.version = version;
        }
        "textDocument/didClose" => _ = state.open.remove(&path)?,
        "textDocument/didSave" | "workspace/didChangeWatchedFiles" => return Some(Stale::Disk),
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
    state.workspace.set_text(&spelt, state.open.get(&path).map(|file| file.text.as_str().into()));
    Some(Stale::Text(path))
}
