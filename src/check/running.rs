//! Checking a project as its settings say.

use super::scope::Scope;
use super::{build, causes, nearby};
use crate::compiler::loader::has_script_extension;
use crate::project::{Baseline, Hidden, Project, ProjectError, Settings};
use crate::{Compilation, Diagnostic};

impl Project {
    /// What `ogre-script check` finds in the selected files, without what the baseline hides.
    /// Each cause is told once, with its other places as [related](Diagnostic::related) ones.
    /// With the option `of`, it gives only the faults of what those names need.
    ///
    /// # Errors
    ///
    /// If the baseline cannot be read, or the option `of` names nothing.
    pub fn check(&self) -> Result<Compilation, ProjectError> {
        let baseline = self.settings.baseline.as_deref().map(Baseline::read).transpose()?;
        Ok(self.report(baseline.as_ref())?.0)
    }

    /// The diagnostics for a reader, with each cause told once.
    pub(crate) fn report(
        &self,
        baseline: Option<&Baseline>,
    ) -> Result<(Compilation, Option<Hidden>), ProjectError> {
        let (names, mut hidden, mut outcome) = (&self.settings.of, None, Ok(()));
        let needs_all = baseline.is_some() || !names.is_empty();
        let mut checked = self.check_and_sift(needs_all, |all, checked| {
            hidden = baseline.map(|baseline| baseline.hide(all, self));
            if !names.is_empty() {
                outcome = Scope::of(names, checked).map(|scope| scope.narrow(all));
            }
        });
        outcome?;
        causes::tell_once(&mut checked, &self.compiler);
        nearby::advise(&mut checked);
        Ok((checked, hidden))
    }

    /// The diagnostics as they were found, so that each file has its own.
    #[cfg(feature = "cli")]
    pub(crate) fn check_each_place(&self, baseline: Option<&Baseline>) -> Compilation {
        self.check_and_sift(baseline.is_some(), |all, _| {
            if let Some(baseline) = baseline {
                baseline.hide(all, self);
            }
        })
    }

    /// `sift` is given the diagnostics that would be reported, and may take some out.
    pub(crate) fn check_and_sift(
        &self,
        needs_all: bool,
        sift: impl FnOnce(&mut Vec<Diagnostic>, &Compilation),
    ) -> Compilation {
        let mut checked = self.compiler.check_unpublished(needs_all);
        let mut needed = self.narrow(&mut checked);
        if self.selected_paths().is_some() {
            // A shader is checked with the scripts that need it, since it cannot be by itself.
            needed.extend(self.dependencies(&checked).paths());
            needed.retain(|path| !has_script_extension(path));
        }
        let mut all = std::mem::take(&mut checked.diagnostics);
        self.retain_selected(&mut all, &needed);
        self.compiler.options.publish(&mut all, |all| sift(all, &checked));
        checked.diagnostics = all;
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
