//! All the files of a resource group, in the order in which they load.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::{HashMap, HashSet};

use super::cache::ReadCache;
use super::disk::Disk;
use super::listing::{Entry, Fault, FileId, Home, LoadStatus, Places};
use super::name_table::NameTable;
use super::{Listing, Loader};
use crate::base::diagnostic::{Severity, code};
use crate::base::paths::canonical;
use crate::base::sorting::IndirectSort;
use crate::base::sorting::sorted_unique;
use crate::{Diagnostic, Dialect, Encoding, Span};

#[derive(Clone)]
pub(crate) struct Mounted {
    pub(crate) loader: Arc<dyn Loader>,
    /// Whether the loader only supplies resources to the others, so that its problems are not
    /// reported.
    pub(crate) is_included: bool,
}

/// The options of a compiler that affect how files are found and read.
#[derive(Clone, Copy)]
pub(crate) struct FileRules {
    pub(crate) dialect: Dialect,
    pub(crate) encoding: Encoding,
    pub(crate) size_limit: u64,
}

/// The files that were found by name although no loader listed them, and the index of each.
type Unlisted = (boxcar::Vec<Entry>, Mutex<HashMap<FileId, usize>>);

/// Bytes that replace the contents of some files, such as an editor's unsaved text.
pub(crate) type Contents = BTreeMap<FileId, Arc<[u8]>>;

/// The list of all the files of a compiler's loaders, as returned by
/// [`Compiler::files`](crate::Compiler::files). Cloning is cheap.
#[derive(Clone)]
pub struct Catalogue {
    /// The loaders, with the included loaders last.
    pub(super) loaders: Arc<[Mounted]>,
    pub(crate) disk: Arc<dyn Disk>,
    pub(crate) rules: FileRules,
    pub(crate) contents: Arc<Contents>,
    /// The listed files, in the order in which they are searched for a name.
    pub(crate) entries: Arc<[Entry]>,
    /// For each entry, the index of the main entry for the same real file.
    pub(super) main_entries: Arc<[usize]>,
    /// For each entry, whether its bytes have been requested.
    pub(super) was_read: Arc<[AtomicBool]>,
    pub(super) unlisted: Arc<Unlisted>,
    /// The cache of data read from files. Without it, each check reads the files again.
    pub(super) cache: Option<Arc<ReadCache>>,
    pub(super) names: Arc<NameTable>,
    pub(crate) places: Arc<Places>,
    /// For each loader, the names of its groups, starting with group 1.
    groups: Arc<[Vec<smol_str::SmolStr>]>,
    real_folders: Arc<OnceLock<HashSet<PathBuf>>>,
    diagnostics: Arc<[Diagnostic]>,
    /// The diagnostics for the folders and archives that could not be listed, including those of
    /// included loaders.
    pub(crate) unlistable: Arc<[Diagnostic]>,
}

impl Catalogue {
    /// Lists the files of all the loaders.
    ///
    /// `other_extensions` are the extensions of the application's custom scripts. `amend` is called
    /// after each loader, with the index of the first entry that the loader added, and may change
    /// the listing.
    pub(crate) fn new(
        loaders: Arc<[Mounted]>,
        disk: Arc<dyn Disk>,
        rules: FileRules,
        other_extensions: &[String],
        amend: &dyn Fn(&mut Listing, usize, &dyn Loader),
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
                entry.rank = rank.filter(|_| entry.load_status == LoadStatus::Member);
            }
            entries.sort_by(|a, b| a.listing_order().cmp(&b.listing_order()));
            listing
                .faults
                .indirect_sort_by(|a, b| (&a.path, &a.message).cmp(&(&b.path, &b.message)));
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

    /// Returns the same listing for another dialect, with `contents` added to the replaced files.
    pub(crate) fn with(&self, dialect: Dialect, contents: &Contents) -> Self {
        let all = self.contents.iter().chain(contents);
        let contents = Arc::new(all.map(|(id, bytes)| (id.clone(), Arc::clone(bytes))).collect());
        Self { rules: FileRules { dialect, ..self.rules }, contents, ..self.clone() }
    }

    /// Returns `true` if the loader at this index is an included loader.
    #[cfg(feature = "pack")]
    pub(crate) fn includes_loader(&self, loader: usize) -> bool {
        self.loaders.get(loader).is_some_and(|mounted| mounted.is_included)
    }

    /// Returns the same listing with caching enabled. Files other than scripts are then assumed not
    /// to change.
    pub(crate) fn with_cache(&self) -> Self {
        Self { cache: Some(self.cache.clone().unwrap_or_default()), ..self.clone() }
    }

    /// Returns the name of the group, if it comes from a `resources.cfg`.
    pub(crate) fn group_name(&self, home: Home) -> Option<&str> {
        Some(self.groups.get(home.loader)?.get((home.group as usize).checked_sub(1)?)?)
    }

    /// Returns the diagnostics for files that could not be listed, and for scripts that OGRE would
    /// skip. A compilation includes these in its own diagnostics.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns the folders, zips and `resources.cfg` files that determine which files exist, in
    /// sorted order. A build must depend on these paths in order to notice new scripts.
    pub(crate) fn watched_paths(&self) -> Vec<PathBuf> {
        sorted_unique(self.places.watched.iter().cloned())
    }

    /// Returns the paths of the files whose bytes have been requested.
    #[cfg(feature = "save")]
    pub(crate) fn paths_read(&self) -> impl Iterator<Item = &Path> {
        let listed = self.entries.iter().zip(&*self.was_read);
        let read = listed.filter(|(_, flag)| flag.load(std::sync::atomic::Ordering::Relaxed));
        let unlisted = self.unlisted.0.iter().map(|(_, entry)| entry);
        read.map(|(entry, _)| entry).chain(unlisted).filter_map(|entry| entry.real_path.as_deref())
    }

    /// Returns `true` if `real_path`, whose links must be resolved, lies in one of the group's
    /// folders at any depth.
    pub(crate) fn holds(&self, real_path: &Path) -> bool {
        let real_folders = self.real_folders.get_or_init(|| {
            let folders = self.places.folders.iter().chain(&self.places.folders_of_scripts);
            folders.chain(&self.places.surroundings).flat_map(canonical).collect()
        });
        real_path.ancestors().any(|ancestor| real_folders.contains(ancestor))
    }
}

impl Mounted {
    /// Converts a problem with the listing to a diagnostic.
    ///
    /// An included loader's problems are not the user's, so its warnings are dropped. Its errors
    /// are kept as warnings, because they explain why resources are missing.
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

/// Returns, for each entry, the index of the main entry for the same real file. A file can be
/// listed several times because of links, overlapping folders or groups that share a location.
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
