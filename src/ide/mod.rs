//! An editor's queries, and the language server over them.

mod editor;
pub(crate) mod lsp;
