//! Changes to scripts that are proved: fixes, upgrading and renaming.
//!
//! Each edit is spliced into the file's own bytes, the project is compiled again, and the
//! definitions are compared. An edit that changes more than it is meant to is left out, and is
//! reported with the reason. Nothing is written here, and files in zips or from
//! [included](crate::CompilerBuilder::include) loaders are never changed.
//!
//! ```
//! use ogre_script::Compiler;
//! use ogre_script::loader::Memory;
//! use ogre_script::mend::Fixes;
//!
//! let files = Memory::from_iter([("a.material", "material Far { lod_distances 90 } // metres")]);
//! let revision = Compiler::builder().loader(files).build().fix(Fixes::Safe);
//! assert_eq!(revision.files()[0].after(), b"material Far { lod_values 90 } // metres");
//! ```

mod fix;
mod project;
mod proof;
mod rename;
mod revision;
mod trial;
mod upgrade;

pub use fix::Fixes;
pub use rename::{NameKind, RenameError};
pub use revision::{FileChange, Revision};
