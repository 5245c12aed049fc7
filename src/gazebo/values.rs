//! Parses an element's text as one of SDF's types. Text that contains template code has no value.

use super::xml::Element;
use crate::compiler::model::Colour;

impl<'a> Element<'a> {
    fn literal_text(self) -> Option<&'a str> {
        let has_template = ["{%", "<%"].iter().any(|open| self.written_content().contains(open));
        (!has_template && self.is_leaf()).then(|| self.text())
    }

    /// Parses the element's text as exactly `COUNT` numbers.
    pub(super) fn numbers<const COUNT: usize>(self) -> Option<[f32; COUNT]> {
        let words = self.literal_text()?.split_whitespace();
        let numbers = words.map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
        numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    pub(super) fn colour(self) -> Option<Colour> {
        self.numbers::<4>().map(Colour::from).or_else(|| self.numbers::<3>().map(Colour::from))
    }

    pub(super) fn flag(self) -> Option<bool> {
        match &*self.literal_text()?.to_ascii_lowercase() {
            "1" | "true" => Some(true),
            "0" | "false" => Some(false),
            _ => None,
        }
    }
}
