//! "Did you mean" for misspelt words.

use super::Quoted;

/// Longer words are not compared, and no more candidates are tried, so that a file full of
/// mistakes stays quick.
const LONGEST_WORD: usize = 100;
const MOST_CANDIDATES: usize = 2000;

/// The candidate that `word` is most likely a misspelling of. Ties go to the first in the alphabet.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let tolerance = (word.len() / 3).clamp(1, 3);
    let letters = letter_set(word);
    let lower = word.to_ascii_lowercase();
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= tolerance)
        // One edit adds at most one letter and removes at most one.
        .filter(|candidate| {
            (letter_set(candidate) ^ letters).count_ones() as usize <= 2 * tolerance
        })
        .map(|candidate| (distance(&lower, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
        .min()
        .map(|(_, candidate)| candidate)
}

pub(crate) fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(word, candidates).map(|candidate| format!("did you mean {}?", Quoted(candidate)))
}

/// Resource names share long prefixes, which cost time to compare and change nothing.
fn distance(a: &str, b: &str) -> usize {
    let shared =
        a.chars().zip(b.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
    strsim::osa_distance(&a[shared..], &b[shared..])
}

fn letter_set(word: &str) -> u64 {
    word.bytes().fold(0, |set, byte| set | 1 << (byte.to_ascii_uppercase() % 64))
}
