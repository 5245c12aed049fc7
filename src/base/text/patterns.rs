//! Matching names against the user's patterns, in which `*` and `?` are wildcards.

use std::collections::BTreeSet;

use foldhash::HashMap;
use wildmatch::WildMatch;

/// A set of patterns. They are indexed by their literal prefixes, so a name is compared only with
/// the patterns whose prefix it has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns {
    /// The patterns, keyed by the text before their first wildcard.
    by_start: HashMap<String, Vec<WildMatch>>,
    lengths_of_starts: BTreeSet<usize>,
}

impl Patterns {
    pub(crate) fn add(&mut self, pattern: &str) {
        let start = &pattern[..pattern.find(['*', '?']).unwrap_or(pattern.len())];
        self.lengths_of_starts.insert(start.len());
        self.by_start.entry(start.to_owned()).or_default().push(WildMatch::new(pattern));
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        let starts = self.lengths_of_starts.range(..=name.len());
        let near = starts.filter_map(|&length| self.by_start.get(name.get(..length)?));
        near.flatten().any(|pattern| pattern.matches(name))
    }
}

#[test]
fn a_name_matches_if_any_pattern_does() {
    let mut patterns = Patterns::default();
    ["Sky", "Rt?/*", "*.dds", "a*"].into_iter().for_each(|pattern| patterns.add(pattern));
    for name in ["Sky", "Rt1/Water", "é.dds", "a"] {
        assert!(patterns.matches(name), "{name}");
    }
    for name in ["Sk", "Skybox", "Rt/Water", "é", ""] {
        assert!(!patterns.matches(name), "{name}");
    }
}
