//! For asset pipelines: checks across a group, dependencies, depfiles and build scripts.
//!
//! ```
//! use ogre_script::Compiler;
//! use ogre_script::loader::Memory;
//!
//! let files = Memory::from_iter([
//!     ("van.material", "material V { technique { pass { texture_unit { texture van.psd } } } }"),
//!     ("textures/van.png", ""),
//! ]);
//! let checked = Compiler::builder().loader(files).build().check();
//! assert_eq!(checked.diagnostics()[0].code(), "missing-file");
//! assert_eq!(checked.diagnostics()[0].help(), Some("did you mean `van.png`?"));
//! ```

mod build;
mod check;
mod dependencies;
mod depfile;
mod lookup;
mod mentions;
mod spellings;
pub(crate) mod text_files;
mod unused;
mod walk;

#[cfg(feature = "project")]
pub(crate) use build::tell_cargo;
pub use build::{BuildError, build};
#[cfg(feature = "cli")]
pub(crate) use check::uniforms_of;
pub use dependencies::{Dependencies, Dependency};
pub use depfile::{UnwritablePath, depfile};
pub use unused::{Unused, UnusedSearch};

pub use crate::platform::{Plugin, RenderSystem};
