//! The result of mending: new bytes for some files.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::Diagnostic;
use crate::base::source::Label;

/// Changes to a project that have been proved, and not yet written.
#[derive(Clone, Debug)]
#[must_use]
pub struct Revision {
    pub(super) files: Vec<FileChange>,
    pub(super) edits: usize,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Revision {
    /// The files that change. `save::Changes::revise` writes them.
    pub fn files(&self) -> &[FileChange] {
        &self.files
    }

    /// How many faults were mended, or how many names were changed.
    pub fn count(&self) -> usize {
        self.edits
    }

    /// The edits that were refused, and what is left for a person to do. The places are in the new
    /// text, but a refused edit's is in the text that it was tried on.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// The old and the new bytes of one file.
#[derive(Clone)]
pub struct FileChange {
    pub(super) label: Label,
    pub(super) before: Vec<u8>,
    pub(super) after: Arc<[u8]>,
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

    /// The bytes that were read.
    pub fn before(&self) -> &[u8] {
        &self.before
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
