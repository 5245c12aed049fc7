//! All the files of a resource group, and how a name finds one.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{fmt, io};

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::listing::{Entry, Fault};
use super::{Listing, Loader, Lookup, Request};
use crate::diagnostic::{Quoted, code};
use crate::text::split_path;
use crate::{Diagnostic, Span};

pub(crate) struct Mounted {
    pub(crate) loader: Box<dyn Loader>,
    /// Whether it only serves the others, and is not reported on.
    pub(crate) is_included: bool,
}

/// The files of a compiler's loaders, as [`Compiler::files`](crate::Compiler::files) lists them.
pub struct Catalogue {
    /// The included ones come last.
    loaders: Arc<[Mounted]>,
    /// In the order in which names are looked for.
    entries: Vec<Entry>,
    /// Files that a name led to although they were not listed.
    unlisted: boxcar::Vec<Entry>,
    /// By file name in lower case.
    by_file_name: OnceLock<HashMap<String, SmallVec<[usize; 1]>>>,
    size_limit: u64,
}

/// A file of a resource group, as [`Compilation::file`](crate::Compilation::file) finds it.
#[derive(Clone, Copy)]
pub struct File<'a> {
    catalogue: &'a Catalogue,
    pub(crate) entry: &'a Entry,
    /// Its place in the listing, if it has one.
    pub(crate) index: Option<usize>,
}

/// What a name leads to.
pub(crate) struct Found<'a> {
    pub(crate) file: File<'a>,
    /// The other files that answer to the name as well.
    pub(crate) rivals: Vec<File<'a>>,
    /// Where the name works, if not everywhere.
    caveat: Option<&'static str>,
}

/// How well a name fits a file. The first is best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    WholePath,
    Ending,
    Unportable(&'static str),
}

const LENIENT_BUILDS: &str =
    "only in builds with `OGRE_RESOURCEMANAGER_STRICT=0`, such as 1.10 and Rigs of Rods";
const WINDOWS: &str = "only on Windows";

impl Catalogue {
    /// Lists the loaders. Also returns what could not be listed, except in included ones.
    pub(crate) fn new(
        loaders: Arc<[Mounted]>,
        size_limit: u64,
        other_extensions: &[String],
    ) -> (Self, Vec<Diagnostic>) {
        let (mut listing, mut faults) = (Listing::default(), Vec::new());
        for (index, mounted) in loaders.iter().enumerate() {
            let first = listing.entries.len();
            mounted.loader.list(&mut listing);
            listing.entries[first..].iter_mut().for_each(|entry| {
                entry.loader = index;
                entry.rank = entry.rank.or_else(|| entry.rank_among(other_extensions));
            });
            listing.entries[first..]
                .sort_by(|a, b| (a.location, &a.path).cmp(&(b.location, &b.path)));
            listing.faults.sort_by(|a, b| (&a.path, &a.reason).cmp(&(&b.path, &b.reason)));
            for Fault { path, reason, line } in
                listing.faults.drain(..).filter(|_| !mounted.is_included)
            {
                let span =
                    line.unwrap_or_else(|| Span::of_file(&path, mounted.loader.locate(&path)));
                let message = format!("some files cannot be listed: {reason}");
                faults.push(Diagnostic::new(code::UNREADABLE_FILE, span, message));
            }
        }
        let mut catalogue = Self {
            loaders,
            entries: listing.entries,
            unlisted: boxcar::Vec::new(),
            by_file_name: OnceLock::new(),
            size_limit,
        };
        if catalogue.loaders.len() > 1 {
            catalogue.drop_overlaps();
        }
        (catalogue, faults)
    }

    /// Two loaders can cover the same folder. Each of its files then counts once.
    fn drop_overlaps(&mut self) {
        let mut real_folders = HashMap::default();
        let mut real_path = |file: File<'_>| {
            let path = file.path()?;
            let folder = path.parent()?.join(".");
            let real = real_folders.entry(folder).or_insert_with_key(|folder| {
                folder.canonicalize().unwrap_or_else(|_| folder.clone())
            });
            Some(real.join(path.file_name()?))
        };
        let paths: Vec<_> = self.files().map(&mut real_path).collect();
        let mut by_merit: Vec<_> = (0..paths.len()).collect();
        by_merit.sort_by_key(|&index| self.entries[index].rank.is_none());
        let (mut seen, mut keep) = (HashMap::default(), vec![true; paths.len()]);
        for index in by_merit {
            let loader = self.entries[index].loader;
            keep[index] = paths[index]
                .as_ref()
                .is_none_or(|path| *seen.entry(path).or_insert(loader) == loader);
        }
        let mut keep = keep.into_iter();
        self.entries.retain(|_| keep.next().unwrap_or(true));
    }

    fn file(&self, index: usize) -> File<'_> {
        File { catalogue: self, entry: &self.entries[index], index: Some(index) }
    }

    /// Every file, script or not.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        (0..self.entries.len()).map(|index| self.file(index))
    }

    /// The scripts, in load order: included ones first, then by group, by extension, and by path.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        let mut scripts: Vec<_> = self.files().filter(|file| file.entry.rank.is_some()).collect();
        scripts.sort_by_key(|file| (!file.is_included(), file.entry.group, file.entry.rank));
        if scripts.iter().any(|file| file.entry.group != 0) {
            // Two groups can list one location.
            let mut seen = HashSet::default();
            scripts.retain(|file| seen.insert(file.key()));
        }
        scripts.into_iter()
    }

    /// The files whose name is this one's, whatever the folder or the letter case.
    pub(crate) fn namesakes(&self, name: &str) -> impl Iterator<Item = File<'_>> + Clone {
        let key = |path: &str| split_path(path).file_name().to_ascii_lowercase();
        let index = self.by_file_name.get_or_init(|| {
            let mut index = HashMap::<_, SmallVec<_>>::with_capacity_and_hasher(
                self.entries.len(),
                Default::default(),
            );
            self.entries
                .iter()
                .zip(0..)
                .for_each(|(entry, at)| index.entry(key(&entry.path)).or_default().push(at));
            index
        });
        index.get(&key(name)).into_iter().flatten().map(|&index| self.file(index))
    }

    /// The file that OGRE opens for `name`. One in `group` comes before one in another group.
    pub(crate) fn find(&self, name: &str, group: u16) -> Option<Found<'_>> {
        let merit = |file: &File<'_>, fit| {
            (matches!(fit, Fit::Unportable(_)), file.is_included(), file.entry.group != group)
        };
        let mut fitting: SmallVec<[_; 2]> =
            self.namesakes(name).filter_map(|file| Some((file, self.fit(file, name)?))).collect();
        fitting
            .sort_by_key(|(file, fit)| (merit(file, *fit), file.entry.loader, *fit == Fit::Ending));
        if fitting.first().is_none_or(|(_, fit)| matches!(fit, Fit::Unportable(_)))
            && let Some(file) = self.find_unlisted(name)
        {
            return Some(Found { file, rivals: Vec::new(), caveat: None });
        }
        let (&(file, fit), others) = fitting.split_first()?;
        let is_rival = |(other, other_fit): &&(File<'_>, Fit)| {
            merit(other, *other_fit) == merit(&file, fit) && other.key() != file.key()
        };
        let rivals = others.iter().filter(is_rival).map(|&(other, _)| other).collect();
        Some(Found {
            file,
            rivals,
            caveat: if let Fit::Unportable(caveat) = fit { Some(caveat) } else { None },
        })
    }

    fn fit(&self, file: File<'_>, name: &str) -> Option<Fit> {
        let Entry { path, lookup, in_zip, .. } = file.entry;
        let fit_of = |path: &str, name: &str| match *lookup {
            Lookup::EveryFolder if path == name => Some(Fit::WholePath),
            Lookup::EveryFolder => path.strip_suffix(name)?.ends_with('/').then_some(Fit::Ending),
            Lookup::Location(start) if path[start..] != *name => None,
            Lookup::Location(_) if *in_zip || !name.contains('/') => Some(Fit::WholePath),
            Lookup::Location(_) => Some(Fit::Unportable(LENIENT_BUILDS)),
        };
        // Lenient builds hand the name to the file system, which follows `../` from any location.
        let climbing = name.trim_start_matches("../").trim_start_matches("./");
        let is_beside_location = || {
            let folders = path.strip_suffix(climbing).filter(|_| climbing != name && !in_zip)?;
            (folders.is_empty() || folders.ends_with('/'))
                .then_some(Fit::Unportable(LENIENT_BUILDS))
        };
        fit_of(path, name).or_else(is_beside_location).or_else(|| {
            let loosely =
                fit_of(&path.to_ascii_lowercase(), &name.to_ascii_lowercase().replace('\\', "/"));
            // A lenient zip goes by the file name alone, if that is unique in it.
            let is_in_same_zip = |other: &File<'_>| {
                (other.entry.loader, other.entry.location)
                    == (file.entry.loader, file.entry.location)
            };
            let fits = loosely.is_some()
                || (*in_zip && self.namesakes(name).filter(is_in_same_zip).count() == 1);
            fits.then_some(Fit::Unportable(if *in_zip { LENIENT_BUILDS } else { WINDOWS }))
        })
    }

    fn find_unlisted(&self, name: &str) -> Option<File<'_>> {
        let loader = self.loaders.iter().position(|mounted| mounted.loader.has_unlisted(name))?;
        let entry = Entry {
            path: name.into(),
            lookup: Lookup::Location(0),
            in_zip: false,
            rank: None,
            group: 0,
            location: 0,
            loader,
        };
        Some(File {
            catalogue: self,
            entry: &self.unlisted[self.unlisted.push(entry)],
            index: None,
        })
    }
}

impl<'a> File<'a> {
    fn mounted(self) -> &'a Mounted {
        &self.catalogue.loaders[self.entry.loader]
    }

    /// The file's path within its loader or, if that could be mistaken because there are several
    /// loaders, its path on disk.
    pub fn name(self) -> Cow<'a, str> {
        let is_only_loader = self.entry.loader == 0
            && self.catalogue.loaders.get(1).is_none_or(|next| next.is_included);
        let on_disk = if is_only_loader { None } else { self.path() };
        on_disk.map_or(self.entry.path.as_str().into(), |path| {
            path.to_string_lossy().into_owned().into()
        })
    }

    /// Where the file is on disk, if it is. For a file in a zip, the path leads into the archive.
    pub fn path(self) -> Option<PathBuf> {
        self.mounted().loader.locate(&self.entry.path)
    }

    /// The file's bytes.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is past the size limit.
    pub fn read(self) -> io::Result<Cow<'a, [u8]>> {
        let request = Request { path: &self.entry.path, size_limit: self.catalogue.size_limit };
        let bytes = self.mounted().loader.read(&request)?;
        request.check_size(bytes.len() as u64).map(|()| bytes)
    }

    pub(crate) fn is_included(self) -> bool {
        self.mounted().is_included
    }

    /// The same for one file in every compilation.
    pub(crate) fn key(self) -> (usize, &'a str) {
        (self.entry.loader, &self.entry.path)
    }
}

impl Found<'_> {
    /// The warning for a name that finds its file only on some systems.
    pub(crate) fn portability(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        let message =
            format!("{} finds {} {}", Quoted(name), Quoted(&self.file.name()), self.caveat?);
        let path = self.file.entry.path.as_str();
        let help = match self.file.entry.lookup {
            Lookup::Location(start) if self.file.entry.in_zip => {
                format!("write {}", Quoted(&path[start..]))
            }
            Lookup::Location(start) if path[start..].contains('/') => {
                "list its folder as a location, and write the file name alone".to_owned()
            }
            _ => format!("write {}", Quoted(split_path(path).file_name())),
        };
        Some(Diagnostic::new(code::UNPORTABLE_NAME, span.clone(), message).with_help(help))
    }

    /// The warning for a name that several files answer to.
    pub(crate) fn ambiguity(&self, name: &str, span: &Span) -> Option<Diagnostic> {
        const MOST_LISTED: usize = 3;
        let rivals: Vec<_> = self
            .rivals
            .iter()
            .take(MOST_LISTED)
            .map(|rival| Quoted(&rival.name()).to_string())
            .collect();
        let more = if self.rivals.len() > MOST_LISTED { " and more" } else { "" };
        let message = format!(
            "{} stands for several files: {} wins over {}{more}",
            Quoted(name),
            Quoted(&self.file.name()),
            rivals.join(", ")
        );
        (!rivals.is_empty()).then(|| {
            Diagnostic::new(code::AMBIGUOUS_FILE, span.clone(), message)
                .with_help("OGRE knows a file by its name alone: rename one of them")
        })
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files()).finish()
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.name()).finish()
    }
}
