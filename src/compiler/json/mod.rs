//! Reading Ogre-Next's `.material.json` files, which define the same datablocks as `hlms` blocks.
//!
//! `syntax` parses a file, and `sections` walks it as the engine does. The engine looks up the keys
//! that it knows and ignores the rest, so `reader` records which keys were looked up, and reports
//! the others.

mod blocks;
mod datablock;
mod images;
mod kept;
mod pbs;
mod places;
mod reader;
mod sections;
mod syntax;
mod tree;
mod unlit;
mod untyped;

pub(crate) use images::Aliases;
pub(crate) use kept::{JOBS, Kept};
pub(crate) use places::Places;
pub(crate) use sections::{Contents, read};
#[cfg(feature = "export")]
pub(crate) use {
    blocks::{Blocks, named_blocks},
    tree::{Value, inside_of, key_of, members_of},
};
