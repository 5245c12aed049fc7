//! The locations that a `resources.cfg` lists.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use super::listing::{Entry, Fault};
use super::{Directory, Listing, Loader, Lookup, OpenError, Request, open_zip};
use crate::syntax::config::{self, Line};
use crate::{Encoding, Source, Span};

/// The resource groups of a `resources.cfg`, searched as OGRE searches them.
///
/// Groups load in order of name, and in each the folders come before the zips. A folder's
/// subfolders are not locations. A path that starts with `.` is relative to the file; any other
/// is relative to the working directory or, if it is not there, to the file.
pub struct ResourcesConfig {
    path: PathBuf,
    groups: Vec<String>,
    locations: Vec<Location>,
}

struct Location {
    group: String,
    /// The path as written, with forward slashes and one at the end.
    prefix: String,
    is_zip: bool,
    line: Option<Span>,
    loader: Result<Box<dyn Loader>, String>,
}

impl ResourcesConfig {
    /// Reads the file at `path`. A location that cannot be opened is a diagnostic later.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or lists no location.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|cause| OpenError::new(path, cause))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let source = Source::decode_file(&name, Some(path.to_owned()), &bytes, Encoding::default());
        let (mut group, mut groups, mut locations) = ("", Vec::new(), Vec::new());
        let mut start = 0;
        for text in source.text().split(['\r', '\n']) {
            let line = source.span(start..start + text.len());
            start += text.len() + 1;
            match config::line(text) {
                Line::Section(name) => {
                    group = name;
                    groups.push(name.to_owned());
                }
                Line::Setting { key, value } => {
                    locations.push(Location::open(path, group, key, value, line))
                }
                Line::Nothing => {}
            }
        }
        if locations.is_empty() {
            return Err(OpenError::new(
                path,
                io::Error::new(
                    io::ErrorKind::InvalidData,
                    "it has no `FileSystem=` or `Zip=` line",
                ),
            ));
        }
        groups.sort();
        groups.dedup();
        locations.sort_by(|a, b| (&a.group, a.is_zip).cmp(&(&b.group, b.is_zip)));
        let mut seen = foldhash::HashSet::default();
        locations.retain(|location| seen.insert((location.group.clone(), location.prefix.clone())));
        Ok(Self { path: path.to_owned(), groups, locations })
    }

    /// The names of the groups, in order.
    pub fn groups(&self) -> impl Iterator<Item = &str> + Clone {
        self.groups.iter().map(String::as_str)
    }

    /// Keeps only the groups for which `keep` holds.
    pub fn retain_groups(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.groups.retain(|group| keep(group));
        self.locations.retain(|location| keep(&location.group));
    }

    /// The location that a listed path is in, and the path within it.
    fn split<'a>(&self, path: &'a str) -> Option<(&dyn Loader, &'a str)> {
        let candidates = self.locations.iter().filter_map(|location| {
            Some((location.loader.as_deref().ok()?, path.strip_prefix(&location.prefix)?))
        });
        candidates.min_by_key(|(_, inner)| inner.len())
    }
}

impl Location {
    fn open(file: &Path, group: &str, kind: &str, written: &str, line: Option<Span>) -> Self {
        let written = written.replace('\\', "/");
        let beside_file = file.parent().unwrap_or(file).join(written.trim_start_matches("./"));
        let has_drive = written.get(1..3) == Some(":/");
        let is_as_written =
            has_drive || (!written.starts_with('.') && Path::new(&written).exists());
        let path = if is_as_written { PathBuf::from(&written) } else { beside_file };
        let loader = match kind {
            "FileSystem" => Directory::open(&path)
                .map(|folder| Box::new(folder) as _)
                .map_err(|error| error.to_string()),
            "Zip" => open_zip(&path).map_err(|error| error.to_string()),
            _ => Err(format!("`{kind}={written}` is neither a `FileSystem` nor a `Zip` location")),
        };
        let folder = written.trim_start_matches("./").trim_end_matches('/');
        let prefix = if matches!(folder, "" | ".") { String::new() } else { format!("{folder}/") };
        Self { group: group.to_owned(), prefix, is_zip: kind == "Zip", line, loader }
    }
}

impl Loader for ResourcesConfig {
    fn list(&self, listing: &mut Listing) {
        for (location, index) in self.locations.iter().zip(0..=u16::MAX) {
            let mut inner = Listing::default();
            match &location.loader {
                Ok(loader) => loader.list(&mut inner),
                Err(reason) => listing.faults.push(Fault {
                    path: String::new(),
                    reason: reason.clone(),
                    line: location.line.clone(),
                }),
            }
            // Group 0 is for the files that no `resources.cfg` lists.
            let group = (self.groups.partition_point(|group| *group <= location.group) as u16)
                .saturating_add(1);
            listing.faults.extend(inner.faults.into_iter().map(|fault| Fault {
                path: format!("{}{}", location.prefix, fault.path),
                ..fault
            }));
            // A zip's scripts load from every folder in it. A folder's subfolders are listed only
            // so that a file in one can be pointed to.
            listing.entries.extend(inner.entries.into_iter().map(|entry| Entry {
                rank: entry.rank.filter(|_| entry.in_zip || !entry.path.contains('/')),
                path: format!("{}{}", location.prefix, entry.path).into(),
                lookup: Lookup::Location(location.prefix.len()),
                group,
                location: index,
                ..entry
            }));
        }
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        let (loader, path) = self.split(request.path()).ok_or(io::ErrorKind::NotFound)?;
        loader.read(&Request { path, ..*request })
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        self.split(path).and_then(|(loader, path)| loader.locate(path))
    }
}

impl fmt::Debug for ResourcesConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResourcesConfig")
            .field("path", &self.path)
            .field("groups", &self.groups)
            .finish_non_exhaustive()
    }
}
