//! The groups and locations that a `resources.cfg` lists.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::{fmt, io};

use foldhash::{HashMap, HashSet};

use super::listing::Fault;
use super::location::Location;
use super::{Consumer, Listing, Loader, OpenError, Request, read_whole};
use crate::base::diagnostic::code;
use crate::base::sorting::IndirectSort;
use crate::base::source::Label;
use crate::compiler::syntax::config;
use crate::{Encoding, Source, Span};

/// The maximum size of a `resources.cfg`. Real files are far smaller, and each line costs a disk
/// access.
const MAX_CONFIG_BYTES: u64 = 16 << 20;

/// A loader for the resource groups of a `resources.cfg`, which it searches as OGRE does.
///
/// Groups are loaded in order of name, and within each group, folders come before zips. The
/// subfolders of a folder are not locations. A path that starts with `.` is relative to the
/// `resources.cfg`. Any other relative path is tried in the working directory first, and then next
/// to the `resources.cfg`.
pub struct ResourcesConfig {
    source: Source,
    /// The names of the selected groups, sorted.
    groups: Vec<String>,
    /// The loader of each location as of the last listing, keyed by the prefix of its files' paths.
    loaders: RwLock<HashMap<String, Arc<dyn Loader>>>,
}

impl ResourcesConfig {
    /// Reads the UTF-8 file at `path`. A location that cannot be opened is not an error here, but
    /// is reported as a diagnostic when the files are listed.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read, or if it lists no locations.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Self::open_in(path, Encoding::default())
    }

    /// Like [`Self::open`], but decodes the file with `encoding`.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Self::open`].
    pub fn open_in(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let bytes = read_whole(path, MAX_CONFIG_BYTES)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let label = Label::new(name, Some(path.to_owned()));
        let source = Source::of_bytes(label, bytes.into(), encoding);
        let settings = config::parse(&source);
        if settings.is_empty() {
            let reason = "it has no `FileSystem=` or `Zip=` line";
            return Err(OpenError::new(path, io::Error::new(io::ErrorKind::InvalidData, reason)));
        }
        let mut groups: Vec<_> =
            settings.iter().map(|setting| setting.section.text().to_owned()).collect();
        groups.indirect_sort();
        groups.dedup();
        Ok(Self { source, groups, loaders: RwLock::default() })
    }

    /// Returns the names of the groups, in sorted order.
    pub fn groups(&self) -> impl Iterator<Item = &str> + Clone {
        self.groups.iter().map(String::as_str)
    }

    /// Keeps only the groups for which `keep` returns `true`.
    pub fn retain_groups(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.groups.retain(|group| keep(group));
    }

    /// Splits a listed path into the loader of the innermost location that contains it, and the
    /// path within that location.
    fn split<'a>(&self, path: &'a str) -> Option<(Arc<dyn Loader>, &'a str)> {
        let loaders = self.loaders.read().unwrap_or_else(PoisonError::into_inner);
        let mut prefix_ends = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
        prefix_ends.find_map(|end| Some((Arc::clone(loaders.get(&path[..end])?), &path[end..])))
    }
}

impl Loader for ResourcesConfig {
    fn list(&self, listing: &mut Listing) {
        listing.places.watched.extend(self.source.path().map(Path::to_owned));
        let mut settings = config::parse(&self.source);
        // Match OGRE's order. It stores the sections, and the lines of each section, in sorted
        // maps.
        settings.indirect_sort_by(|a, b| {
            (a.section.text(), a.key.text()).cmp(&(b.section.text(), b.key.text()))
        });
        let (mut loaders, mut index) = (HashMap::default(), 0);
        let sections = settings.chunk_by(|a, b| a.section.text() == b.section.text());
        for (settings, group) in sections.zip(1..) {
            listing.groups.push(settings[0].section.text().into());
            let mut prefixes = HashSet::default();
            for setting in settings {
                let location = Location::new(setting);
                if self
                    .groups
                    .binary_search_by(|name| (**name).cmp(setting.section.text()))
                    .is_err()
                {
                    listing.places.surroundings.push(location.path);
                    continue;
                }
                let first = listing.entries.len();
                let Some(loader) = location.list(group, index, listing) else { continue };
                let has_scripts = listing.entries[first..]
                    .iter()
                    .any(|entry| entry.rank.or(entry.rank_as_json(listing.dialect)).is_some());
                if !prefixes.insert(location.prefix.clone()) && has_scripts {
                    listing.faults.push(listed_twice(&setting.line));
                }
                loaders.insert(location.prefix, loader);
                index += 1;
            }
        }
        if loaders.is_empty() {
            // A missing location is common and only a warning. But if all are missing, nothing
            // loads.
            let faults = listing.faults.iter_mut();
            faults.for_each(|fault| fault.code = fault.code.error_if(true));
        }
        *self.loaders.write().unwrap_or_else(PoisonError::into_inner) = loaders;
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        let (loader, path) = self.split(request.path()).ok_or(io::ErrorKind::NotFound)?;
        Ok(loader.read(&Request { path, ..*request })?.into_owned().into())
    }

    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        let (loader, path) = self.split(request.path()).ok_or(io::ErrorKind::NotFound)?;
        loader.stream(&Request { path, ..*request }, consume)
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        let (loader, path) = self.split(path)?;
        loader.locate(path)
    }
}

fn listed_twice(line: &Span) -> Fault {
    let message = "the group already has this location, so OGRE loads its scripts twice";
    let fault = Fault::new(code::DUPLICATE_DEFINITION.as_warning(), "", message);
    Fault { line: Some(line.clone()), ..fault.with_help("remove the line") }
}

impl fmt::Debug for ResourcesConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResourcesConfig")
            .field("path", &self.source.path())
            .field("groups", &self.groups)
            .finish_non_exhaustive()
    }
}
