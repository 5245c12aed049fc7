//! Stable sorts that share one copy of the sorting algorithm.
//!
//! The standard library compiles its sort again for every comparison, and the optimiser is slow on
//! each copy. These methods sort a list of indices instead, and then move the items. That is slower
//! at run time, so the few sorts that show in a profile use the standard methods.

use std::cmp::Ordering;

/// The counterparts of `sort`, `sort_by` and `sort_by_key`.
pub(crate) trait IndirectSort<T> {
    fn indirect_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn indirect_sort_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.indirect_sort_by(|a, b| key(a).cmp(&key(b)));
    }

    fn indirect_sort(&mut self)
    where
        T: Ord,
    {
        self.indirect_sort_by(T::cmp);
    }
}

impl<T> IndirectSort<T> for [T] {
    fn indirect_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps_to_sort(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// Returns the items in order, without duplicates. Collecting them into a `BTreeSet` would compile
/// both a tree and a sort for each type of item.
pub(crate) fn sorted_unique<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.indirect_sort();
    items.dedup();
    items
}

/// Returns the pairs of positions to swap, in turn, so that a list becomes sorted.
fn swaps_to_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..length).all(|index| compare(index - 1, index).is_le()) {
        return swaps;
    }
    // The item that belongs at `position` is now at `sources[position]`.
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..length {
        // Follow the cycle that `start` is in, and mark each position that has got its item.
        let mut position = start;
        loop {
            let source = std::mem::replace(&mut sources[position], position);
            if source == start || source == position {
                break;
            }
            swaps.push((position, source));
            position = source;
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_list_is_sorted_as_the_standard_library_sorts_it() {
        for length in 0..=6 {
            for digits in 0..4_u32.pow(length) {
                let items = (0..length).map(|place| (digits / 4_u32.pow(place) % 4, place));
                let (mut sorted, mut expected) =
                    (Vec::from_iter(items.clone()), Vec::from_iter(items));
                sorted.indirect_sort_by_key(|&(key, _)| key);
                expected.sort_by_key(|&(key, _)| key);
                assert_eq!(sorted, expected);
            }
        }
    }
}
