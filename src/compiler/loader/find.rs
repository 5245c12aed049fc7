//! Finding the file that a name refers to, and warning if the match is ambiguous or not portable.

use std::cell::LazyCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, PoisonError};

use super::listing::{Entry, Home, Lookup};
use super::name_table::{Matcher, Ranking};
use super::{Catalogue, File, FileId};
use crate::base::diagnostic::{Advice, Quoted, code};
use crate::base::paths::real_path;
use crate::{Diagnostic, Span};

/// The maximum number of other loaders to ask for a file that is not listed, because each request
/// accesses the disk. It applies separately to the ordinary and the included loaders.
const MAX_LOADERS_ASKED: usize = 64;

/// The maximum number of shadowed files that the warning about an ambiguous name lists.
const MAX_RIVALS_NAMED: usize = 3;

/// The result of looking up a file by name.
pub(crate) struct Found<'a> {
    pub(crate) file: File<'a>,
    /// A phrase that says on which systems or builds the name works, if it does not work on all.
    caveat: Option<&'static str>,
    /// All the listed files that match the name.
    ranking: Option<Arc<Ranking>>,
    asking_group: u32,
}

impl Catalogue {
    /// Returns the files that have the same file name as `name`, ignoring folders and letter case.
    pub(crate) fn files_named(&self, name: &str) -> impl Iterator<Item = File<'_>> {
        self.names.files_named(name, &self.entries).iter().map(|&index| self.file(index))
    }

    /// Finds the file that OGRE opens for `name` when it is used by a script in `home`.
    pub(crate) fn find(&self, name: &str, home: Home) -> Option<Found<'_>> {
        let matcher = Matcher {
            entries: &self.entries,
            dialect: self.rules.dialect,
            first_included: self.first_included(),
        };
        let ranking = self.names.rank(name, matcher);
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
        let has_file = |&loader: &usize| {
            self.loaders.get(loader).is_some_and(|mounted| mounted.loader.has_unlisted(name))
        };
        let others = (0..self.first_included()).take(MAX_LOADERS_ASKED);
        let included = (self.first_included()..self.loaders.len()).take(MAX_LOADERS_ASKED);
        let others = others.chain(included).filter(|&loader| loader != home.loader);
        let loader = std::iter::once(home.loader).chain(others).find(has_file)?;
        let (entries, indices) = &*self.unlisted;
        let mut indices = indices.lock().unwrap_or_else(PoisonError::into_inner);
        let index = indices.entry(FileId { loader, path: name.into() }).or_insert_with(|| {
            let real_path = self.loaders[loader].loader.locate(name).map(|path| real_path(&path));
            let home = Home { loader, group: 0 };
            entries.push(Entry { home, real_path, ..Entry::new(name, Lookup::Location(0)) })
        });
        Some(File { catalogue: self, entry: &entries[*index], index: None })
    }
}

impl<'a> Found<'a> {
    /// Returns the other files that match the name equally well.
    pub(crate) fn rivals(&self) -> impl Iterator<Item = File<'a>> {
        let catalogue = self.file.catalogue;
        let candidates = match &self.ranking {
            Some(ranking) => ranking.seen_from(self.asking_group, &catalogue.entries),
            None => &[],
        };
        let others = candidates.iter().skip(1).map(|candidate| catalogue.file(candidate.index));
        others.filter(|other| other.id() != self.file.id())
    }

    /// Returns a warning if the name finds its file only on some systems.
    pub(crate) fn portability(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let caveat = self.caveat?;
        let message = format!("{} matches {} {caveat}", Quoted(name), Quoted(&self.file.name()));
        let entry = self.file.entry;
        let write = |meant| Advice::respelling(format!("write {}", Quoted(meant)), name, meant);
        let advice = match entry.lookup {
            Lookup::Location(start) if entry.in_zip => write(&entry.path[start..]),
            Lookup::Location(start) if entry.path[start..].contains('/') => {
                "list its folder as a resource location, and write only the file name".into()
            }
            _ => write(entry.file_name()),
        };
        Some(Diagnostic::new(code::UNPORTABLE_NAME, span.clone(), message).with_advice(advice))
    }

    /// Returns a warning if the file lies outside all of the group's folders.
    pub(crate) fn escape(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let real_path = self.file.path_outside_group()?;
        let message = format!(
            "{} points outside the group's locations, to {}",
            Quoted(name),
            Quoted(&real_path.to_string_lossy())
        );
        let help = "if you meant that file, add its folder with the option `include`, and write \
            only the file name";
        Some(Diagnostic::new(code::UNPORTABLE_NAME, span.clone(), message).with_help(help))
    }

    /// Returns a warning if several files match the name.
    pub(crate) fn ambiguity(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let message = self.describe_rivals(name, self.rivals())?;
        Some(ambiguous_file(span, message))
    }

    /// Returns the message for [`Self::ambiguity`], counting only the files whose contents differ
    /// from the winner's. If they are all identical, it does not matter which one wins.
    pub(crate) fn describe_differing_rivals(&self, name: &str) -> Option<String> {
        self.rivals().next()?;
        // Compare the lengths first, because most files differ in length and then need not be read.
        let length = |file: File<'_>| {
            *file.cached("length", || (file.stream(|stream| stream.left()).ok(), 0))
        };
        let digest = |file: File<'_>| {
            let hash = |bytes| BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes);
            *file.cached("digest", || (file.read().ok().map(hash), 0))
        };
        let (own_length, own_digest) = (length(self.file), LazyCell::new(|| digest(self.file)));
        let differing = self.rivals().filter(|&rival| match (own_length, length(rival)) {
            (None, _) => true,
            (_, None) => false,
            (own, other) => {
                own != other || digest(rival).is_some_and(|hash| Some(hash) != *own_digest)
            }
        });
        self.describe_rivals(name, differing)
    }

    /// Returns the message for [`Self::ambiguity`] about some of the [rivals](Self::rivals), or
    /// `None` if `rivals` is empty.
    pub(crate) fn describe_rivals(
        &self,
        name: &str,
        mut rivals: impl Iterator<Item = File<'a>>,
    ) -> Option<String> {
        let named = rivals.by_ref().take(MAX_RIVALS_NAMED);
        let named: Vec<_> = named.map(|rival| Quoted(&rival.name()).to_string()).collect();
        if named.is_empty() {
            return None;
        }
        let more = if rivals.next().is_some() { " and more" } else { "" };
        Some(format!(
            "{} matches several files: {} is used instead of {}{more}",
            Quoted(name),
            Quoted(&self.file.name()),
            named.join(", ")
        ))
    }
}

pub(crate) fn ambiguous_file(span: &Span, message: String) -> Diagnostic {
    Diagnostic::new(code::AMBIGUOUS_FILE, span.clone(), message)
        .with_help("OGRE identifies a file only by its name, so rename one of them")
}
