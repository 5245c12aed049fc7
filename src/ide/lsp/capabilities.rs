//! The answer to `initialize`.

use std::path::PathBuf;

use gen_lsp_types::*;
use serde::Deserialize;
use serde_json::Value;

use super::client::Client;
use super::positions::Unit;
use super::state::State;
use super::uri::path_in;

pub(super) const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.ogre-script");

pub(super) fn folders_in(list: &Value) -> impl Iterator<Item = PathBuf> {
    let folders = list.as_array().into_iter().flatten();
    folders.flat_map(|folder| Uri::deserialize(&folder["uri"])).map(|uri| path_in(&uri))
}

/// Handles `initialize`. The parameters are read one by one, since clients leave out some that the
/// protocol requires.
pub(super) fn initialize(state: &mut State, params: &Value) -> InitializeResult {
    use PositionEncodingKind::{UTF8, UTF16};
    let client = ClientCapabilities::deserialize(&params["capabilities"]).unwrap_or_default();
    // A client lists the encodings in order of preference.
    let mut offered =
        client.general.iter().flat_map(|general| general.position_encodings.iter().flatten());
    let encoding =
        offered.find(|encoding| [UTF8, UTF16].contains(encoding)).cloned().unwrap_or(UTF16);
    state.unit = if encoding == UTF8 { Unit::Utf8 } else { Unit::Utf16 };
    state.client = Client::new(client);

    let mut folders = Vec::from_iter(folders_in(&params["workspaceFolders"]));
    if folders.is_empty() {
        folders.extend(Uri::deserialize(&params["rootUri"]).map(|uri| path_in(&uri)));
    }
    state.workspace.change_folders(|known| *known = folders);

    let (name, version) = (env!("CARGO_PKG_NAME").into(), Some(env!("CARGO_PKG_VERSION").into()));
    InitializeResult {
        capabilities: server_capabilities(&state.client, encoding),
        server_info: Some(ServerInfo { name, version }),
    }
}

fn server_capabilities(client: &Client, encoding: PositionEncodingKind) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let trigger_characters = Some(["$", "\"", "/"].map(String::from).into());
    let rename = RenameOptions { prepare_provider: Some(true), ..Default::default() };
    let code_action_kinds = Some(vec![CodeActionKind::QuickFix, FIX_ALL]);
    let actions = CodeActionOptions { code_action_kinds, ..Default::default() };
    let workspace_folders = Some(WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(true.into()),
    });
    ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(if client.prepares_renames() { rename.into() } else { true.into() }),
        code_action_provider: client.supports_code_actions().then(|| actions.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        document_formatting_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        color_provider: Some(true.into()),
        workspace: Some(WorkspaceOptions { workspace_folders, ..Default::default() }),
        ..Default::default()
    }
}
