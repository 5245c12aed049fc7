//! Files that may name things, and could not be read.

use super::file_names::FileNames;
use super::graph::Names;
use crate::Diagnostic;
use crate::base::diagnostic::code::{self, Code};
use crate::compiler::loader::{Asset, File};
use crate::compiler::model::ResourceKind;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gap {
    /// The file, and why it could not be read. Allowing its code waives the gap.
    pub(crate) cause: Diagnostic,
    /// What sort of file it is, if that limits what it can name.
    asset: Option<Asset>,
}

impl Gap {
    pub(super) fn in_file(file: File<'_>, code: Code, reason: impl std::fmt::Display) -> Self {
        let message = format!("the names in this file are not known: {reason}");
        let cause = Diagnostic::new(code, file.span(), message);
        Self { cause, asset: Asset::of(&file.entry.path) }
    }

    /// The gap that a file of this kind is, if not all its names could be read.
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

    /// `None` is the kind of an abstract object.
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
    /// The gap that a mesh, a skeleton, a scene or a shader is, if it cannot be read.
    pub(crate) fn gap_in(self, kind: ResourceKind, file: File<'_>) -> Option<Gap> {
        Gap::in_names(kind, file, FileNames::are_in(kind).then(|| self.in_file(kind, file))?)
    }

    /// The gaps that compiling has met. A search of the files finds the others.
    pub(super) fn gaps_of_compiling(self) -> impl Iterator<Item = Gap> {
        let loses_names =
            |fault: &&Diagnostic| fault.is_among(&[code::LIMIT_EXCEEDED, code::OTHER_DIALECT]);
        let in_scripts = self.compiled.diagnostics().iter().filter(loses_names);
        let in_json =
            self.compiled.from_json.unread.iter().filter(move |fault| !loses_names(fault));
        in_scripts.chain(in_json).chain(&*self.compiled.catalogue.unlistable).cloned().map(Gap::of)
    }
}
