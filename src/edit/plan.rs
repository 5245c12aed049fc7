//! The result of every operation that changes files: the new contents of some files, and the work
//! that is left to the user.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::base::source::Label;
use crate::{Diagnostic, Source};

/// Changes to a project that have been verified but not yet written.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Plan {
    pub(crate) changes: Vec<FileChange>,
    pub(crate) left: Vec<Diagnostic>,
    pub(crate) summary: Vec<String>,
    pub(crate) edits: usize,
    /// The files that the changes were verified against. If one of them has changed since, the plan
    /// is no longer valid.
    pub(crate) basis: Vec<Source>,
    /// The files that no output may replace.
    pub(crate) protected: Vec<PathBuf>,
    /// The folder of the project file. The paths in a diff can be relative to it.
    pub(crate) folder: Option<PathBuf>,
}

impl Plan {
    /// Returns the files that change. `save::Changes::revise` writes them.
    pub fn files(&self) -> &[FileChange] {
        &self.changes
    }

    /// Returns the number of problems that were fixed, or of names that were changed.
    pub fn count(&self) -> usize {
        self.edits
    }

    /// Returns diagnostics for the edits that were refused and the work that is left to the user.
    ///
    /// Their spans refer to the new text, except that the span of a refused edit refers to the text
    /// that the edit was tried on.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.left
    }

    /// Returns a summary of the work that is left after an upgrade, with one or a few lines for
    /// each kind of work.
    pub fn summary(&self) -> &[String] {
        &self.summary
    }

    /// Returns whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.left.iter().any(Diagnostic::is_error)
    }

    /// Appends another plan, which must change different files.
    pub fn append(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.left.extend(other.left);
        self.summary.extend(other.summary);
        self.edits += other.edits;
        self.basis.extend(other.basis);
        self.protected.extend(other.protected);
        self.folder = self.folder.take().or(other.folder);
    }
}

/// The old and the new bytes of one file.
#[derive(Clone)]
pub struct FileChange {
    pub(crate) label: Label,
    pub(crate) before: Before,
    pub(crate) after: Vec<u8>,
}

/// The state that a path must be in before it may be written.
#[derive(Clone)]
#[cfg_attr(not(all(feature = "save", any(feature = "export", feature = "sdf"))), allow(dead_code))]
pub(crate) enum Before {
    Bytes(Vec<u8>),
    Nothing,
    /// Any file that is not protected may be replaced. `is_model` says that the output is a model,
    /// so the result of an earlier run cannot be told apart from any other mesh.
    Output {
        is_model: bool,
    },
    /// Like `Output`, but a model from an earlier export may be replaced even inside the project.
    Model,
}

impl FileChange {
    /// Returns the file's name as it appears in diagnostics.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// Returns the file's path, or `None` if the file is not on disk.
    pub fn path(&self) -> Option<&Path> {
        self.label.path.as_deref()
    }

    /// Returns the file's old contents, or `None` if the file is new or is an output that was not
    /// read.
    pub fn before(&self) -> Option<&[u8]> {
        match &self.before {
            Before::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Returns the file's new contents.
    pub fn after(&self) -> &[u8] {
        &self.after
    }
}

impl fmt::Debug for FileChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FileChange").field(&self.name()).finish()
    }
}

#[cfg(any(feature = "export", feature = "sdf"))]
impl crate::emit::export::Export {
    /// Returns a plan that writes the exported document to `path`, along with its new images.
    ///
    /// The export's input files are protected from being overwritten. The exception is the model
    /// that was converted, which is rewritten if `path` refers to it.
    pub fn into_plan(self, path: impl AsRef<Path>) -> Plan {
        use crate::base::paths::real_path;
        let path = path.as_ref();
        let mut protected = [self.inputs(), &self.reused].concat();
        protected.extend(self.model.iter().map(|model| model.path.clone()));
        let before = match self.model {
            Some(model) if real_path(&model.path) == real_path(path) => Before::Bytes(model.bytes),
            None if self.has_meshes => Before::Model,
            model => Before::Output { is_model: model.is_some() },
        };
        let images =
            self.attachments.into_iter().map(|(path, bytes)| (path, Before::Nothing, bytes));
        let changes =
            images.chain([(path.to_owned(), before, self.bytes)]).map(|(path, before, after)| {
                FileChange {
                    label: Label::new(path.to_string_lossy(), Some(path.clone())),
                    before,
                    after,
                }
            });
        let (changes, edits) = (changes.collect(), self.material_count);
        Plan { changes, left: self.diagnostics, edits, protected, ..Plan::default() }
    }
}
