//! A prefilter for the name search. It skips bytes that cannot be part of any pattern.

use std::ops::Range;

const MIN_PART_LENGTH: usize = 32;

/// Finds the runs of bytes that could contain a pattern.
///
/// A match consists only of bytes that occur in the patterns, and is at least as long as the
/// shortest pattern. So on meeting a byte that is in no pattern, the search can jump ahead by that
/// length.
pub(super) struct Prefilter {
    is_in_a_pattern: [bool; 256],
    shortest: usize,
}

impl Prefilter {
    /// Creates a prefilter that ignores ASCII case.
    pub(super) fn new(patterns: &[&str]) -> Self {
        let mut is_in_a_pattern = [false; 256];
        for byte in patterns.iter().flat_map(|pattern| pattern.bytes()) {
            is_in_a_pattern[usize::from(byte.to_ascii_lowercase())] = true;
            is_in_a_pattern[usize::from(byte.to_ascii_uppercase())] = true;
        }
        let shortest = patterns.iter().map(|pattern| pattern.len()).min().unwrap_or(1 << 20);
        Self { is_in_a_pattern, shortest: shortest.max(1) }
    }

    /// Returns the ranges of `units` that may contain a pattern. `byte_of` converts a unit to a
    /// byte.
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
            // Starting a search costs as much as searching a few dozen bytes, so do not return
            // shorter runs.
            let known = units.len().min(start + self.shortest.max(MIN_PART_LENGTH));
            let more = units[known..].iter().position(&is_foreign).unwrap_or(units.len() - known);
            Some(std::mem::replace(&mut start, known + more)..known + more)
        })
    }
}

#[test]
fn no_run_that_is_long_enough_is_cut_or_left_out() {
    let gap = "ab-".repeat(20);
    let text = format!("{gap}{}{gap}c.b", "ABC".repeat(20) + "-");
    let runs = Vec::from_iter(Prefilter::new(&["abc", "c.a.b"]).runs(text.as_bytes(), |byte| byte));
    assert_eq!(runs, [60..120, 181..184]);
}
