#![doc = include_str!("../README.md")]
//!
//! # The stages
//!
//! | Stage | Module | Call |
//! |---|---|---|
//! | Tokens and the concrete tree | [`syntax`] | [`syntax::parse`] |
//! | The abstract tree | [`ast`] | [`Compiler::parse`] |
//! | Imports, inheritance, variables | [`resolve`] | [`Compiler::resolve`] |
//! | Typed data | [`model`], [`translate`] | [`Compiler::compile`] |
//! | The whole project, dependencies | [`pipeline`] | [`Compiler::check`] |
//! | Back to text | [`mod@write`], [`mod@format`] | [`write::Writer`], [`Compiler::format`] |
//! | Fixes, upgrading, renaming | [`mend`] | [`Compiler::fix`], [`Compiler::upgrade`] |
//! | Causes and changes | [`explain`], [`compare`] | [`Compiler::explain`] |
//! | The project file, baselines | `project` | `project::Settings` |
//! | Changing files | `save` | [`Edits`], `save::Changes` |
//!
//! # Guarantees
//!
//! - No input makes the library panic, hang or overflow the stack: see [`Limits`].
//! - A fault in a script is a [`Diagnostic`] beside the result, and whatever is intact is kept.
//! - The result depends only on the input, never on hashing or on threads.
//! - The library starts no thread unless asked, and prints only for a `build.rs`.

#![forbid(unsafe_code)]
#![deny(missing_docs)]
#![warn(missing_debug_implementations)]

mod asset;
pub mod ast;
mod class;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod compare;
mod compiler;
pub mod diagnostic;
mod dialect;
pub mod dictionary;
#[cfg(feature = "cli")]
mod editor;
pub mod explain;
#[cfg(any(feature = "export", feature = "sdf"))]
pub mod export;
pub mod format;
mod index;
#[cfg(feature = "json")]
pub mod json;
mod limits;
pub mod listener;
pub mod loader;
#[cfg(feature = "cli")]
mod lsp;
mod memory;
pub mod mend;
pub mod model;
#[cfg(any(feature = "export", feature = "save", feature = "sdf"))]
mod paths;
pub mod pipeline;
mod platform;
#[cfg(feature = "project")]
pub mod project;
pub mod resolve;
#[cfg(feature = "save")]
pub mod save;
mod source;
pub mod syntax;
#[cfg(feature = "proptest")]
pub mod testing;
pub mod text;
pub mod translate;
pub mod write;

pub use compiler::{Compilation, Compiler, CompilerBuilder};
pub use diagnostic::Diagnostic;
pub use dialect::Dialect;
pub use dictionary::Properties;
pub use limits::Limits;
pub use listener::Listener;
pub use loader::Loader;
pub use source::{EditError, Edits, Encoding, Source, Span, UnknownName};
pub use translate::Translator;

/// Has the examples in the manual run with those in the code.
#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
