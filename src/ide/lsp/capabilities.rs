//! The answer to `initialize`.

use serde_json::{Value, json};

use super::positions::Unit;
use super::state::State;
use super::uri::path_in;

pub(super) const QUICK_FIX: &str = "quickfix";
pub(super) const FIX_ALL: &str = "source.fixAll.ogre-script";

pub(super) fn folders_in(list: &Value) -> impl Iterator<Item = std::path::PathBuf> {
    let folders = list.as_array().into_iter().flatten();
    folders.filter_map(|folder| folder["uri"].as_str()).map(path_in)
}

pub(super) fn initialize(state: &mut State, params: &Value) -> Value {
    const INCREMENTAL: u8 = 2;
    // A client lists the encodings in the order in which it likes them.
    let offered = params["capabilities"]["general"]["positionEncodings"].as_array();
    let mut offered = offered.into_iter().flatten().filter_map(Value::as_str);
    let encoding = offered.find(|it| ["utf-8", "utf-16"].contains(it)).unwrap_or("utf-16");
    state.unit = if encoding == "utf-8" { Unit::Utf8 } else { Unit::Utf16 };

    let mut folders = Vec::from_iter(folders_in(&params["workspaceFolders"]));
    if folders.is_empty() {
        folders.extend(params["rootUri"].as_str().map(path_in));
    }
    state.workspace.change_folders(|known| *known = folders);

    let capabilities = json!({
        "positionEncoding": encoding,
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
        "completionProvider": { "triggerCharacters": ["$", "\"", "/"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": [QUICK_FIX, FIX_ALL] },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "documentFormattingProvider": true,
        "foldingRangeProvider": true,
        "colorProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    });
    let info = json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") });
    json!({ "capabilities": capabilities, "serverInfo": info })
}
