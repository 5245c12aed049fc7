//! Gaps: files that may use names but could not be read.

use super::file_names::FileNames;
use super::graph::Names;
use crate::Diagnostic;
use crate::base::diagnostic::code::{self, Code};
use crate::compiler::loader::{Asset, File};
use crate::compiler::model::ResourceKind;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gap {
    /// A diagnostic that gives the file and why it could not be read. The user can waive the gap by
    /// allowing this diagnostic's code.
    pub(crate) cause: Diagnostic,
    /// The type of the file, if it limits the kinds of name that the file can use.
    asset: Option<Asset>,
}

impl Gap {
    pub(super) fn in_file(file: File<'_>, code: Code, reason: impl std::fmt::Display) -> Self {
        let message = format!("cannot tell which names this file uses: {reason}");
        let cause = Diagnostic::new(code, file.span(), message);
        Self { cause, asset: Asset::of(&file.entry.path) }
    }

    /// Returns a gap for the file if some of its names could not be read.
    pub(super) fn in_names(kind: ResourceKind, file: File<'_>, read: &FileNames) -> Option<Self> {
        let code = match kind {
            ResourceKind::Shader => code::UNREADABLE_FILE,
            ResourceKind::Scene => code::UNUSABLE_SCENE,
            _ => code::UNUSABLE_MESH,
        };
        Some(Self::in_file(file, code, read.unknown_because()?))
    }

    pub(super) fn of(cause: Diagnostic) -> Self {
        Self { cause, asset: None }
    }

    /// Returns whether the file could use a name of this kind. `None` means an abstract object.
    pub(super) fn could_name(&self, kind: Option<ResourceKind>) -> bool {
        use ResourceKind::{Datablock, Material, Mesh, Shader, Texture};
        match self.asset {
            Some(Asset::Mesh) => matches!(kind, Some(Material | Datablock | Texture | Mesh)),
            Some(Asset::Shader) => kind == Some(Shader),
            _ => true,
        }
    }
}

impl Names<'_> {
    /// Returns a gap for a mesh, a skeleton, a scene or a shader that cannot be read.
    pub(crate) fn gap_in(self, kind: ResourceKind, file: File<'_>) -> Option<Gap> {
        Gap::in_names(kind, file, FileNames::are_in(kind).then(|| self.in_file(kind, file))?)
    }

    /// Returns the gaps that were found while compiling. Searching the files finds the others.
    pub(super) fn gaps_from_compiling(self) -> impl Iterator<Item = Gap> {
        let loses_names =
            |fault: &&Diagnostic| fault.is_among(&[code::LIMIT_EXCEEDED, code::OTHER_DIALECT]);
        let in_scripts = self.compiled.diagnostics().iter().filter(loses_names);
        let in_json =
            self.compiled.from_json.unread.iter().filter(move |fault| !loses_names(fault));
        in_scripts.chain(in_json).chain(&*self.compiled.catalogue.unlistable).cloned().map(Gap::of)
    }
}
