//! Which part of a shape each word of a line stands for, and what may follow.

use crate::compiler::dictionary::shape::Shape;

/// No line is read further than this, since each word lengthens every reading.
const MOST_WORDS: usize = 64;

/// For each word so far, the single value that it is taken for.
type Reading = Vec<Shape>;

struct Fitting<'a> {
    words: &'a [&'a str],
    next: Vec<Shape>,
}

impl Shape {
    /// The single values that may come after `words`.
    pub(super) fn after(&self, words: &[&str]) -> Vec<Self> {
        let mut fitting = Fitting { words, next: Vec::new() };
        fitting.advance(self, vec![Reading::new()]);
        fitting.next
    }

    /// What each word is, if together they fit.
    pub(super) fn reading_of(&self, words: &[&str]) -> Option<Vec<Self>> {
        let readings = Fitting { words, next: Vec::new() }.advance(self, vec![Reading::new()]);
        readings.into_iter().find(|reading| reading.len() == words.len())
    }

    fn takes(&self, word: &str) -> bool {
        match self {
            _ if word.starts_with('$') => true,
            Self::Integer(..) | Self::Real(_) => word.parse::<f64>().is_ok(),
            Self::Text(_) => true,
            _ => self.words().contains(&word),
        }
    }
}

impl Fitting<'_> {
    /// The ways in which the `readings` go on through `shape`. Of those that are equally long, one
    /// is enough.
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
                for _ in 0..=self.words.len().min(MOST_WORDS) {
                    last = self.advance(inner, last);
                    readings.extend_from_slice(&last);
                }
            }
            single => readings.retain_mut(|reading| {
                let word = self.words.get(reading.len());
                self.next.extend(word.is_none().then_some(single));
                reading.push(single);
                word.is_some_and(|word| single.takes(word))
            }),
        }
        readings.sort_by_key(Vec::len);
        readings.dedup_by_key(|reading| reading.len());
        readings
    }
}
