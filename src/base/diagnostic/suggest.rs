//! "Did you mean" for misspelt words. Every candidate is compared, so a project's own names go
//! through a `NameIndex` first.

use super::{Advice, Quoted};

/// Longer words are not compared, so that a file full of mistakes stays quick.
const LONGEST_WORD: usize = 100;

/// The candidates that `word` may be a misspelling of, the likeliest first, each with its distance.
fn near<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    if word.len() > LONGEST_WORD {
        return Vec::new();
    }
    let tolerance = (word.len() / 3).clamp(1, 3);
    let letters = Letters::of(word);
    let mut near: Vec<_> = candidates
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= tolerance)
        .filter(|candidate| {
            !letters
                .lack_more_than(tolerance - word.len().saturating_sub(candidate.len()), candidate)
        })
        .map(|candidate| (distance(word, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
        .collect();
    near.sort_unstable();
    near.dedup();
    near
}

/// The candidate that `word` is most likely a misspelling of. Ties go to the first in the alphabet.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    Some(near(word, &mut candidates.into_iter()).first()?.1)
}

/// Asks about the nearest candidate. It is also a fix if no other can have been meant.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<Advice> {
    ask_about_nearest(word, &near(word, &mut candidates.into_iter()))
}

fn ask_about_nearest(word: &str, near: &[(usize, &str)]) -> Option<Advice> {
    let (&(least, meant), others) = near.split_first()?;
    // Letter case counts for no distance, and such a match beats any other.
    let is_rival =
        |&(distance, other): &(usize, &str)| (distance == 0 || least > 0) && is_slip(word, other);
    let is_sure = is_slip(word, meant) && !others.iter().any(is_rival);
    Some(instead_of(word, meant).only_a_hint_unless(is_sure))
}

/// Whether two names differ as a typing mistake would make them. Those of different things are
/// often near too, but by a number or by a whole part: `rock_301` and `rock_001`, `Blur_VS` and
/// `Blur_PS`, or `Wall` and `WallB`.
fn is_slip(written: &str, meant: &str) -> bool {
    let [written, meant] = [written, meant].map(parts);
    let is_number = |part: &&String| part.starts_with(|it: char| it.is_ascii_digit());
    if written.iter().filter(is_number).ne(meant.iter().filter(is_number)) {
        return false;
    }
    let is_mistyped = |(a, b): (&String, &String)| {
        let tolerance = ((a.len().max(b.len()) + 1) / 4).min(2);
        a.chars().next() == b.chars().next() && distance(a, b) <= tolerance
    };
    let differing = Vec::from_iter(written.iter().zip(&meant).filter(|(a, b)| a != b));
    written.concat() == meant.concat()
        || (written.len() == meant.len() && matches!(differing[..], [only] if is_mistyped(only)))
}

/// The words and numbers in a name, in lower case.
fn parts(name: &str) -> Vec<String> {
    let characters = Vec::from_iter(name.chars());
    let runs = characters.chunk_by(|a, b| match (a.is_alphabetic(), b.is_alphabetic()) {
        (true, true) => !(a.is_lowercase() && b.is_uppercase()),
        _ => a.is_ascii_digit() && b.is_ascii_digit(),
    });
    let runs = runs.filter(|run| run[0].is_alphanumeric());
    runs.map(|run| String::from_iter(run).to_lowercase()).collect()
}

pub(crate) fn instead_of(word: &str, meant: &str) -> Advice {
    Advice::respelling(question(meant), word, meant)
}

pub(crate) fn question(meant: &str) -> String {
    format!("did you mean {}?", Quoted(meant))
}

/// Resource names share long beginnings and endings, which cost time to compare and change nothing.
fn distance(a: &str, b: &str) -> usize {
    let is_same = |(a, b): &(char, char)| a.eq_ignore_ascii_case(b);
    let start: usize =
        a.chars().zip(b.chars()).take_while(is_same).map(|(a, _)| a.len_utf8()).sum();
    let (a, b) = (&a[start..], &b[start..]);
    let end: usize =
        a.chars().rev().zip(b.chars().rev()).take_while(is_same).map(|(a, _)| a.len_utf8()).sum();
    strsim::osa_distance(
        &a[..a.len() - end].to_ascii_lowercase(),
        &b[..b.len() - end].to_ascii_lowercase(),
    )
}

/// How often each letter occurs, whatever its case. Other bytes share the 64 counters.
#[derive(Clone, Copy)]
struct Letters([u8; 64]);

impl Letters {
    fn of(word: &str) -> Self {
        let mut counts = [0; 64];
        for byte in word.bytes() {
            counts[Self::index(byte)] += 1;
        }
        Self(counts)
    }

    fn index(byte: u8) -> usize {
        usize::from(byte.to_ascii_uppercase() % 64)
    }

    /// Whether `other` has more than `most` letters that these lack. Each of those takes an edit.
    fn lack_more_than(mut self, most: usize, other: &str) -> bool {
        let mut is_lacking = |byte: &u8| {
            let count = &mut self.0[Self::index(*byte)];
            std::mem::replace(count, count.saturating_sub(1)) == 0
        };
        other.as_bytes().iter().rev().filter(|byte| is_lacking(byte)).nth(most).is_some()
    }
}
