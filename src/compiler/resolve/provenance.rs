//! How a line came to be part of a definition. Worked out only when a diagnostic needs it.

use super::import_list::ImportList;
use crate::Diagnostic;
use crate::base::diagnostic::Quoted;
use crate::compiler::ast::{self, Import, Script};

#[derive(Clone, Copy)]
pub(crate) struct Provenance<'a> {
    /// The top-level object being worked on.
    pub(crate) definition: Option<ast::Object<'a>>,
    pub(super) imports: &'a ImportList<(&'a Script, Import<'a>)>,
}

impl Provenance<'_> {
    /// Adds "inherited here" and "imported here" to a fault that is written outside the definition.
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
