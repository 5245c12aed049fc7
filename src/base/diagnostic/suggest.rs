//! "Did you mean" suggestions for misspelt words.
//!
//! These functions compare the word with every candidate. Narrow down a project's own names with a
//! `NameIndex` first.

use super::{Advice, Quoted};
use crate::base::sorting::IndirectSort;

/// Longer words get no suggestion, so that a file full of mistakes still compiles quickly.
const MAX_WORD_LENGTH: usize = 100;

/// Returns the candidates that `word` may be a misspelling of, each with its edit distance. The
/// closest comes first.
fn near<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    if word.len() > MAX_WORD_LENGTH {
        return Vec::new();
    }
    let tolerance = (word.len() / 3).clamp(1, 3);
    let letters = LetterCounts::of(word);
    let mut near: Vec<_> = candidates
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= tolerance)
        .filter(|candidate| {
            !letters
                .lack_more_than(tolerance - word.len().saturating_sub(candidate.len()), candidate)
        })
        .map(|candidate| (distance(word, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
        .collect();
    near.indirect_sort();
    near.dedup();
    near
}

/// Returns the candidate that is closest to `word`. A tie goes to the first in alphabetical order.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    Some(near(word, &mut candidates.into_iter()).first()?.1)
}

/// Returns advice that suggests the closest candidate. The advice includes a fix if the word looks
/// like a typo for that candidate and for no other.
pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<Advice> {
    ask_about_nearest(word, &near(word, &mut candidates.into_iter()))
}

fn ask_about_nearest(word: &str, near: &[(usize, &str)]) -> Option<Advice> {
    let (&(least, meant), others) = near.split_first()?;
    // The distance ignores case, and a candidate that differs only in case beats any other.
    let is_rival = |&(distance, other): &(usize, &str)| {
        (distance == 0 || least > 0) && looks_like_typo(word, other)
    };
    let is_sure = looks_like_typo(word, meant) && !others.iter().any(is_rival);
    Some(instead_of(word, meant).keep_fix_if(is_sure))
}

/// Returns `true` if the difference between two names looks like a typo.
///
/// The names of different things are often similar too, but they differ by a number or by a whole
/// part: `rock_301` and `rock_001`, `Blur_VS` and `Blur_PS`, or `Wall` and `WallB`.
fn looks_like_typo(written: &str, meant: &str) -> bool {
    let [written, meant] = [written, meant].map(parts);
    let is_number = |part: &&String| part.starts_with(|first: char| first.is_ascii_digit());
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

/// Splits a name into its words and numbers, in lower case.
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

/// Returns the edit distance between two names, ignoring ASCII case.
///
/// Resource names often share a long prefix or suffix. Those are removed first, because they are
/// slow to compare and do not affect the result.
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

/// The number of times that each letter occurs in a word, ignoring case. Bytes that are not letters
/// share the same 64 counters.
#[derive(Clone, Copy)]
struct LetterCounts([u8; 64]);

impl LetterCounts {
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

    /// Returns `true` if `other` has more than `most` letters that this word lacks. Each such
    /// letter needs an edit, so this rules out a candidate without computing its distance.
    fn lack_more_than(mut self, most: usize, other: &str) -> bool {
        let mut is_lacking = |byte: &u8| {
            let count = &mut self.0[Self::index(*byte)];
            std::mem::replace(count, count.saturating_sub(1)) == 0
        };
        other.as_bytes().iter().rev().filter(|byte| is_lacking(byte)).nth(most).is_some()
    }
}
