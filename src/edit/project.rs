//! A project's files with the changes that have been proved so far.

use std::sync::Arc;

use foldhash::HashMap;

use super::revision::{FileChange, Revision};
use crate::base::source::Label;
use crate::compiler::Contents;
use crate::compiler::loader::{Catalogue, File, FileId, has_script_extension};
use crate::{Compiler, Diagnostic, Dialect, Span};

/// Whether it is a script that is not compiled, such as one beside a script that was named.
pub(super) fn is_bystander(file: File<'_>) -> bool {
    file.entry.rank.is_none() && has_script_extension(file.entry.path.as_str())
}

pub(super) struct Project<'c> {
    pub(super) compiler: &'c Compiler,
    pub(super) contents: Contents,
    /// The bytes that each changed file had when it was first read.
    originals: HashMap<FileId, (Label, Vec<u8>)>,
    /// The files that may be changed.
    own: HashMap<Label, FileId>,
    pub(super) edits_made: usize,
}

impl<'c> Project<'c> {
    pub(super) fn new(compiler: &'c Compiler, files: &Catalogue) -> Self {
        let is_own =
            |&file: &File<'_>| !file.is_included() && !file.entry.in_zip && !is_bystander(file);
        Self {
            compiler,
            contents: Contents::new(),
            originals: HashMap::default(),
            own: files.files().filter(is_own).map(|file| (file.label(), file.id())).collect(),
            edits_made: 0,
        }
    }

    /// The file that a span is in, if that may be changed.
    pub(super) fn own_file(&self, span: &Span) -> Option<&FileId> {
        self.own.get(span.source().label())
    }

    /// A compiler for the files as they are now.
    pub(super) fn compiler_for(&self, dialect: Dialect) -> Compiler {
        self.compiler.revised(dialect, &self.contents)
    }

    pub(super) fn replace(&mut self, label: &Label, old: &[u8], new: Arc<[u8]>) {
        if let Some(file) = self.own.get(label) {
            self.originals.entry(file.clone()).or_insert_with(|| (label.clone(), old.to_vec()));
            self.contents.insert(file.clone(), new);
        }
    }

    pub(super) fn finish(mut self, mut diagnostics: Vec<Diagnostic>) -> Revision {
        let files = self.contents.into_iter().filter_map(|(file, after)| {
            let (label, before) = self.originals.remove(&file)?;
            (before != *after).then_some(FileChange { label, before, after })
        });
        let mut sink = crate::base::diagnostic::Sink::new(&self.compiler.options.limits);
        diagnostics.drain(..).for_each(|diagnostic| sink.push_distinct(diagnostic));
        let diagnostics = sink.finish(&self.compiler.options.levels);
        Revision { files: files.collect(), edits: self.edits_made, diagnostics }
    }
}
