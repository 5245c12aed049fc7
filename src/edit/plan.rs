//! What every command that changes files gives: new bytes for some files, and what is left to do.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::base::source::Label;
use crate::{Diagnostic, Source};

/// Changes to a project that have been proved, and not yet written.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Plan {
    pub(crate) changes: Vec<FileChange>,
    pub(crate) left: Vec<Diagnostic>,
    pub(crate) summary: Vec<String>,
    pub(crate) edits: usize,
    /// The files that the proof rests on. If one has changed since, the plan no longer holds.
    pub(crate) basis: Vec<Source>,
    /// The files that no output may replace.
    pub(crate) protected: Vec<PathBuf>,
    /// The folder of the project file, from which a diff's paths can start.
    pub(crate) folder: Option<PathBuf>,
}

impl Plan {
    /// The files that change. `save::Changes::revise` writes them.
    pub fn files(&self) -> &[FileChange] {
        &self.changes
    }

    /// How many faults were mended, or how many names were changed.
    pub fn count(&self) -> usize {
        self.edits
    }

    /// The edits that were refused, and what is left for a person to do. The places are in the new
    /// text, but a refused edit's is in the text that it was tried on.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.left
    }

    /// After an upgrade, the work that is left, with a line or a few for each kind.
    pub fn summary(&self) -> &[String] {
        &self.summary
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.left.iter().any(Diagnostic::is_error)
    }

    /// Adds the changes of a plan for other files.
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

/// What must be at a path for it to be written.
#[derive(Clone)]
#[cfg_attr(not(all(feature = "save", any(feature = "export", feature = "sdf"))), allow(dead_code))]
pub(crate) enum Before {
    Bytes(Vec<u8>),
    Nothing,
    /// Any file that is not protected. An earlier output that `is_model` looks like any mesh.
    Output {
        is_model: bool,
    },
    /// The same, and a model that was exported before may be replaced even within the project.
    Model,
}

impl FileChange {
    /// The name that diagnostics give the file.
    pub fn name(&self) -> &str {
        &self.label.name
    }

    /// Where the file is on disk, if it is.
    pub fn path(&self) -> Option<&Path> {
        self.label.path.as_deref()
    }

    /// The bytes that were read. `None` if the file is new, or is an output that was not read.
    pub fn before(&self) -> Option<&[u8]> {
        match &self.before {
            Before::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The bytes to write.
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
    /// The plan that writes its new images, and its document to `path`. What it was made from is
    /// protected. If `path` is the model that was converted, that is rewritten.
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
