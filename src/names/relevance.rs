//! Finds the diagnostics of a compilation that may have affected some given definitions.

use foldhash::HashSet;

use crate::base::class::Class;
use crate::base::diagnostic::code::{self, Code};
use crate::compiler::lineage::Lineage;
use crate::{Compilation, Diagnostic, Source, Span};

/// The codes that mean that a file was not fully read, so that any definition may be missing.
const MISSING_DEFINITIONS_CODES: [Code; 4] =
    [code::UNREADABLE_FILE, code::NOT_A_SCRIPT, code::LIMIT_EXCEEDED, code::OTHER_DIALECT];

/// The codes that mean that a definition may lack lines or names that were meant for it.
const STRUCTURAL_CODES: [Code; 16] = [
    code::UNDECODABLE_TEXT,
    code::UNCLOSED_BRACE,
    code::UNMATCHED_BRACE,
    code::GLUED_BRACE,
    code::UNCLOSED_QUOTE,
    code::MALFORMED_IMPORT,
    code::MALFORMED_SET,
    code::MISSING_BASE,
    code::TEMPLATE_PLACEHOLDER,
    code::IMPORT_NOT_FOUND,
    code::IMPORT_TARGET_NOT_FOUND,
    code::IMPORT_CYCLE,
    code::BASE_NOT_FOUND,
    code::UNDEFINED_VARIABLE,
    code::VARIABLE_CYCLE,
    code::INVALID_VARIABLE_VALUE,
];

/// The codes for faults that do not change any setting.
const HARMLESS_CODES: [Code; 3] =
    [code::DEPRECATED, code::UNDEFINED_REFERENCE, code::TEXTURE_REDECLARED];

/// The parts of the definitions that a result depends on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Taken {
    #[cfg(feature = "cli")]
    Names,
    /// Their settings, except for those of their programs.
    Looks,
}

impl Compilation {
    /// Returns the diagnostics that may affect a result built from the definitions with these
    /// headers. `may_hide` says whether a fault in a script could be hiding more such definitions.
    pub(crate) fn diagnostics_about(
        &self,
        taken: Taken,
        headers: &[Span],
        may_hide: impl Fn(&Source) -> bool,
    ) -> Vec<&Diagnostic> {
        let listing_messages =
            HashSet::from_iter(self.catalogue.diagnostics().iter().map(Diagnostic::message));
        let is_about_files = |fault: &Diagnostic| {
            fault.is_among(&MISSING_DEFINITIONS_CODES) || listing_messages.contains(fault.message())
        };
        let has_relevant_code = |fault: &&Diagnostic| {
            is_about_files(fault)
                || fault.is_among(&STRUCTURAL_CODES)
                || (taken == Taken::Looks && fault.is_error() && !fault.is_among(&HARMLESS_CODES))
        };
        let mut found = Vec::from_iter(self.diagnostics().iter().filter(has_relevant_code));
        if found.is_empty() {
            return found;
        }
        let scripts = self.parse_again();
        let lineage = Lineage::of(scripts.values());
        let needed = lineage.with_ancestors(headers);
        let suspects = scripts.iter().filter(|(_, script)| may_hide(script.source()));
        let suspects: HashSet<_> = suspects.map(|(label, _)| *label).collect();

        // A fault in a JSON file makes the engine drop the whole file.
        let in_json = headers.iter().map(Span::source).filter(|source| self.is_json(source));
        let in_json = HashSet::from_iter(in_json.map(Source::label));

        let matters = |span: &Span| {
            suspects.contains(span.source().label())
                || in_json.contains(span.source().label())
                || lineage.objects_touched_by(span).any(|object| needed.contains(&object))
        };
        let is_in_program = |span: &Span| {
            let script = scripts.get(span.source().label());
            let mut around = script.into_iter().flat_map(|script| script.objects_at(span.start));
            around
                .any(|object| matches!(object.class_id(), Class::ProgramRef(_) | Class::Program(_)))
        };
        found.retain(|fault| {
            let related = fault.related().iter().map(|related| related.span());
            is_about_files(fault)
                || ((fault.is_among(&STRUCTURAL_CODES) || !is_in_program(fault.span()))
                    && related.chain(fault.span_and_cause()).any(matters))
        });
        found
    }
}
