//! Checking a project as its settings say.

use super::build;
use crate::compiler::loader::has_script_extension;
use crate::project::{Baseline, Hidden, Project, ProjectError, Settings};
use crate::{Compilation, Diagnostic};

impl Project {
    /// What `ogre-script check` finds in the selected files, without what the baseline hides.
    ///
    /// # Errors
    ///
    /// If the baseline cannot be read.
    pub fn check(&self) -> Result<Compilation, ProjectError> {
        let baseline = self.settings.baseline.as_deref().map(Baseline::read).transpose()?;
        Ok(self.check_against(baseline.as_ref()).0)
    }

    pub(crate) fn check_against(
        &self,
        baseline: Option<&Baseline>,
    ) -> (Compilation, Option<Hidden>) {
        let mut hidden = None;
        let checked = self.check_and_sift(baseline.is_some(), |all| {
            hidden = baseline.map(|baseline| baseline.hide(all, self));
        });
        (checked, hidden)
    }

    /// `sift` is given the diagnostics that would be reported, and may take some out.
    pub(crate) fn check_and_sift(
        &self,
        needs_all: bool,
        sift: impl FnOnce(&mut Vec<Diagnostic>),
    ) -> Compilation {
        let mut checked = self.compiler.check_unpublished(needs_all);
        let mut needed = self.narrow(&mut checked);
        if self.selected_paths().is_some() {
            // A shader is checked with the scripts that need it, since it cannot be by itself.
            needed.extend(self.dependencies(&checked).paths());
            needed.retain(|path| !has_script_extension(path));
        }
        self.retain_selected(&mut checked.diagnostics, &needed);
        self.compiler.options.publish(&mut checked.diagnostics, sift);
        checked
    }
}

impl Settings {
    /// Like [`Project::check`], for a `build.rs`. It prints what [`crate::pipeline::build`] does.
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
    /// As for [`Project::open`] and [`Project::check`], and if any diagnostic is an error.
    pub fn check_for_cargo(&self) -> Result<Compilation, ProjectError> {
        let checked = Project::open(self.clone())?.check()?;
        build::tell_cargo(&checked, None).map_err(ProjectError::Scripts)?;
        Ok(checked)
    }
}
