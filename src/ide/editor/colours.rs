//! The colours in a script, for swatches.

use super::document::Document;
use super::rows::rows;
use crate::Span;
use crate::base::sorting::IndirectSort;
use crate::compiler::ast::Object;
use crate::compiler::dictionary::shape::Shape;

/// The shapes that rows use for the channels of a colour.
const CHANNELS: [Shape; 4] =
    [Shape::Real("r"), Shape::Real("g"), Shape::Real("b"), Shape::Real("a")];

impl Document<'_> {
    /// Returns the span of each literal colour, with its red, green, blue and alpha.
    pub(crate) fn colours(&self) -> Vec<(Span, [f32; 4])> {
        let mut found = Vec::new();
        for block in self.script.objects().flat_map(Object::descendants) {
            let mut lines =
                block.properties().filter(|property| property.plain_values().len() >= 3).peekable();
            if lines.peek().is_none() {
                continue;
            }
            let rows = rows(&Vec::from_iter(block.enclosing()), self.dialect());
            for line in lines {
                let atoms = Vec::from_iter(line.plain_values());
                let words = Vec::from_iter(atoms.iter().map(|atom| atom.text()));
                let row = rows.iter().find(|row| row.name == line.name().text());
                let reading = row.and_then(|row| row.shape.match_words(&words)).unwrap_or_default();
                for start in
                    (0..reading.len()).filter(|&at| reading[at..].starts_with(&CHANNELS[..3]))
                {
                    let count = if reading[start..].starts_with(&CHANNELS) { 4 } else { 3 };
                    let numbers = words[start..start + count].iter().map(|word| word.parse().ok());
                    let Some(mut rgba) = numbers.collect::<Option<Vec<f32>>>() else { continue };
                    rgba.push(1.0);
                    let span = atoms[start].span().through(&atoms[start + count - 1].span());
                    found.push((span, std::array::from_fn(|at| rgba[at])));
                }
            }
        }
        found.indirect_sort_by_key(|(span, _)| span.start);
        found
    }
}

/// Formats a colour to replace the text `old`. The alpha is written if `old` has one, or if it is
/// not 1.
pub(crate) fn colour_text(rgba: [f32; 4], old: &str) -> String {
    let count = if old.split_whitespace().count() == 4 || rgba[3] != 1.0 { 4 } else { 3 };
    // Three decimal places are enough for the 256 steps of a colour picker.
    rgba.map(|value| ((value * 1000.0).round() / 1000.0).to_string())[..count].join(" ")
}
