//! The files that a caller has asked about, and the diagnostics that belong to them.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::Project;
use crate::compiler::loader::File;
use crate::{Diagnostic, Source};

/// The paths of the selected files, spelt as they are in the listing.
pub(super) type Selection = HashSet<PathBuf>;

impl Project {
    pub(crate) fn selects(&self, path: Option<&Path>) -> bool {
        self.selection.as_ref().is_none_or(|paths| path.is_some_and(|path| paths.contains(path)))
    }

    pub(crate) fn is_selected(&self, file: File<'_>) -> bool {
        self.selection.is_none() || self.selects(file.path().as_deref())
    }

    pub(crate) fn selects_source(&self, source: &Source) -> bool {
        self.selects(source.path())
    }

    /// Returns whether the settings hide the diagnostic's code in its file.
    pub(crate) fn allows_in_file(&self, _diagnostic: &Diagnostic) -> bool {
        #[cfg(feature = "project")]
        return self.settings.allows_in_file(_diagnostic);
        #[cfg(not(feature = "project"))]
        false
    }

    /// Returns whether the settings allow the diagnostic to be fixed.
    pub(crate) fn may_fix(&self, diagnostic: &Diagnostic) -> bool {
        #[cfg(feature = "project")]
        if let codes @ [_, ..] = &self.settings.fixable[..]
            && !codes.iter().any(|code| diagnostic.matches_code(code))
        {
            return false;
        }
        !self.allows_in_file(diagnostic)
    }

    /// Keeps the diagnostics that have a location in a selected file, or in a file in `needed`.
    pub(crate) fn retain_selected(&self, all: &mut Vec<Diagnostic>, needed: &HashSet<PathBuf>) {
        all.retain(|diagnostic| {
            // A fault that several files share is reported once, with the other files as related
            // locations.
            let related = diagnostic.related().iter().map(|related| related.span());
            let users = diagnostic.users().iter().map(|(user, _)| user);
            let mut spans = diagnostic.span_and_cause().chain(related).chain(users);
            let is_wanted = |path: Option<&Path>| {
                self.selects(path) || path.is_some_and(|path| needed.contains(path))
            };
            spans.any(|span| is_wanted(span.source().path())) && !self.allows_in_file(diagnostic)
        });
    }
}

#[cfg(feature = "project")]
impl Project {
    /// Compiles the whole project. The result lists only the definitions of the selected scripts.
    pub fn compile(&self) -> crate::Compilation {
        let mut compiled = self.compiler.compile_unfiltered();
        let imports = self.narrow(&mut compiled);
        self.retain_selected(&mut compiled.diagnostics, &imports);
        self.compiler.options.publish(&mut compiled.diagnostics, |_| {});
        compiled
    }

    /// Resolves the selected scripts.
    pub fn resolve(&self) -> crate::compiler::resolve::Resolved {
        let mut resolved = self.compiler.resolve_some(|file| self.is_selected(file));
        let read = resolved.sources_read().filter_map(Source::path).map(Path::to_owned).collect();
        self.retain_selected(&mut resolved.diagnostics, &read);
        self.compiler.options.publish(&mut resolved.diagnostics, |_| {});
        resolved
    }

    /// Narrows `compiled` so that it lists only the selected scripts. Returns the paths of the
    /// files that those scripts import.
    pub(crate) fn narrow(&self, compiled: &mut crate::Compilation) -> HashSet<PathBuf> {
        if self.selection.is_none() {
            return HashSet::default();
        }
        compiled.keep_only(|source| self.selects_source(source));
        let selected = compiled.scripts.iter().filter(|script| !script.is_included);
        let mut walk = crate::compiler::resolve::ImportWalk::default();
        let imported = selected.flat_map(|script| walk.through(&script.imports));
        imported.filter_map(Source::path).map(Path::to_owned).collect()
    }

    /// Returns the same project with every file selected.
    #[cfg(feature = "cli")]
    pub(crate) fn whole(&self) -> Self {
        Self { settings: self.settings.clone(), ..Self::of(&self.compiler) }
    }

    /// Returns whether every script is selected.
    pub(crate) fn is_whole(&self) -> bool {
        let mut own = self.files.scripts().filter(|file| !file.is_included());
        own.all(|file| self.is_selected(file))
    }

    /// Returns the paths of the selected files, or `None` if every file is selected.
    pub(crate) fn selected_paths(&self) -> Option<&HashSet<PathBuf>> {
        self.selection.as_ref()
    }
}
