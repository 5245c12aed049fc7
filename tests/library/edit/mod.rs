//! The commands that change files.

mod fixes;
mod format;
#[cfg(feature = "pack")]
mod packing;
mod renaming;
mod revising;
mod saving;
mod upgrading;
