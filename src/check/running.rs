//! Checks a project according to its settings.

use super::scope::Scope;
use super::{build, causes, nearby};
use crate::compiler::loader::has_script_extension;
use crate::project::{Baseline, Hidden, Project, ProjectError, Settings};
use crate::{Compilation, Diagnostic};

impl Project {
    /// Returns what `ogre-script check` finds in the selected files, except for the diagnostics
    /// that the baseline hides.
    ///
    /// Each cause is reported once, and its other locations are [related](Diagnostic::related) to
    /// it. With the option `of`, only the faults in what those names need are reported.
    ///
    /// # Errors
    ///
    /// Returns an error if the baseline cannot be read, or if the option `of` has an unknown name.
    pub fn check(&self) -> Result<Compilation, ProjectError> {
        let baseline = self.settings.baseline.as_deref().map(Baseline::read).transpose()?;
        Ok(self.report(baseline.as_ref())?.0)
    }

    /// Checks the project for a human reader, merging the diagnostics that have the same cause.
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
        causes::merge_by_cause(&mut checked, &self.compiler);
        nearby::advise(&mut checked);
        Ok((checked, hidden))
    }

    /// Checks the project without merging diagnostics, so that each file keeps its own.
    #[cfg(feature = "cli")]
    pub(crate) fn check_each_place(&self, baseline: Option<&Baseline>) -> Compilation {
        self.check_and_sift(baseline.is_some(), |all, _| {
            if let Some(baseline) = baseline {
                baseline.hide(all, self);
            }
        })
    }

    /// Checks the project, and passes the diagnostics that would be reported to `sift`, which may
    /// remove some.
    pub(crate) fn check_and_sift(
        &self,
        needs_all: bool,
        sift: impl FnOnce(&mut Vec<Diagnostic>, &Compilation),
    ) -> Compilation {
        let mut checked = self.compiler.check_unfiltered(needs_all);
        let mut needed = self.narrow(&mut checked);
        if self.selected_paths().is_some() {
            // A shader cannot be checked by itself, so it is reported with the scripts that need
            // it.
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
    /// Like [`Project::check`], but for a `build.rs`. Prints the same Cargo instructions as
    /// [`crate::pipeline::build`].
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
    /// Fails in the same cases as [`Project::open`] and [`Project::check`], and also if any
    /// diagnostic is an error.
    pub fn check_for_cargo(&self) -> Result<Compilation, ProjectError> {
        let checked = Project::open(self.clone())?.check()?;
        build::tell_cargo(&checked, None).map_err(ProjectError::Scripts)?;
        Ok(checked)
    }
}
