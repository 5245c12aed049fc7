//! The file that a name leads to, and what is doubtful about that.

use std::cell::LazyCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, PoisonError};

use super::listing::{Entry, Home, Lookup};
use super::name_table::{Contest, Ranking};
use super::{Catalogue, File, FileId};
use crate::base::diagnostic::{Advice, Quoted, code};
use crate::base::paths::real_path;
use crate::{Diagnostic, Span};

/// How many loaders besides a script's own, and how many included ones, are asked for a file that
/// none has listed. Each question costs a look at the disk.
const MOST_LOADERS_ASKED: usize = 64;

/// How many of the files that lose a name are named in the warning.
const MOST_RIVALS_NAMED: usize = 3;

/// What a name leads to.
pub(crate) struct Found<'a> {
    pub(crate) file: File<'a>,
    /// Where the name works, if not everywhere.
    caveat: Option<&'static str>,
    /// All the listed files that answer to the name.
    ranking: Option<Arc<Ranking>>,
    asking_group: u32,
}

impl Catalogue {
    /// The files whose name is this one's, whatever the folder or the letter case.
    pub(crate) fn namesakes(&self, name: &str) -> impl Iterator<Item = File<'_>> {
        self.names.namesakes(name, &self.entries).iter().map(|&index| self.file(index))
    }

    /// The file that OGRE opens for `name` in a script that is at `home`.
    pub(crate) fn find(&self, name: &str, home: Home) -> Option<Found<'_>> {
        let contest = Contest {
            entries: &self.entries,
            dialect: self.rules.dialect,
            first_included: self.first_included(),
        };
        let ranking = self.names.rank(name, contest);
        let best = ranking.as_ref().map(|ranking| ranking.seen_from(home.group, &self.entries)[0]);
        let asking_group = home.group;
        if best.is_none_or(|best| best.is_last_resort)
            && let Some(file) = self.find_unlisted(name, home)
        {
            return Some(Found { file, caveat: None, ranking: None, asking_group });
        }
        let best = best?;
        Some(Found { file: self.file(best.index), caveat: best.caveat, ranking, asking_group })
    }

    fn first_included(&self) -> usize {
        self.loaders.partition_point(|mounted| !mounted.is_included)
    }

    fn find_unlisted(&self, name: &str, home: Home) -> Option<File<'_>> {
        let has_it = |&loader: &usize| {
            self.loaders.get(loader).is_some_and(|mounted| mounted.loader.has_unlisted(name))
        };
        let others = (0..self.first_included()).take(MOST_LOADERS_ASKED);
        let included = (self.first_included()..self.loaders.len()).take(MOST_LOADERS_ASKED);
        let others = others.chain(included).filter(|&loader| loader != home.loader);
        let loader = std::iter::once(home.loader).chain(others).find(has_it)?;
        let (entries, indices) = &*self.unlisted;
        let mut indices = indices.lock().unwrap_or_else(PoisonError::into_inner);
        let index = indices.entry(FileId { loader, path: name.into() }).or_insert_with(|| {
            let real_path = self.loaders[loader].loader.locate(name).map(|it| real_path(&it));
            let home = Home { loader, group: 0 };
            entries.push(Entry { home, real_path, ..Entry::new(name, Lookup::Location(0)) })
        });
        Some(File { catalogue: self, entry: &entries[*index], index: None })
    }
}

impl<'a> Found<'a> {
    /// The other files that answer to the name as well.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = File<'a>> {
        let catalogue = self.file.catalogue;
        let candidates = match &self.ranking {
            Some(ranking) => ranking.seen_from(self.asking_group, &catalogue.entries),
            None => &[],
        };
        let others = candidates.iter().skip(1).map(|candidate| catalogue.file(candidate.index));
        others.filter(|other| other.id() != self.file.id())
    }

    /// The warning for a name that finds its file only on some systems.
    pub(crate) fn portability(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let caveat = self.caveat?;
        let message = format!("{} finds {} {caveat}", Quoted(name), Quoted(&self.file.name()));
        let entry = self.file.entry;
        let write = |meant| Advice::respelling(format!("write {}", Quoted(meant)), name, meant);
        let advice = match entry.lookup {
            Lookup::Location(start) if entry.in_zip => write(&entry.path[start..]),
            Lookup::Location(start) if entry.path[start..].contains('/') => {
                "list its folder as a location, and write the file name alone".into()
            }
            _ => write(entry.file_name()),
        };
        Some(Diagnostic::new(code::UNPORTABLE_NAME, span.clone(), message).advising(advice))
    }

    /// The warning for a name whose file is in none of the group's folders.
    pub(crate) fn escape(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let real_path = self.file.path_outside_group()?;
        let message = format!(
            "{} leads outside the group's locations, to {}",
            Quoted(name),
            Quoted(&real_path.to_string_lossy())
        );
        let help = "if that file is meant, add its folder with the option `include`, and write \
            the file name alone";
        Some(Diagnostic::new(code::UNPORTABLE_NAME, span.clone(), message).with_help(help))
    }

    /// The warning for a name that several files answer to.
    pub(crate) fn ambiguity(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let message = self.describe_rivals(name, self.rivals())?;
        Some(ambiguous_file(span, message))
    }

    /// The message of that warning, unless the files are identical, so that any may win.
    pub(crate) fn describe_differing_rivals(&self, name: &str) -> Option<String> {
        self.rivals().next()?;
        // Most files differ in length, and need not be read.
        let length =
            |file: File<'_>| *file.cached("length", || (file.stream(|it| it.left()).ok(), 0));
        let digest = |file: File<'_>| {
            let hash = |bytes| BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
            *file.cached("digest", || (file.read().ok().map(hash), 0))
        };
        let (own_length, own_digest) = (length(self.file), LazyCell::new(|| digest(self.file)));
        let differing = self.rivals().filter(|&rival| match (own_length, length(rival)) {
            (None, _) => true,
            (_, None) => false,
            (own, other) => own != other || digest(rival).is_some_and(|it| Some(it) != *own_digest),
        });
        self.describe_rivals(name, differing)
    }

    /// The message of that warning, for some of the [rivals](Self::rivals).
    pub(crate) fn describe_rivals(
        &self,
        name: &str,
        mut rivals: impl Iterator<Item = File<'a>>,
    ) -> Option<String> {
        let named = rivals.by_ref().take(MOST_RIVALS_NAMED);
        let named: Vec<_> = named.map(|rival| Quoted(&rival.name()).to_string()).collect();
        if named.is_empty() {
            return None;
        }
        let more = if rivals.next().is_some() { " and more" } else { "" };
        Some(format!(
            "{} stands for several files: {} wins over {}{more}",
            Quoted(name),
            Quoted(&self.file.name()),
            named.join(", ")
        ))
    }
}

pub(crate) fn ambiguous_file(span: &Span, message: String) -> Diagnostic {
    Diagnostic::new(code::AMBIGUOUS_FILE, span.clone(), message)
        .with_help("OGRE knows a file by its name alone: rename one of them")
}
