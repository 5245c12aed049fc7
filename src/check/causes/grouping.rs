//! Sorts diagnostics into those that belong together.

use std::hash::Hash;

use foldhash::HashMap;

use crate::Diagnostic;

/// Where at least `fewest` diagnostics have one key, `join` makes one of the first and the others.
/// The result is in order of place.
pub(super) fn join_by<Key: Eq + Hash>(
    all: Vec<Diagnostic>,
    fewest: usize,
    mut key: impl FnMut(&Diagnostic) -> Option<Key>,
    mut join: impl FnMut(Diagnostic, Vec<Diagnostic>) -> Diagnostic,
) -> Vec<Diagnostic> {
    let (mut groups, mut places, mut joined) = (Vec::new(), HashMap::default(), Vec::new());
    for diagnostic in all {
        let Some(key) = key(&diagnostic) else {
            joined.push(diagnostic);
            continue;
        };
        let place = *places.entry(key).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(diagnostic);
    }
    for mut group in groups {
        if group.len() < fewest {
            joined.append(&mut group);
        } else {
            let first = group.remove(0);
            joined.push(join(first, group));
        }
    }
    joined.sort_by(|a, b| a.place().cmp(&b.place()));
    joined
}
