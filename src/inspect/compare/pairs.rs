//! Pairing the items of two lists.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

/// The nth item that has a key in one list, with the nth that has it in the other. The first
/// list's items come first, in their order.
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
