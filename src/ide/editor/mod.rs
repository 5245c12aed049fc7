//! What an editor asks of a project. It speaks of spans and offsets, and knows no protocol.
//!
//! A [`Workspace`] holds the unsaved text and the projects. Each other file adds one kind of query
//! to a [`Document`], and takes the rules from the dictionaries, the index and the compiler.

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
pub(crate) use completion::{Completion, Sort};
pub(crate) use document::Document;
pub(crate) use matching::narrow;
pub(crate) use outline::Symbol;
pub(crate) use workspace::Workspace;
