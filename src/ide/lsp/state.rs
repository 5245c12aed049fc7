//! What the server knows of its client.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gen_lsp_types::Uri;

use super::client::Client;
use super::positions::Unit;
use crate::ide::editor::Workspace;

pub(super) struct OpenFile {
    /// The URI as the client spells it.
    pub(super) uri: Uri,
    pub(super) text: String,
    pub(super) version: Option<i32>,
    /// Whether a change may have been missed, so that `text` may differ from the client's.
    pub(super) is_out_of_sync: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) workspace: Workspace,
    /// The open files, keyed by their real paths.
    pub(super) open: BTreeMap<PathBuf, OpenFile>,
    pub(super) unit: Unit,
    pub(super) client: Client,
}
