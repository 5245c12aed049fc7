//! All the files of a resource group, in the order in which they load.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::{HashMap, HashSet};

use super::cache::ReadCache;
use super::disk::Disk;
use super::listing::{Entry, Fault, FileId, Home, Places, Standing};
use super::name_table::NameTable;
use super::{Listing, Loader};
use crate::base::diagnostic::{Severity, code};
use crate::base::paths::canonical;
use crate::{Diagnostic, Dialect, Encoding, Span};

#[derive(Clone)]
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

/// Files that a name led to although they were not listed, and the place of each among them.
type Unlisted = (boxcar::Vec<Entry>, Mutex<HashMap<FileId, usize>>);

/// Bytes that stand in for those of some files, such as an editor's unsaved text.
pub(crate) type Contents = BTreeMap<FileId, Arc<[u8]>>;

/// The files of a compiler's loaders, as [`Compiler::files`](crate::Compiler::files) lists them.
/// Cloning is cheap.
#[derive(Clone)]
pub struct Catalogue {
    /// The included ones come last.
    pub(super) loaders: Arc<[Mounted]>,
    pub(crate) disk: Arc<dyn Disk>,
    pub(crate) rules: FileRules,
    pub(crate) contents: Arc<Contents>,
    /// In the order in which names are looked for.
    pub(crate) entries: Arc<[Entry]>,
    /// For each entry, the one that stands for its real file.
    pub(super) main_entries: Arc<[usize]>,
    /// For each entry, whether its bytes have been asked for.
    pub(super) was_read: Arc<[AtomicBool]>,
    pub(super) unlisted: Arc<Unlisted>,
    /// Without one, a file is read again by each check.
    pub(super) cache: Option<Arc<ReadCache>>,
    pub(super) names: Arc<NameTable>,
    pub(crate) places: Arc<Places>,
    /// For each loader, the names of its groups, from group 1 on.
    groups: Arc<[Vec<smol_str::SmolStr>]>,
    real_folders: Arc<OnceLock<HashSet<PathBuf>>>,
    diagnostics: Arc<[Diagnostic]>,
    /// The folders and archives that could not be listed, those of included loaders too.
    pub(crate) unlistable: Arc<[Diagnostic]>,
}

impl Catalogue {
    /// Lists the loaders. `other_extensions` are those of an application's own scripts, and
    /// `amend` may change the listing once each loader has added the entries from an index on.
    pub(crate) fn new(
        loaders: Arc<[Mounted]>,
        disk: Arc<dyn Disk>,
        rules: FileRules,
        other_extensions: &[String],
        amend: impl Fn(&mut Listing, usize, &dyn Loader),
    ) -> Self {
        let mut listing = Listing::new(Arc::clone(&disk), rules.dialect, rules.encoding);
        let (mut diagnostics, mut unlistable, mut groups) = (Vec::new(), Vec::new(), Vec::new());
        for (loader, mounted) in loaders.iter().enumerate() {
            let first = listing.entries.len();
            mounted.loader.list(&mut listing);
            amend(&mut listing, first, &*mounted.loader);
            groups.push(std::mem::take(&mut listing.groups));
            let entries = &mut listing.entries[first..];
            for entry in &mut *entries {
                entry.home.loader = loader;
                let rank = entry.rank.or_else(|| entry.rank_among(other_extensions));
                let rank = entry.rank_as_json(rules.dialect).or(rank);
                entry.rank = rank.filter(|_| entry.standing == Standing::Member);
            }
            entries.sort_by(|a, b| a.listing_order().cmp(&b.listing_order()));
            listing.faults.sort_by(|a, b| (&a.path, &a.message).cmp(&(&b.path, &b.message)));
            for fault in listing.faults.drain(..) {
                let hides_files = fault.code.severity == Severity::Error;
                let diagnostic = mounted.describe(fault);
                unlistable.extend(diagnostic.clone().filter(|_| hides_files));
                diagnostics.extend(diagnostic);
            }
        }
        let catalogue = Self {
            loaders,
            disk,
            rules,
            contents: Arc::default(),
            main_entries: main_entries(&listing.entries).into(),
            was_read: listing.entries.iter().map(|_| AtomicBool::new(false)).collect(),
            entries: listing.entries.into(),
            unlisted: Arc::default(),
            cache: None,
            names: Arc::default(),
            places: listing.places.into(),
            groups: groups.into(),
            real_folders: Arc::default(),
            diagnostics: Arc::default(),
            unlistable: unlistable.into(),
        };
        for file in catalogue.files().filter(|file| file.entry.is_skipped_for_its_case()) {
            let message = "OGRE loads this script only on Windows, or from a zip";
            let warning = Diagnostic::new(code::UNPORTABLE_NAME, file.span(), message);
            diagnostics.push(warning.with_help("give it an extension in lower case"));
        }
        Self { diagnostics: diagnostics.into(), ..catalogue }
    }

    /// The same listing, as another dialect reads it and with other bytes for some more files.
    pub(crate) fn with(&self, dialect: Dialect, contents: &Contents) -> Self {
        let all = self.contents.iter().chain(contents);
        let contents = Arc::new(all.map(|(id, bytes)| (id.clone(), Arc::clone(bytes))).collect());
        Self { rules: FileRules { dialect, ..self.rules }, contents, ..self.clone() }
    }

    /// Whether the loader at this place only serves the others.
    #[cfg(feature = "pack")]
    pub(crate) fn includes_loader(&self, loader: usize) -> bool {
        self.loaders.get(loader).is_some_and(|mounted| mounted.is_included)
    }

    /// The same files, which are taken not to change from now on, unless they are scripts.
    pub(crate) fn with_cache(&self) -> Self {
        Self { cache: Some(self.cache.clone().unwrap_or_default()), ..self.clone() }
    }

    /// The name of the group, if a `resources.cfg` gives it one.
    pub(crate) fn group_name(&self, home: Home) -> Option<&str> {
        Some(self.groups.get(home.loader)?.get((home.group as usize).checked_sub(1)?)?)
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

    /// The paths of the files whose bytes have been asked for.
    #[cfg(feature = "save")]
    pub(crate) fn paths_read(&self) -> impl Iterator<Item = &Path> {
        let listed = self.entries.iter().zip(&*self.was_read);
        let read = listed.filter(|(_, flag)| flag.load(std::sync::atomic::Ordering::Relaxed));
        let unlisted = self.unlisted.0.iter().map(|(_, entry)| entry);
        read.map(|(entry, _)| entry).chain(unlisted).filter_map(|entry| entry.real_path.as_deref())
    }

    /// Whether a path without links lies in one of the group's folders, at any depth.
    pub(crate) fn holds(&self, real_path: &Path) -> bool {
        let real_folders = self.real_folders.get_or_init(|| {
            let folders = self.places.folders.iter().chain(&self.places.folders_of_scripts);
            folders.chain(&self.places.surroundings).flat_map(canonical).collect()
        });
        real_path.ancestors().any(|ancestor| real_folders.contains(ancestor))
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

/// Links, overlapping folders and groups that share a location all list one real file again.
fn main_entries(entries: &[Entry]) -> Vec<usize> {
    let real_path = |index: usize| Some(entries[index].real_path.as_ref()?.as_os_str());
    let mut by_path = HashMap::with_capacity_and_hasher(entries.len(), Default::default());
    for (index, path) in (0..entries.len()).filter_map(|index| Some((index, real_path(index)?))) {
        let best = by_path.entry(path).or_insert(index);
        if *best != index && entries[index].precedence() < entries[*best].precedence() {
            *best = index;
        }
    }
    (0..entries.len()).map(|index| real_path(index).map_or(index, |path| by_path[path])).collect()
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.files()).finish()
    }
}
