//! "Did you mean" for misspelt words. Every candidate is compared, so a project's own names go
//! through a `NameIndex` first.

use super::{Advice, Quoted};

/// Longer words are not compared, so that a file full of mistakes stays quick.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` is most likely a misspelling of. Ties go to the first in the alphabet.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let tolerance = (word.len() / 3).clamp(1, 3);
    let letters = Letters::of(word);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= tolerance)
        .filter(|candidate| {
            !letters
                .lack_more_than(tolerance - word.len().saturating_sub(candidate.len()), candidate)
        })
        .map(|candidate| (distance(word, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
        .min()
        .map(|(_, candidate)| candidate)
}

pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<Advice> {
    nearest(word, candidates).map(|meant| instead_of(word, meant))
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
