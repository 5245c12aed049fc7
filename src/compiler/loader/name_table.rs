//! Finding and ranking the listed files that match a name.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::listing::{Entry, LoadStatus, Lookup};
use crate::Dialect;
use crate::base::diagnostic::names::compare_backwards;
use crate::base::sorting::IndirectSort;
use crate::base::text::split_path;

/// If at most this many files share a file name, they are all examined. A longer list is searched
/// by bisection, and the result is cached.
const MAX_LINEAR_SEARCH: usize = 8;

const LENIENT_BUILDS: &str =
    "only in builds with `OGRE_RESOURCEMANAGER_STRICT=0`, such as 1.10 and Rigs of Rods";
const WINDOWS: &str = "only on Windows";

/// A file that matches a name.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The index of the file's entry.
    pub(super) index: usize,
    /// A phrase that says on which systems or builds the name works, if it does not work on all.
    pub(super) caveat: Option<&'static str>,
    /// Whether OGRE uses this file only if no better file matches.
    pub(super) is_last_resort: bool,
    /// Whether the name matches only the end of the file's path.
    is_suffix: bool,
}

impl Candidate {
    fn exact(index: usize) -> Self {
        Self { index, caveat: None, is_last_resort: false, is_suffix: false }
    }

    fn unportable(index: usize, caveat: &'static str) -> Self {
        Self { caveat: Some(caveat), is_last_resort: true, ..Self::exact(index) }
    }
}

/// The files that match a name equally well. A lookup prefers those in the script's own group.
pub(super) struct Ranking {
    /// All the candidates, best first.
    all: SmallVec<[Candidate; 1]>,
    /// The same candidates sorted by group, or an empty list if there is only one.
    by_group: Vec<Candidate>,
}

impl Ranking {
    /// Returns the candidates in `group`, or all of them if that group has none. The first one
    /// wins.
    pub(super) fn seen_from(&self, group: u32, entries: &[Entry]) -> &[Candidate] {
        let group_of = |candidate: &Candidate| entries[candidate.index].home.group;
        let start = self.by_group.partition_point(|candidate| group_of(candidate) < group);
        let end = self.by_group.partition_point(|candidate| group_of(candidate) <= group);
        if start < end { &self.by_group[start..end] } else { &self.all }
    }
}

/// The entries to rank, and the settings that decide between them.
#[derive(Clone, Copy)]
pub(super) struct Matcher<'a> {
    pub(super) entries: &'a [Entry],
    pub(super) dialect: Dialect,
    /// The index of the first included loader. All later loaders are included too.
    pub(super) first_included: usize,
}

#[derive(Default)]
pub(super) struct NameTable {
    namesakes: OnceLock<Namesakes>,
    /// The cached rankings for names that many files share.
    rankings: Mutex<HashMap<(String, Search, Dialect), Arc<Ranking>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Search {
    ByPath,
    /// Lenient builds find a file in a zip by its file name alone, if that is unique within the
    /// zip.
    InZipsByFileName,
}

struct Namesakes {
    /// The indices of the entries, keyed by file name in lower case. A list longer than
    /// [`MAX_LINEAR_SEARCH`] is sorted by path, compared from the last character to the first.
    lists: HashMap<String, SmallVec<[usize; 1]>>,
    /// The entries that have the same file name as another entry in the same zip.
    duplicates_in_zip: HashSet<usize>,
}

impl Namesakes {
    fn new(entries: &[Entry]) -> Self {
        let mut lists: HashMap<_, SmallVec<[usize; 1]>> =
            HashMap::with_capacity_and_hasher(entries.len(), Default::default());
        let all = entries.iter().enumerate();
        for (index, entry) in all.filter(|(_, entry)| entry.load_status != LoadStatus::Excluded) {
            lists.entry(entry.file_name().to_ascii_lowercase()).or_default().push(index);
        }
        let mut duplicates_in_zip = HashSet::default();
        for list in lists.values_mut() {
            // The files of one zip are listed consecutively, so it is enough to compare neighbours.
            for pair in list.windows(2) {
                let (a, b) = (&entries[pair[0]], &entries[pair[1]]);
                if a.in_zip && (a.home.loader, a.location) == (b.home.loader, b.location) {
                    duplicates_in_zip.extend(pair);
                }
            }
            if list.len() > MAX_LINEAR_SEARCH {
                list.indirect_sort_by(|&a, &b| {
                    compare_backwards(&entries[a].path, &entries[b].path)
                });
            }
        }
        Self { lists, duplicates_in_zip }
    }

    fn of(&self, name: &str) -> &[usize] {
        let list = self.lists.get(&split_path(name).file_name().to_ascii_lowercase());
        list.map_or(&[], |list| list)
    }

    /// Returns the entries with the same file name as `name` whose paths may end with `name`.
    fn ending_like(&self, name: &str, entries: &[Entry]) -> &[usize] {
        let list = self.of(name);
        if list.len() <= MAX_LINEAR_SEARCH {
            return list;
        }
        let ending = without_leading_dots(name).replace('\\', "/");
        let has_ending = |path: &str| {
            let start = path.len().checked_sub(ending.len());
            start.is_some_and(|at| path.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
        };
        let is_before = |&index: &usize| compare_backwards(&entries[index].path, &ending).is_lt();
        let list = &list[list.partition_point(is_before)..];
        &list[..list.partition_point(|&index| has_ending(&entries[index].path))]
    }
}

impl NameTable {
    /// Returns the entries that have the same file name as `name`, ignoring folders and letter
    /// case.
    pub(super) fn files_named(&self, name: &str, entries: &[Entry]) -> &[usize] {
        self.namesakes.get_or_init(|| Namesakes::new(entries)).of(name)
    }

    /// Ranks the files that match `name`, or returns `None` if there are none.
    pub(super) fn rank(&self, name: &str, matcher: Matcher<'_>) -> Option<Arc<Ranking>> {
        let file_name = split_path(name).file_name();
        self.search(name, Search::ByPath, matcher)
            .or_else(|| self.search(file_name, Search::InZipsByFileName, matcher))
    }

    fn search(&self, name: &str, search: Search, matcher: Matcher<'_>) -> Option<Arc<Ranking>> {
        let namesakes = self.namesakes.get_or_init(|| Namesakes::new(matcher.entries));
        let indices = namesakes.ending_like(name, matcher.entries);
        let to_candidate = |&index: &usize| {
            let is_unique_in_zip =
                matcher.entries[index].in_zip && !namesakes.duplicates_in_zip.contains(&index);
            let by_file_name = is_unique_in_zip.then(|| matcher.by_file_name(index, name));
            match search {
                Search::ByPath => matcher.by_path(index, name, by_file_name),
                Search::InZipsByFileName => by_file_name,
            }
        };
        let rank = || Arc::new(matcher.rank(indices.iter().filter_map(to_candidate).collect()));
        let ranking = match indices.len() {
            0 => return None,
            1..=MAX_LINEAR_SEARCH => rank(),
            _ => {
                let mut rankings = self.rankings.lock().unwrap_or_else(PoisonError::into_inner);
                Arc::clone(
                    rankings.entry((name.to_owned(), search, matcher.dialect)).or_insert_with(rank),
                )
            }
        };
        (!ranking.all.is_empty()).then_some(ranking)
    }
}

impl Matcher<'_> {
    /// Matches `name` against the path of the entry at `index`. `by_file_name` is the candidate to
    /// use if the entry is in a zip and can be found by its file name alone.
    fn by_path(
        self,
        index: usize,
        name: &str,
        by_file_name: Option<Candidate>,
    ) -> Option<Candidate> {
        let entry = &self.entries[index];
        if let Some(candidate) = match_path(entry, index, &entry.path, name) {
            return Some(candidate);
        }
        if by_file_name.is_some() && !name.contains(['/', '\\']) {
            return by_file_name;
        }
        // Lenient builds pass the name to the file system, which follows `../` from any location.
        let rest = without_leading_dots(name);
        let folders = entry.path.strip_suffix(rest);
        let is_beside_location =
            folders.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'));
        if rest != name && !entry.in_zip && is_beside_location {
            return Some(Candidate::unportable(index, LENIENT_BUILDS));
        }
        let loose_name = name.to_ascii_lowercase().replace('\\', "/");
        match_path(entry, index, &entry.path.to_ascii_lowercase(), &loose_name)?;
        Some(Candidate::unportable(index, if entry.in_zip { LENIENT_BUILDS } else { WINDOWS }))
    }

    fn by_file_name(self, index: usize, name: &str) -> Candidate {
        let is_indexed =
            self.dialect.indexes_zips_by_file_name() && self.entries[index].file_name() == name;
        Candidate { is_last_resort: !is_indexed, ..Candidate::unportable(index, LENIENT_BUILDS) }
    }

    fn rank(self, mut all: SmallVec<[Candidate; 1]>) -> Ranking {
        if all.len() <= 1 {
            return Ranking { all, by_group: Vec::new() };
        }
        let tier = |candidate: &Candidate| {
            let Entry { home, load_status, .. } = self.entries[candidate.index];
            (candidate.is_last_resort, load_status, home.loader >= self.first_included)
        };
        let best_tier = all.iter().map(tier).min();
        all.retain(|candidate| Some(tier(candidate)) == best_tier);
        all.indirect_sort_by_key(|candidate| {
            let Entry { home, location, .. } = self.entries[candidate.index];
            let later_wins = self.dialect.later_location_wins() && !candidate.is_last_resort;
            let location = if later_wins { u32::MAX - location } else { location };
            (home.loader, candidate.is_suffix, home.group, location, candidate.index)
        });
        let mut by_group = all.to_vec();
        by_group.indirect_sort_by_key(|candidate| self.entries[candidate.index].home.group);
        Ranking { all, by_group }
    }
}

/// Matches `name` against the entry, using `path` in place of the entry's own path.
fn match_path(entry: &Entry, index: usize, path: &str, name: &str) -> Option<Candidate> {
    match entry.lookup {
        Lookup::EveryFolder if path == name => Some(Candidate::exact(index)),
        Lookup::EveryFolder => {
            let is_suffix = path.strip_suffix(name)?.ends_with('/');
            is_suffix.then_some(Candidate { is_suffix, ..Candidate::exact(index) })
        }
        Lookup::Location(start) if path[start..] != *name => None,
        Lookup::Location(_) if entry.in_zip || !name.contains('/') => Some(Candidate::exact(index)),
        Lookup::Location(_) => Some(Candidate::unportable(index, LENIENT_BUILDS)),
    }
}

fn without_leading_dots(name: &str) -> &str {
    name.trim_start_matches("../").trim_start_matches("./")
}
