//! The grammars of OGRE 1.10's fonts and overlays, which it reads line by line.
//!
//! They build the same kind of tree as the script grammar does. Their EBNF is in
//! `grammar/ogre-1.10-lines.ebnf`.

mod recovery;
mod structure;
mod tokens;

pub(super) use structure::{fonts, overlays};
