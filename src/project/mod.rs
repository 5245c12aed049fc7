//! The project file `ogre-script.toml`, and baselines.
//!
//! The command line, the language server and a `build.rs` all take their options from one
//! [`Settings`]:
//!
//! ```
//! use ogre_script::project::Settings;
//!
//! let mut settings = Settings::read("examples/harbour/ogre-script.toml")?;
//! settings.set("deny", ["warnings"])?;
//! assert!(!settings.check()?.has_errors());
//! # Ok::<(), ogre_script::project::ProjectError>(())
//! ```

mod baseline;
mod error;
mod file;
mod fingerprint;
mod globs;
mod keys;
mod opening;
mod places;
#[cfg(feature = "cli")]
mod proposal;
mod running;
mod schema;
mod settings;

pub use error::ProjectError;
#[doc(hidden)]
pub use schema::schema;
pub use settings::Settings;
#[cfg(feature = "cli")]
pub(crate) use {
    baseline::{Baseline, Hidden},
    file::FILE_NAME,
    places::plain_path,
    proposal::propose,
};
