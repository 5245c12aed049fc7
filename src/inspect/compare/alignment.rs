//! Pairs blocks by their content, so that inserting one block does not shift all those after it.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::part::Part;

/// The maximum number of pairs to compare. Every old block is compared with every new one, so
/// longer lists are paired by position instead.
const MAX_COMPARISONS: usize = 10_000;

/// The score of an unchanged block, which is higher than that of any two pairs that are only
/// similar.
const UNCHANGED_SCORE: usize = 2001;
const MAX_SIMILARITY_SCORE: usize = 1000;

pub(super) type Pair<'a> = (Option<&'a Part>, Option<&'a Part>);

/// Returns the pairing that keeps both lists in order and has the highest total similarity.
pub(super) fn aligned<'a>(old: &[&'a Part], new: &[&'a Part]) -> Vec<Pair<'a>> {
    if old.len().max(new.len()) < 2 || old.len() * new.len() > MAX_COMPARISONS {
        let pair = |index| (old.get(index).copied(), new.get(index).copied());
        return (0..old.len().max(new.len())).map(pair).collect();
    }
    let [old_lines, new_lines] =
        [old, new].map(|parts| Vec::from_iter(parts.iter().map(|part| line_hashes(part))));
    // `best[i][j]` is the best score for `old[i..]` and `new[j..]`.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let with_pair = |best: &[Vec<usize>], i: usize, j: usize| {
        best[i + 1][j + 1] + similarity(&old_lines[i], &new_lines[j])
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

fn similarity(old: &HashSet<u64>, new: &HashSet<u64>) -> usize {
    match old.intersection(new).count() {
        shared if shared == old.len().max(new.len()) => UNCHANGED_SCORE,
        shared => MAX_SIMILARITY_SCORE * shared / old.len().max(new.len()),
    }
}

/// Returns a hash of each header and setting at any depth, combined with its position in the tree.
fn line_hashes(part: &Part) -> HashSet<u64> {
    let (hasher, mut lines) = (FixedState::default(), HashSet::default());
    let mut pending = vec![(0, part)];
    while let Some((position, part)) = pending.pop() {
        lines.insert(hasher.hash_one((position, &part.class, &part.name, &part.values)));
        lines.extend(
            part.settings
                .iter()
                .map(|setting| hasher.hash_one((position, &setting.key, &setting.value))),
        );
        pending.extend(
            (0_usize..).map(|index| hasher.hash_one((position, index))).zip(&part.children),
        );
    }
    lines
}
