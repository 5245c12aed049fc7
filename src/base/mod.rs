//! The foundations that every other folder uses: sources and spans, diagnostics, dialects, limits,
//! and OGRE's rules for text.

pub(crate) mod class;
pub mod diagnostic;
pub(crate) mod dialect;
pub(crate) mod kinds;
pub(crate) mod limits;
pub(crate) mod memory;
pub(crate) mod paths;
pub(crate) mod platform;
pub(crate) mod sorting;
pub(crate) mod source;
pub mod text;
