//! All the files of a resource group, in the order in which they load.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fmt, io};

use foldhash::{HashMap, HashSet};

use super::listing::{Entry, Fault, Home, Places};
use super::name_table::NameTable;
use super::{Listing, Loader, Request, Stream};
use crate::base::diagnostic::{Severity, code};
use crate::base::memory::Meter;
use crate::base::source::Label;
use crate::{Diagnostic, Dialect, Encoding, Source, Span};

pub(crate) struct Mounted {
    pub(crate) loader: Arc<dyn Loader>,
    /// Whether it only serves the others, and is not reported on.
    pub(crate) is_included: bool,
}

/// What a compiler's options say about files.
#[derive(Clone, Copy)]
pub(crate) struct FileRules {
    pub(crate) dialect: Dialect,
    pub(crate) encoding: Encoding,
    pub(crate) size_limit: u64,
}

/// The files of a compiler's loaders, as [`Compiler::files`](crate::Compiler::files) lists them.
pub struct Catalogue {
    /// The included ones come last.
    pub(super) loaders: Arc<[Mounted]>,
    pub(crate) rules: FileRules,
    /// In the order in which names are looked for.
    pub(super) entries: Vec<Entry>,
    /// For each entry, whether its bytes have been asked for.
    was_read: Vec<AtomicBool>,
    /// Files that a name led to although they were not listed.
    pub(super) unlisted: boxcar::Vec<Entry>,
    pub(super) names: NameTable,
    pub(crate) places: Places,
    /// For each loader, the names of its groups, from group 1 on.
    groups: Vec<Vec<smol_str::SmolStr>>,
    real_folders: OnceLock<HashSet<PathBuf>>,
    diagnostics: Vec<Diagnostic>,
}

/// A file of a resource group, as [`Compilation::file`](crate::Compilation::file) finds it.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub(super) catalogue: &'a Catalogue,
    pub(crate) entry: &'a Entry,
    /// Its place in the listing, if it has one.
    pub(crate) index: Option<usize>,
}

/// Which file a [`File`] is, in every compilation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId {
    pub(crate) loader: usize,
    pub(crate) path: smol_str::SmolStr,
}

impl Catalogue {
    /// Lists the loaders. `other_extensions` are those of an application's own scripts.
    pub(crate) fn new(
        loaders: Arc<[Mounted]>,
        rules: FileRules,
        other_extensions: &[String],
    ) -> Self {
        let mut listing = Listing::new(rules.dialect, rules.encoding);
        let (mut diagnostics, mut groups) = (Vec::new(), Vec::new());
        for (loader, mounted) in loaders.iter().enumerate() {
            let first = listing.entries.len();
            mounted.loader.list(&mut listing);
            groups.push(std::mem::take(&mut listing.groups));
            let entries = &mut listing.entries[first..];
            for entry in &mut *entries {
                entry.home.loader = loader;
                entry.rank = entry.rank.or_else(|| entry.rank_among(other_extensions));
            }
            entries.sort_by(|a, b| a.listing_order().cmp(&b.listing_order()));
            listing.faults.sort_by(|a, b| (&a.path, &a.message).cmp(&(&b.path, &b.message)));
            diagnostics.extend(listing.faults.drain(..).filter_map(|it| mounted.describe(it)));
        }
        let mut catalogue = Self {
            loaders,
            rules,
            was_read: listing.entries.iter().map(|_| AtomicBool::new(false)).collect(),
            entries: listing.entries,
            unlisted: boxcar::Vec::new(),
            names: NameTable::default(),
            places: listing.places,
            groups,
            real_folders: OnceLock::new(),
            diagnostics: Vec::new(),
        };
        if catalogue.loaders.len() > 1 {
            catalogue.drop_overlaps();
        }
        diagnostics.extend(catalogue.scripts_skipped_for_their_case());
        Self { diagnostics, ..catalogue }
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
        let (mut owners, mut keep) = (HashMap::default(), vec![true; paths.len()]);
        for index in by_merit {
            let loader = self.entries[index].home.loader;
            if let Some(path) = &paths[index] {
                keep[index] = *owners.entry(path).or_insert(loader) == loader;
            }
        }
        let mut keep = keep.into_iter();
        self.entries.retain(|_| keep.next().unwrap_or(true));
    }

    fn scripts_skipped_for_their_case(&self) -> Vec<Diagnostic> {
        let (mut warnings, mut seen) = (Vec::new(), HashSet::default());
        for file in self.files() {
            if file.entry.is_skipped_for_its_case() && seen.insert(file.id()) {
                let message = "OGRE loads this script only on Windows, or from a zip";
                let warning = Diagnostic::new(code::UNPORTABLE_NAME, file.span(), message);
                warnings.push(warning.with_help("give it an extension in lower case"));
            }
        }
        warnings
    }

    pub(super) fn file(&self, index: usize) -> File<'_> {
        File { catalogue: self, entry: &self.entries[index], index: Some(index) }
    }

    /// The name of the group, if a `resources.cfg` gives it one.
    pub(crate) fn group_name(&self, home: Home) -> Option<&str> {
        Some(self.groups.get(home.loader)?.get((home.group as usize).checked_sub(1)?)?)
    }

    /// Every file, script or not.
    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        (0..self.entries.len()).map(|index| self.file(index))
    }

    /// The scripts, in load order: included ones first, then by group, by extension and by
    /// location. In a folder they go by path, and in a zip by the order of its directory.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        let mut scripts: Vec<_> = self.files().filter(|file| file.entry.rank.is_some()).collect();
        scripts.sort_by_key(|file| (!file.is_included(), file.entry.home.group, file.entry.rank));
        if scripts.iter().any(|file| file.entry.home.group != 0) {
            // Two groups can list one location.
            let mut seen = HashSet::default();
            scripts.retain(|file| seen.insert(file.id()));
        }
        scripts.into_iter()
    }

    /// What could not be listed, and the scripts that OGRE would pass over. A compilation has
    /// these among its own diagnostics.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The folders, zips and `resources.cfg` files that decide which files there are, sorted.
    /// A build that is to notice a new script depends on these.
    pub(crate) fn watched_paths(&self) -> Vec<PathBuf> {
        let sorted: BTreeSet<_> = self.places.watched.iter().cloned().collect();
        sorted.into_iter().collect()
    }

    /// The files whose bytes have been asked for.
    #[cfg(feature = "save")]
    pub(crate) fn files_read(&self) -> impl Iterator<Item = File<'_>> {
        let was_read = |index: &usize| self.was_read[*index].load(Ordering::Relaxed);
        let listed = (0..self.entries.len()).filter(was_read).map(|index| self.file(index));
        let unlisted = self.unlisted.iter();
        listed.chain(unlisted.map(|(_, entry)| File { catalogue: self, entry, index: None }))
    }

    /// Whether a path without links lies in one of the group's folders, at any depth.
    fn holds(&self, real_path: &Path) -> bool {
        let real_folders = self.real_folders.get_or_init(|| {
            let folders = self.places.folders.iter().chain(&self.places.folders_of_scripts);
            folders.flat_map(|folder| folder.canonicalize()).collect()
        });
        real_folders.is_empty() || real_path.ancestors().any(|it| real_folders.contains(it))
    }
}

impl Mounted {
    /// An included loader's faults are not the user's, but its errors explain what is missing.
    fn describe(&self, fault: Fault) -> Option<Diagnostic> {
        let is_error = fault.code.severity == Severity::Error;
        if self.is_included && !is_error {
            return None;
        }
        let code = fault.code.error_if(is_error && !self.is_included);
        let whole_file = || Span::of_file(&fault.path, self.loader.locate(&fault.path));
        let span = fault.line.unwrap_or_else(whole_file);
        Some(Diagnostic::new(code, span, fault.message).with_optional_help(fault.help))
    }
}

impl<'a> File<'a> {
    fn mounted(self) -> &'a Mounted {
        &self.catalogue.loaders[self.entry.home.loader]
    }

    /// The file's path within its loader or, if that could be mistaken because there are several
    /// loaders, its path on disk.
    pub fn name(self) -> Cow<'a, str> {
        let is_only_loader = self.entry.home.loader == 0
            && self.catalogue.loaders.get(1).is_none_or(|next| next.is_included);
        let on_disk = if is_only_loader { None } else { self.path() };
        match on_disk {
            Some(path) => path.to_string_lossy().into_owned().into(),
            None => self.entry.path.as_str().into(),
        }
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
        self.read_within(None)
    }

    /// Like [`Self::read`]. The crate's own loaders charge `meter` before they allocate.
    pub(crate) fn read_within(self, meter: Option<&Mutex<Meter>>) -> io::Result<Cow<'a, [u8]>> {
        if let Some(index) = self.index {
            self.catalogue.was_read[index].store(true, Ordering::Relaxed);
        }
        let size_limit = self.catalogue.rules.size_limit;
        let request = Request { path: &self.entry.path, size_limit, meter };
        let bytes = self.mounted().loader.read(&request)?;
        request.check_size(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// What `read` makes of the file, which need not fit in the memory.
    pub(crate) fn stream<T>(self, mut read: impl FnMut(&mut Stream<'_>) -> T) -> io::Result<T> {
        let size_limit = self.catalogue.rules.size_limit;
        let request = Request { path: &self.entry.path, size_limit, meter: None };
        let mut result = None;
        self.mounted().loader.stream(&request, &mut |stream| result = Some(read(stream)))?;
        result.ok_or(io::ErrorKind::NotFound.into())
    }

    pub(crate) fn rules(self) -> FileRules {
        self.catalogue.rules
    }

    /// The text of a small file that only gives advice, and so is no input of the compilation.
    pub(crate) fn glance(self) -> Option<Source> {
        const LARGEST: u64 = 16 << 20;
        let size_limit = self.catalogue.rules.size_limit.min(LARGEST);
        let request = Request { path: &self.entry.path, size_limit, meter: None };
        let bytes = self.mounted().loader.read(&request).ok()?;
        request.check_size(bytes.len() as u64).ok()?;
        Some(self.decode(bytes))
    }

    /// The file's text, from the bytes that were read.
    pub(crate) fn decode(self, bytes: Cow<'_, [u8]>) -> Source {
        Source::of_bytes(self.label(), bytes, self.catalogue.rules.encoding)
    }

    /// A span that stands for the whole file.
    pub(crate) fn span(self) -> Span {
        Span::of_label(self.label())
    }

    pub(crate) fn label(self) -> Label {
        Label { name: self.name().into(), loader: self.entry.home.loader, path: self.path() }
    }

    pub(crate) fn is_included(self) -> bool {
        self.mounted().is_included
    }

    pub(crate) fn id(self) -> FileId {
        FileId { loader: self.entry.home.loader, path: self.entry.path.clone() }
    }

    /// Where the file really is, if its name or a link leads out of all the group's folders.
    pub(crate) fn path_outside_group(self) -> Option<PathBuf> {
        let real_path = self.path()?.canonicalize().ok()?;
        (!self.entry.in_zip && !self.catalogue.holds(&real_path)).then_some(real_path)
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
