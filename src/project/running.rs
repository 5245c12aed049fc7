//! Checking a project as its settings say.

use super::baseline::Baseline;
use super::error::ProjectError;
use super::settings::Settings;
use crate::Compilation;
use crate::check::build;

impl Settings {
    /// What `ogre-script check` finds, without what the baseline hides.
    ///
    /// # Errors
    ///
    /// As for [`Self::builder`], and if the baseline cannot be read.
    pub fn check(&self) -> Result<Compilation, ProjectError> {
        let compiler = self.builder()?.build();
        Ok(match &self.baseline {
            Some(path) => Baseline::read(path)?.check(&compiler).0,
            None => compiler.check(),
        })
    }

    /// Like [`Self::check`], for a `build.rs`. It prints what [`crate::pipeline::build`] does.
    ///
    /// ```no_run
    /// use ogre_script::project::{ProjectError, Settings};
    ///
    /// fn main() -> Result<(), ProjectError> {
    ///     Settings::read("ogre-script.toml")?.check_for_cargo()?;
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Self::check`], and if any diagnostic is an error.
    pub fn check_for_cargo(&self) -> Result<Compilation, ProjectError> {
        let checked = self.check()?;
        build::tell_cargo(&checked, None).map_err(ProjectError::Scripts)?;
        Ok(checked)
    }
}
