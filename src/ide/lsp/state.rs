//! What the server knows of its client.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use super::positions::Unit;
use crate::ide::editor::Workspace;

pub(super) struct OpenFile {
    /// As the client spells it.
    pub(super) uri: String,
    pub(super) text: String,
    pub(super) version: Value,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) workspace: Workspace,
    /// By their real paths.
    pub(super) open: BTreeMap<PathBuf, OpenFile>,
    pub(super) unit: Unit,
}
