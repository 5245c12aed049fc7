//! An in-memory copy of a project's files, with the edits that have been verified so far.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::plan::{Before, FileChange, Plan};
use crate::base::diagnostic::{Sink, code};
use crate::base::source::Label;
use crate::compiler::loader::{Catalogue, Contents, File, FileId};
use crate::project::{Project, Role};
use crate::{Compiler, Diagnostic, Dialect, Source, Span};

pub(super) struct Draft<'p> {
    pub(super) project: &'p Project,
    pub(super) contents: Contents,
    /// The project's files. All trials share the meshes, images and shaders that are cached here.
    catalogue: Catalogue,
    /// The bytes that each changed file had when it was first read.
    originals: HashMap<FileId, (Label, Vec<u8>)>,
    files: HashMap<Label, File<'p>>,
    /// The selected files that needed an edit but are read-only, each with the reason. A file in a
    /// zip is listed under the zip's path.
    untouched: BTreeMap<PathBuf, &'static str>,
    pub(super) edits_made: usize,
}

impl<'p> Draft<'p> {
    pub(super) fn new(project: &'p Project) -> Self {
        let files = project.files.files().map(|file| (file.label(), file)).collect();
        let (contents, originals, untouched, edits_made) = Default::default();
        let catalogue = project.files.with_cache();
        Self { project, contents, catalogue, originals, files, untouched, edits_made }
    }

    /// Returns the role of the file that contains `span`.
    pub(super) fn role_at(&self, span: &Span) -> Role {
        let file = self.files.get(span.source().label());
        file.map_or(Role::ReadOnly("is outside the project"), |&file| self.project.role(file))
    }

    /// Returns the file that contains `span`, or `None` if that file may not be changed.
    pub(super) fn own_file(&self, span: &Span) -> Option<FileId> {
        let file = self.files.get(span.source().label())?;
        (self.project.role(*file) == Role::Own).then(|| file.id())
    }

    /// Records that the file containing `span` needed an edit, if the file is selected but
    /// read-only.
    pub(super) fn leave_untouched(&mut self, span: &Span) {
        let file = self.files.get(span.source().label());
        if let Some(&file) =
            file.filter(|file| self.project.is_selected(**file) && !file.is_included())
            && let (Some(path), Role::ReadOnly(reason)) = (file.path(), self.project.role(file))
            && let Some(on_disk) = path.ancestors().find(|ancestor| ancestor.is_file())
        {
            self.untouched.insert(on_disk.to_owned(), reason);
        }
    }

    /// Returns a compiler that reads `contents` instead of the files' own bytes, and that keeps
    /// every diagnostic.
    pub(super) fn compiler_with(&self, dialect: Dialect, contents: &Contents) -> Compiler {
        let mut compiler = self.project.compiler.exhaustive(self.catalogue.with(dialect, contents));
        compiler.options.progress = None;
        compiler
    }

    /// Returns a compiler that sees the edits made so far.
    pub(super) fn compiler_for(&self, dialect: Dialect) -> Compiler {
        self.compiler_with(dialect, &self.contents)
    }

    pub(super) fn replace(&mut self, label: &Label, old: &[u8], new: Arc<[u8]>) {
        if let Some(file) = self.files.get(label) {
            self.originals.entry(file.id()).or_insert_with(|| (label.clone(), old.to_vec()));
            self.contents.insert(file.id(), new);
        }
    }

    /// Returns a plan that changes nothing and reports `reasons` as errors.
    pub(super) fn refuse(&self, reasons: Vec<Diagnostic>) -> Plan {
        Plan { left: reasons.into_iter().map(Diagnostic::into_error).collect(), ..Plan::default() }
    }

    /// Turns the draft into a plan. `scripts` are the scripts that were compiled, as they were
    /// before any edit. `left` describes the work that is left to the user.
    pub(super) fn finish<'s>(
        mut self,
        scripts: impl IntoIterator<Item = &'s Source>,
        left: Vec<Diagnostic>,
    ) -> Plan {
        let scripts =
            scripts.into_iter().filter(|script| script.path().is_some_and(|path| path.is_file()));
        let changes = self.contents.into_iter().filter_map(|(file, after)| {
            let (label, before) = self.originals.remove(&file)?;
            let is_changed = before != *after;
            is_changed.then(|| FileChange {
                label,
                before: Before::Bytes(before),
                after: after.to_vec(),
            })
        });
        let untouched = self.untouched.into_iter().map(|(path, reason)| {
            let whole_file = Span::of_file(&path.to_string_lossy(), Some(path.clone()));
            let message = format!("a script here was not changed, because it {reason}");
            Diagnostic::new(code::REFUSED_EDIT, whole_file, message)
        });
        let options = &self.project.compiler.options;
        let mut sink = Sink::new(&options.limits);
        left.into_iter().chain(untouched).for_each(|diagnostic| sink.push_distinct(diagnostic));
        Plan {
            changes: changes.collect(),
            left: sink.finish(&options.levels),
            edits: self.edits_made,
            basis: scripts.cloned().collect(),
            folder: self.project.root(),
            ..Plan::default()
        }
    }
}
