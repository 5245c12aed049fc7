//! A prefilter for the name search. It skips bytes that cannot be part of any pattern.

use std::ops::Range;

const SHORTEST_PART: usize = 32;

/// A pattern can only lie in a run of the patterns' own bytes that is as long as the shortest of
/// them. So where one byte is of no pattern, a search can jump ahead by that length.
pub(super) struct Sieve {
    is_in_a_pattern: [bool; 256],
    shortest: usize,
}

impl Sieve {
    /// The patterns are searched for in any letter case.
    pub(super) fn new(patterns: &[&str]) -> Self {
        let mut is_in_a_pattern = [false; 256];
        for byte in patterns.iter().flat_map(|pattern| pattern.bytes()) {
            is_in_a_pattern[usize::from(byte.to_ascii_lowercase())] = true;
            is_in_a_pattern[usize::from(byte.to_ascii_uppercase())] = true;
        }
        let shortest = patterns.iter().map(|pattern| pattern.len()).min().unwrap_or(1 << 20);
        Self { is_in_a_pattern, shortest: shortest.max(1) }
    }

    /// The parts of `units` that may hold a pattern. `byte_of` reads a unit as a byte.
    pub(super) fn runs<Unit: Copy>(
        &self,
        units: &[Unit],
        byte_of: impl Fn(Unit) -> u8,
    ) -> impl Iterator<Item = Range<usize>> {
        let is_foreign = move |unit: &Unit| !self.is_in_a_pattern[usize::from(byte_of(*unit))];
        let mut start = 0;
        std::iter::from_fn(move || {
            while let Some(last) =
                units.get(start..start + self.shortest)?.iter().rposition(&is_foreign)
            {
                start += last + 1;
            }
            // Starting a search costs as much as searching a few dozen bytes.
            let known = units.len().min(start + self.shortest.max(SHORTEST_PART));
            let more = units[known..].iter().position(&is_foreign).unwrap_or(units.len() - known);
            Some(std::mem::replace(&mut start, known + more)..known + more)
        })
    }
}

#[test]
fn no_run_that_is_long_enough_is_cut_or_left_out() {
    let gap = "ab-".repeat(20);
    let text = format!("{gap}{}{gap}c.b", "ABC".repeat(20) + "-");
    let runs = Vec::from_iter(Sieve::new(&["abc", "c.a.b"]).runs(text.as_bytes(), |byte| byte));
    assert_eq!(runs, [60..120, 181..184]);
}
