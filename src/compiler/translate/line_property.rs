//! The properties of fonts and overlays, which OGRE 1.10 reads with separate, line-based parsers.

use super::statement::{Flow, flow_after};
use super::{Context, unknown};
use crate::base::diagnostic::code;
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::model::Untyped;
use crate::compiler::resolve::Property;
use crate::compiler::syntax::Grammar;

impl Context<'_> {
    /// Like [`Self::property`], but also handles a line that one of the line-based grammars parsed.
    pub(super) fn ui_property(
        &mut self,
        target: &mut dyn AnyProperties,
        property: Property<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        let grammar = property.written.grammar();
        if !grammar.reads_lines() || property.is_bare() {
            return self.property(target, property, kept);
        }
        let keyword = property.name().to_ascii_lowercase();
        let is_in_font = grammar == Grammar::FontLines;
        if let Some(help) = advice_on_structure(&keyword) {
            self.fault(code::UNKNOWN_PROPERTY.error_if(!is_in_font), property.span(), |draft| {
                draft.with_message("OGRE 1.10 reads this line as a property").with_help(help)
            });
            return Ok(());
        }
        let Some(row) = target.find_row(&keyword, Some(self.dialect)) else {
            // OGRE's font parser silently ignores such a line, so in a font this is only a warning.
            let code = code::UNKNOWN_PROPERTY.error_if(!is_in_font);
            kept.push(unknown::property(self, target, property, code));
            return Ok(());
        };
        // In a font, every property that is not a list must have exactly one value.
        if is_in_font
            && !row.is_repeated()
            && let Some(surplus) = property.value(1)
        {
            self.fault(code::TOO_MANY_VALUES, surplus.span(), |draft| {
                draft
                    .with_message(format!(
                        "`{keyword}` takes one value, so OGRE 1.10 ignores this line"
                    ))
                    .with_help("a name can have no spaces here, and a comment needs its own line")
            });
            return Ok(());
        }
        let (step, _) = self.read_row(row, target, property);
        flow_after(step)
    }
}

/// Returns help for a line whose first word shows that it was not meant to be a property.
fn advice_on_structure(first_word: &str) -> Option<&'static str> {
    match first_word {
        "{" | "}" => Some("a brace needs a line of its own, without even a comment"),
        "#include" | "import" => {
            Some("only an overlay script can include other files, and only outside its elements")
        }
        _ => None,
    }
}
