//! Matches the words of a line against a property's shape, to find what each word means and what
//! may follow.

use crate::base::sorting::IndirectSort;
use crate::compiler::dictionary::shape::Shape;

/// The maximum number of repetitions that are matched, since each word makes every reading longer.
const MAX_WORDS: usize = 64;

/// One way to interpret a line: the shape of the single value that each word so far is read as.
type Reading = Vec<Shape>;

struct Matcher<'a> {
    words: &'a [&'a str],
    next: Vec<Shape>,
}

impl Shape {
    /// Returns the shapes of the single values that may follow `words`.
    pub(super) fn expected_after(&self, words: &[&str]) -> Vec<Self> {
        let mut matcher = Matcher { words, next: Vec::new() };
        matcher.advance(self, vec![Reading::new()]);
        matcher.next
    }

    /// Returns the shape of each word, or `None` if the words do not match.
    pub(super) fn match_words(&self, words: &[&str]) -> Option<Vec<Self>> {
        let readings = Matcher { words, next: Vec::new() }.advance(self, vec![Reading::new()]);
        readings.into_iter().find(|reading| reading.len() == words.len())
    }

    fn accepts(&self, word: &str) -> bool {
        match self {
            _ if word.starts_with('$') => true,
            Self::Integer(..) | Self::Real(_) => word.parse::<f64>().is_ok(),
            Self::Text(_) => true,
            _ => self.words().contains(&word),
        }
    }
}

impl Matcher<'_> {
    /// Extends each of the `readings` through `shape` in every possible way. Only one reading of
    /// each length is kept.
    fn advance(&mut self, shape: &Shape, mut readings: Vec<Reading>) -> Vec<Reading> {
        match *shape {
            Shape::Sequence(parts) => {
                readings = parts.iter().fold(readings, |so_far, part| self.advance(part, so_far));
            }
            Shape::Choice(parts) => {
                let each = parts.iter().flat_map(|part| self.advance(part, readings.clone()));
                readings = each.collect();
            }
            Shape::Optional(inner) => readings.extend(self.advance(inner, readings.clone())),
            Shape::Repeated(inner) => {
                let mut last = std::mem::take(&mut readings);
                for _ in 0..=self.words.len().min(MAX_WORDS) {
                    last = self.advance(inner, last);
                    readings.extend_from_slice(&last);
                }
            }
            single => readings.retain_mut(|reading| {
                let word = self.words.get(reading.len());
                self.next.extend(word.is_none().then_some(single));
                reading.push(single);
                word.is_some_and(|word| single.accepts(word))
            }),
        }
        readings.indirect_sort_by_key(Vec::len);
        readings.dedup_by_key(|reading| reading.len());
        readings
    }
}
