//! Which listed files answer to a name, and in what order.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::listing::{Entry, Lookup, Standing};
use crate::Dialect;
use crate::base::diagnostic::names::compare_backwards;
use crate::base::text::split_path;

/// So many files of one name are all looked at. More are searched, and the answer is kept.
const FEW: usize = 8;

const LENIENT_BUILDS: &str =
    "only in builds with `OGRE_RESOURCEMANAGER_STRICT=0`, such as 1.10 and Rigs of Rods";
const WINDOWS: &str = "only on Windows";

/// A file that answers to a name.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// Its place among the entries.
    pub(super) index: usize,
    /// Where the name works, if not everywhere.
    pub(super) caveat: Option<&'static str>,
    /// Whether OGRE finds it only when it finds no better file.
    pub(super) is_last_resort: bool,
    /// Whether the name is only the end of its path.
    is_ending: bool,
}

impl Candidate {
    fn exact(index: usize) -> Self {
        Self { index, caveat: None, is_last_resort: false, is_ending: false }
    }

    fn unportable(index: usize, caveat: &'static str) -> Self {
        Self { caveat: Some(caveat), is_last_resort: true, ..Self::exact(index) }
    }
}

/// The files that have an equal claim to a name, except that a script's own group comes first.
pub(super) struct Ranking {
    /// Best first.
    all: SmallVec<[Candidate; 1]>,
    /// The same by group, if there are several.
    by_group: Vec<Candidate>,
}

impl Ranking {
    /// Those in `group` or, if it has none, all. The first wins.
    pub(super) fn seen_from(&self, group: u32, entries: &[Entry]) -> &[Candidate] {
        let group_of = |candidate: &Candidate| entries[candidate.index].home.group;
        let start = self.by_group.partition_point(|candidate| group_of(candidate) < group);
        let end = self.by_group.partition_point(|candidate| group_of(candidate) <= group);
        if start < end { &self.by_group[start..end] } else { &self.all }
    }
}

/// The entries, and what decides between them.
#[derive(Clone, Copy)]
pub(super) struct Contest<'a> {
    pub(super) entries: &'a [Entry],
    pub(super) dialect: Dialect,
    /// The loaders from this one on are included.
    pub(super) first_included: usize,
}

#[derive(Default)]
pub(super) struct NameTable {
    namesakes: OnceLock<Namesakes>,
    /// The rankings that took many files to work out.
    rankings: Mutex<HashMap<(String, Search, Dialect), Arc<Ranking>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Search {
    ByPath,
    /// A lenient zip goes by the file name alone, if that is unique in it.
    InZipsByFileName,
}

struct Namesakes {
    /// By file name in lower case. A long list is sorted by its paths, read backwards.
    lists: HashMap<String, SmallVec<[usize; 1]>>,
    /// The files that have a namesake in their own zip.
    twins_in_zip: HashSet<usize>,
}

impl Namesakes {
    fn new(entries: &[Entry]) -> Self {
        let mut lists: HashMap<_, SmallVec<[usize; 1]>> =
            HashMap::with_capacity_and_hasher(entries.len(), Default::default());
        let all = entries.iter().enumerate();
        for (index, entry) in all.filter(|(_, entry)| entry.standing != Standing::Excluded) {
            lists.entry(entry.file_name().to_ascii_lowercase()).or_default().push(index);
        }
        let mut twins_in_zip = HashSet::default();
        for list in lists.values_mut() {
            // The files of one zip are listed together.
            for pair in list.windows(2) {
                let (a, b) = (&entries[pair[0]], &entries[pair[1]]);
                if a.in_zip && (a.home.loader, a.location) == (b.home.loader, b.location) {
                    twins_in_zip.extend(pair);
                }
            }
            if list.len() > FEW {
                list.sort_by(|&a, &b| compare_backwards(&entries[a].path, &entries[b].path));
            }
        }
        Self { lists, twins_in_zip }
    }

    fn of(&self, name: &str) -> &[usize] {
        let list = self.lists.get(&split_path(name).file_name().to_ascii_lowercase());
        list.map_or(&[], |list| list)
    }

    /// The namesakes whose paths may end as `name` does.
    fn ending_like(&self, name: &str, entries: &[Entry]) -> &[usize] {
        let list = self.of(name);
        if list.len() <= FEW {
            return list;
        }
        let ending = without_climbing(name).replace('\\', "/");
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
    /// The entries whose file name is this one's, whatever the folder or the letter case.
    pub(super) fn namesakes(&self, name: &str, entries: &[Entry]) -> &[usize] {
        self.namesakes.get_or_init(|| Namesakes::new(entries)).of(name)
    }

    /// `None` if no file answers to the name.
    pub(super) fn rank(&self, name: &str, contest: Contest<'_>) -> Option<Arc<Ranking>> {
        let file_name = split_path(name).file_name();
        self.search(name, Search::ByPath, contest)
            .or_else(|| self.search(file_name, Search::InZipsByFileName, contest))
    }

    fn search(&self, name: &str, search: Search, contest: Contest<'_>) -> Option<Arc<Ranking>> {
        let namesakes = self.namesakes.get_or_init(|| Namesakes::new(contest.entries));
        let indices = namesakes.ending_like(name, contest.entries);
        let judge = |&index: &usize| {
            let is_unique_in_zip =
                contest.entries[index].in_zip && !namesakes.twins_in_zip.contains(&index);
            let by_file_name = is_unique_in_zip.then(|| contest.by_file_name(index, name));
            match search {
                Search::ByPath => contest.by_path(index, name, by_file_name),
                Search::InZipsByFileName => by_file_name,
            }
        };
        let rank = || Arc::new(contest.rank(indices.iter().filter_map(judge).collect()));
        let ranking = match indices.len() {
            0 => return None,
            1..=FEW => rank(),
            _ => {
                let mut rankings = self.rankings.lock().unwrap_or_else(PoisonError::into_inner);
                Arc::clone(
                    rankings.entry((name.to_owned(), search, contest.dialect)).or_insert_with(rank),
                )
            }
        };
        (!ranking.all.is_empty()).then_some(ranking)
    }
}

impl Contest<'_> {
    /// `by_file_name` is how the file answers if its zip goes by file names alone.
    fn by_path(
        self,
        index: usize,
        name: &str,
        by_file_name: Option<Candidate>,
    ) -> Option<Candidate> {
        let entry = &self.entries[index];
        if let Some(candidate) = fit(entry, index, &entry.path, name) {
            return Some(candidate);
        }
        if by_file_name.is_some() && !name.contains(['/', '\\']) {
            return by_file_name;
        }
        // Lenient builds hand the name to the file system, which follows `../` from any location.
        let rest = without_climbing(name);
        let folders = entry.path.strip_suffix(rest);
        let is_beside_location = folders.is_some_and(|it| it.is_empty() || it.ends_with('/'));
        if rest != name && !entry.in_zip && is_beside_location {
            return Some(Candidate::unportable(index, LENIENT_BUILDS));
        }
        let loose_name = name.to_ascii_lowercase().replace('\\', "/");
        fit(entry, index, &entry.path.to_ascii_lowercase(), &loose_name)?;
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
            let Entry { home, standing, .. } = self.entries[candidate.index];
            (candidate.is_last_resort, standing, home.loader >= self.first_included)
        };
        let best_tier = all.iter().map(tier).min();
        all.retain(|candidate| Some(tier(candidate)) == best_tier);
        all.sort_by_key(|candidate| {
            let Entry { home, location, .. } = self.entries[candidate.index];
            let later_wins = self.dialect.later_location_wins() && !candidate.is_last_resort;
            let location = if later_wins { u32::MAX - location } else { location };
            (home.loader, candidate.is_ending, home.group, location, candidate.index)
        });
        let mut by_group = all.to_vec();
        by_group.sort_by_key(|candidate| self.entries[candidate.index].home.group);
        Ranking { all, by_group }
    }
}

/// How `name` fits the entry, if that had this `path`.
fn fit(entry: &Entry, index: usize, path: &str, name: &str) -> Option<Candidate> {
    match entry.lookup {
        Lookup::EveryFolder if path == name => Some(Candidate::exact(index)),
        Lookup::EveryFolder => {
            let is_ending = path.strip_suffix(name)?.ends_with('/');
            is_ending.then_some(Candidate { is_ending, ..Candidate::exact(index) })
        }
        Lookup::Location(start) if path[start..] != *name => None,
        Lookup::Location(_) if entry.in_zip || !name.contains('/') => Some(Candidate::exact(index)),
        Lookup::Location(_) => Some(Candidate::unportable(index, LENIENT_BUILDS)),
    }
}

fn without_climbing(name: &str) -> &str {
    name.trim_start_matches("../").trim_start_matches("./")
}
