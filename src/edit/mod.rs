//! The commands that change files. Each gives a plan, which `save` shows or commits.

mod fix;
pub mod format;
mod project;
mod proof;
mod rename;
mod revision;
#[cfg(feature = "save")]
pub mod save;
mod trial;
mod upgrade;

pub use fix::Fixes;
pub use rename::{NameKind, RenameError};
pub use revision::{FileChange, Revision};
