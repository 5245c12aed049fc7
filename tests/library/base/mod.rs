//! Sources, diagnostics and text.

mod bytes;
mod diagnostics;
pub mod files;
mod text;
