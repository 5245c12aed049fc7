//! Which of a compilation's diagnostics can have changed some of its definitions.

use foldhash::HashSet;

use crate::base::class::Class;
use crate::base::diagnostic::code::{self, Code};
use crate::compiler::lineage::Lineage;
use crate::{Compilation, Diagnostic, Source, Span};

/// After these, any definition may be missing.
const OF_FILES: [Code; 4] =
    [code::UNREADABLE_FILE, code::NOT_A_SCRIPT, code::LIMIT_EXCEEDED, code::OTHER_DIALECT];

/// After these, a definition may lack lines or names that were meant for it.
const OF_STRUCTURE: [Code; 16] = [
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

/// These leave every setting as it is written.
const WITHOUT_EFFECT: [Code; 3] =
    [code::DEPRECATED, code::UNDEFINED_REFERENCE, code::TEXTURE_REDECLARED];

/// What a result takes from its definitions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Taken {
    #[cfg(feature = "cli")]
    Names,
    /// Their settings, but not those of their programs.
    Looks,
}

impl Compilation {
    /// The diagnostics that bear on a result which is made from the definitions with these headers.
    /// `may_hide` says whether a script may have been meant to define more of them.
    pub(crate) fn diagnostics_about(
        &self,
        taken: Taken,
        headers: &[Span],
        may_hide: impl Fn(&Source) -> bool,
    ) -> Vec<&Diagnostic> {
        let of_listing =
            HashSet::from_iter(self.catalogue.diagnostics().iter().map(Diagnostic::message));
        let is_of_files =
            |it: &Diagnostic| it.is_among(&OF_FILES) || of_listing.contains(it.message());
        let is_of_a_kind = |it: &&Diagnostic| {
            is_of_files(it)
                || it.is_among(&OF_STRUCTURE)
                || (taken == Taken::Looks && it.is_error() && !it.is_among(&WITHOUT_EFFECT))
        };
        let mut found = Vec::from_iter(self.diagnostics().iter().filter(is_of_a_kind));
        if found.is_empty() {
            return found;
        }
        let scripts = self.parse_again();
        let lineage = Lineage::of(scripts.values());
        let needed = lineage.with_ancestors(headers);
        let suspects = scripts.iter().filter(|(_, script)| may_hide(script.source()));
        let suspects: HashSet<_> = suspects.map(|(label, _)| *label).collect();

        // A fault in JSON costs the engine the whole file.
        let in_json = headers.iter().map(Span::source).filter(|source| self.is_json(source));
        let in_json = HashSet::from_iter(in_json.map(Source::label));

        let matters = |span: &Span| {
            suspects.contains(span.source().label())
                || in_json.contains(span.source().label())
                || lineage.objects_touched_by(span).any(|object| needed.contains(&object))
        };
        let is_in_program = |span: &Span| {
            let script = scripts.get(span.source().label());
            let mut around = script.into_iter().flat_map(|it| it.objects_at(span.start));
            around.any(|it| matches!(it.class_id(), Class::ProgramRef(_) | Class::Program(_)))
        };
        found.retain(|fault| {
            let related = fault.related().iter().map(|related| related.span());
            is_of_files(fault)
                || ((fault.is_among(&OF_STRUCTURE) || !is_in_program(fault.span()))
                    && related.chain(fault.span_and_cause()).any(matters))
        });
        found
    }
}
