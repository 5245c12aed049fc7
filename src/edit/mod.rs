//! The operations that change files. Each returns a plan, which `save` can show as a diff or write
//! to disk.

mod draft;
mod fix;
pub mod format;
mod outside;
#[cfg(feature = "pack")]
mod pack;
mod plan;
mod proof;
mod rename;
mod revise;
#[cfg(feature = "save")]
pub mod save;
mod trial;
mod upgrade;

pub use fix::Fixes;
#[cfg(feature = "pack")]
pub use pack::{PackError, Package};
pub use plan::{FileChange, Plan};
pub use rename::{NameKind, RenameError};
