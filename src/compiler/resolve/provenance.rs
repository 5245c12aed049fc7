//! Explains how a line became part of a definition. This is computed only when a diagnostic needs
//! it.

use super::import_list::ImportList;
use crate::Diagnostic;
use crate::base::diagnostic::Quoted;
use crate::compiler::ast::{self, Import, Script};

#[derive(Clone, Copy)]
pub(crate) struct Provenance<'a> {
    /// The top-level object that is being processed.
    pub(crate) definition: Option<ast::Object<'a>>,
    pub(super) imports: &'a ImportList<(&'a Script, Import<'a>)>,
}

impl Provenance<'_> {
    /// If the diagnostic lies outside the current definition, adds related places that show where
    /// the line was inherited and imported.
    pub(crate) fn trace(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let Some(definition) =
            self.definition.filter(|definition| !definition.span().contains(diagnostic.span()))
        else {
            return diagnostic;
        };
        diagnostic.relate(
            definition.header_span(),
            format!("inherited by {}", Quoted(definition.name().unwrap_or(definition.class()))),
        );
        let file = diagnostic.span().source().id();
        if let Some((_, import)) =
            self.imports.iter().find(|(script, _)| script.source().id() == file)
        {
            diagnostic.relate(import.span(), "imported here");
        }
        diagnostic
    }
}
