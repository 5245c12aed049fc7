//! The commands that change files.

mod fixes;
mod format;
mod renaming;
mod saving;
mod upgrading;
