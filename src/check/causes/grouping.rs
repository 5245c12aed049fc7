//! Groups diagnostics by a key, and merges each group.

use std::hash::Hash;

use foldhash::HashMap;

use crate::Diagnostic;
use crate::base::sorting::IndirectSort;

/// Merges each group of at least `fewest` diagnostics that have the same key. `join` receives the
/// first diagnostic of the group and the rest. The result is sorted by location.
pub(super) fn join_by<Key: Eq + Hash>(
    all: Vec<Diagnostic>,
    fewest: usize,
    mut key: impl FnMut(&Diagnostic) -> Option<Key>,
    mut join: impl FnMut(Diagnostic, Vec<Diagnostic>) -> Diagnostic,
) -> Vec<Diagnostic> {
    let (mut groups, mut group_indices, mut joined) = (Vec::new(), HashMap::default(), Vec::new());
    for diagnostic in all {
        let Some(key) = key(&diagnostic) else {
            joined.push(diagnostic);
            continue;
        };
        let index = *group_indices.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push(diagnostic);
    }
    for mut group in groups {
        if group.len() < fewest {
            joined.append(&mut group);
        } else {
            let first = group.remove(0);
            joined.push(join(first, group));
        }
    }
    joined.indirect_sort_by(|a, b| a.place().cmp(&b.place()));
    joined
}
