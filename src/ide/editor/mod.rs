//! The queries that an editor makes on a project. They work with spans and offsets, and are
//! independent of any protocol.
//!
//! A [`Workspace`] holds the unsaved text and the projects. Each of the other modules adds one kind
//! of query to [`Document`], and takes its rules from the dictionaries, the index and the compiler.

mod actions;
mod analysis;
mod buffers;
mod colours;
mod completion;
mod cursor;
mod document;
mod fitting;
#[cfg(test)]
mod highlighting_tests;
mod hover;
mod inheritance;
mod json;
mod markdown;
mod matching;
mod navigation;
mod outline;
mod rows;
mod uniforms;
mod workspace;

pub(crate) use actions::TextChange;
pub(crate) use colours::colour_text;
pub(crate) use completion::{Completion, CompletionKind};
pub(crate) use document::Document;
pub(crate) use matching::narrow;
pub(crate) use outline::Symbol;
pub(crate) use workspace::Workspace;
