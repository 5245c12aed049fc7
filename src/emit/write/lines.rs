//! Writes fonts and overlays for OGRE 1.10, whose line-based parsers do not support quotation
//! marks.

use super::Writer;
use crate::Dialect;
use crate::base::diagnostic::Quoted;
use crate::compiler::model::{Definition, OverlayElement};
use crate::compiler::syntax::Grammar;

const BLANKS: [char; 2] = [' ', '\t'];

/// Returns the grammar of the files that can hold the definition.
pub(super) fn grammar_for(definition: &Definition, dialect: Dialect) -> Grammar {
    match definition {
        _ if dialect.compiles_fonts_and_overlays() => Grammar::Script,
        Definition::Font(_) => Grammar::FontLines,
        Definition::Overlay(_) | Definition::OverlayElement(_) => Grammar::OverlayLines,
        _ => Grammar::Script,
    }
}

impl Writer {
    /// Joins the words into the rest of one line, and warns if the text has to be changed to fit.
    pub(super) fn unquoted<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) -> String {
        let text = words.into_iter().collect::<Vec<_>>().join(" ");
        let one_line = text.replace(['\r', '\n'], " ");
        let written = one_line.trim_end_matches(BLANKS);
        if written != text {
            self.warn(&format!("the text {}", Quoted(&text)));
        }
        written.to_owned()
    }

    /// Joins a property's values into the rest of its line. Returns `None` if OGRE would read
    /// different values back.
    pub(super) fn line_of_values(&self, words: &[&str]) -> Option<String> {
        let text = words.join(" ");
        let would_be_split =
            self.grammar == Grammar::FontLines && words.iter().any(|word| word.contains(BLANKS));
        let would_be_cut = text.contains(['\r', '\n']) || text.trim_matches(BLANKS) != text;
        (!text.is_empty() && !would_be_split && !would_be_cut).then_some(text)
    }

    /// Returns an element's header, such as `template container Panel(Name)`.
    pub(super) fn line_header_of(&mut self, element: &OverlayElement) -> String {
        let name = element.name().replace([' ', '\t', '\r', '\n', '(', ')'], "_");
        if name != element.name() || name.is_empty() {
            self.warn(&format!("the name {}", Quoted(element.name())));
        }
        let template = if self.depth == 0 { "template " } else { "" };
        let word = if element.panel().is_some() { "container" } else { "element" };
        format!("{template}{word} {}({name})", element.element_type().as_str())
    }
}
