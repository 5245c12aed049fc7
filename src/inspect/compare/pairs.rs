//! Pairing the items of two lists.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

/// Pairs the nth item with each key in `first` with the nth item that has the same key in `second`.
/// The items of `first` come first, in order, followed by the unpaired items of `second`.
pub(crate) fn pairs<'a, T, K: Eq + Hash>(
    first: &'a [T],
    second: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Vec<(Option<&'a T>, Option<&'a T>)> {
    if first.len() == second.len() && first.iter().zip(second).all(|(a, b)| key(a) == key(b)) {
        return first.iter().map(Some).zip(second.iter().map(Some)).collect();
    }
    let mut waiting = HashMap::<K, VecDeque<usize>>::default();
    for (index, item) in second.iter().enumerate() {
        waiting.entry(key(item)).or_default().push_back(index);
    }
    let mut unpaired: Vec<_> = second.iter().map(Some).collect();
    let mut partner = |item| unpaired[waiting.get_mut(&key(item))?.pop_front()?].take();
    let mut pairs: Vec<_> = first.iter().map(|item| (Some(item), partner(item))).collect();
    pairs.extend(unpaired.into_iter().flatten().map(|item| (None, Some(item))));
    pairs
}
