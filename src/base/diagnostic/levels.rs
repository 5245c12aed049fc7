//! The caller's choice of which diagnostics to hide and which to treat as errors.

use std::collections::BTreeMap;

use super::{Diagnostic, EVERY_WARNING, Severity};

/// Hides diagnostics, or turns them into errors, according to their codes.
///
/// The special code `warnings` applies to every warning whose own code has no level. If a code is
/// given a level twice, the later level wins.
///
/// ```
/// use ogre_script::Compiler;
/// use ogre_script::diagnostic::Levels;
///
/// let levels = Levels::default().deny("warnings").allow("deprecated");
/// let compiler = Compiler::builder().levels(levels).build();
/// assert!(compiler.compile_source("material M { lod_values 0,5 }").has_errors());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels(BTreeMap<String, Level>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Allow,
    Deny,
}

impl Levels {
    /// Hides the diagnostics with this code.
    #[must_use]
    pub fn allow(mut self, code: impl Into<String>) -> Self {
        self.0.insert(code.into(), Level::Allow);
        self
    }

    /// Turns the diagnostics with this code into errors.
    #[must_use]
    pub fn deny(mut self, code: impl Into<String>) -> Self {
        self.0.insert(code.into(), Level::Deny);
        self
    }

    /// Removes the allowed diagnostics from the list, and turns the denied ones into errors.
    pub(crate) fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            let level = self.level(diagnostic.code(), diagnostic.severity());
            if level == Some(Level::Deny) {
                diagnostic.0.severity = Severity::Error;
            }
            level != Some(Level::Allow)
        });
    }

    /// Returns `true` if the caller has allowed this specific code. Allowing `warnings` does not
    /// count.
    pub(crate) fn allows(&self, code: &str) -> bool {
        self.0.get(code) == Some(&Level::Allow)
    }

    /// Returns `true` if the caller has asked for `diagnostic` to be an error.
    #[cfg(feature = "sdf")]
    pub(crate) fn denies(&self, diagnostic: &Diagnostic) -> bool {
        self.level(diagnostic.code(), diagnostic.severity()) == Some(Level::Deny)
    }

    fn level(&self, code: &str, severity: Severity) -> Option<Level> {
        match self.0.get(code) {
            None if severity == Severity::Warning => self.0.get(EVERY_WARNING).copied(),
            level => level.copied(),
        }
    }
}
