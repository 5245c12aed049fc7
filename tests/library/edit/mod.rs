//! The commands that change files.

mod fixes;
mod format;
mod renaming;
mod revising;
mod saving;
mod upgrading;
