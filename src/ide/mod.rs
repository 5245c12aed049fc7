//! The queries that an editor needs, and the language server that answers them.

mod editor;
pub(crate) mod lsp;
