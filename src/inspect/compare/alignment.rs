//! Pairing blocks by their content, so that one which is inserted does not shift all after it.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::part::Part;

/// Longer lists are paired by their order, since each block is compared with each.
const MOST_COMPARISONS: usize = 10_000;

/// A block that is unchanged is worth more than any two that only resemble each other.
const UNCHANGED: usize = 2001;
const MOST_FOR_RESEMBLANCE: usize = 1000;

pub(super) type Pair<'a> = (Option<&'a Part>, Option<&'a Part>);

/// The pairs that keep both lists in order and have the most in common.
pub(super) fn aligned<'a>(old: &[&'a Part], new: &[&'a Part]) -> Vec<Pair<'a>> {
    if old.len().max(new.len()) < 2 || old.len() * new.len() > MOST_COMPARISONS {
        let pair = |index| (old.get(index).copied(), new.get(index).copied());
        return (0..old.len().max(new.len())).map(pair).collect();
    }
    let [old_lines, new_lines] =
        [old, new].map(|parts| Vec::from_iter(parts.iter().map(|part| lines_of(part))));
    // `best[i][j]` is the most that the lists have in common from those places on.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let with_pair = |best: &[Vec<usize>], i: usize, j: usize| {
        best[i + 1][j + 1] + likeness(&old_lines[i], &new_lines[j])
    };
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = with_pair(&best, i, j).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut pairs, mut i, mut j) = (Vec::new(), 0, 0);
    while i < old.len() || j < new.len() {
        let is_paired = i < old.len() && j < new.len() && best[i][j] == with_pair(&best, i, j);
        let takes_old = is_paired || (i < old.len() && best[i][j] == best[i + 1][j]);
        let takes_new = is_paired || !takes_old;
        pairs.push((takes_old.then(|| old[i]), takes_new.then(|| new[j])));
        (i, j) = (i + usize::from(takes_old), j + usize::from(takes_new));
    }
    pairs
}

fn likeness(old: &HashSet<u64>, new: &HashSet<u64>) -> usize {
    match old.intersection(new).count() {
        shared if shared == old.len().max(new.len()) => UNCHANGED,
        shared => MOST_FOR_RESEMBLANCE * shared / old.len().max(new.len()),
    }
}

/// A hash of each header and setting at any depth, together with its place.
fn lines_of(part: &Part) -> HashSet<u64> {
    let (hasher, mut lines) = (FixedState::default(), HashSet::default());
    let mut pending = vec![(0, part)];
    while let Some((place, part)) = pending.pop() {
        lines.insert(hasher.hash_one((place, &part.class, &part.name, &part.values)));
        lines.extend(part.settings.iter().map(|it| hasher.hash_one((place, &it.key, &it.value))));
        pending
            .extend((0_usize..).map(|index| hasher.hash_one((place, index))).zip(&part.children));
    }
    lines
}
