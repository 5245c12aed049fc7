//! A location in a `resources.cfg`: finding the folder or zip that a line names, and listing its
//! files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::{Entry, Fault, Home};
use super::{Directory, Listing, Loader, Lookup, open_zip};
use crate::Span;
use crate::base::diagnostic::{Quoted, code};
use crate::base::paths::{as_on_disk, canonical};
use crate::base::source::file_names::spellings;
use crate::compiler::syntax::config::Setting;

pub(super) struct Location<'a> {
    setting: &'a Setting,
    pub(super) path: PathBuf,
    /// The prefix of the listed paths of this location's files. It is unique to the folder or zip.
    pub(super) prefix: String,
}

impl<'a> Location<'a> {
    pub(super) fn new(setting: &'a Setting) -> Self {
        let config_path = setting.value.source().path().unwrap_or(Path::new(""));
        let config_folder = config_path.parent().unwrap_or(config_path);
        let written = setting.value.text().replace('\\', "/");
        let parts: Vec<_> = written.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let root = match written.as_bytes() {
            // On Windows, this starts the path of a network share.
            [b'/', b'/', ..] if cfg!(windows) => "//",
            [b'/', ..] => "/",
            _ => "",
        };
        let mut name = format!("{root}{}", parts.join("/"));

        let in_folder = |folder: &Path, name: &str| existing_path(folder, name, &setting.value);
        let beside_config = in_folder(config_folder, &name);
        let as_written = in_folder(Path::new(""), &name);
        let has_drive = written.get(1..3) == Some(":/");
        let path = match as_written {
            Some(path) if !written.starts_with('.') => {
                let first_part = parts.first().copied().unwrap_or_default();
                if root.is_empty() && differs_from_working_directory(config_folder, first_part) {
                    let absolute = std::path::absolute(&path).unwrap_or_else(|_| path.clone());
                    name = absolute.to_string_lossy().replace('\\', "/");
                }
                path
            }
            _ if has_drive => PathBuf::from(&name),
            _ => beside_config.unwrap_or_else(|| config_folder.join(&name)),
        };
        let prefix = if name.is_empty() || name.ends_with('/') { name } else { name + "/" };
        Self { setting, path: as_on_disk(&path), prefix }
    }

    /// Adds the location's files to `listing`, and returns their loader. If the location cannot be
    /// opened, it reports the reason and returns `None`.
    pub(super) fn list(
        &self,
        group: u32,
        location: u32,
        listing: &mut Listing,
    ) -> Option<Arc<dyn Loader>> {
        let path = if self.path.as_os_str().is_empty() { Path::new(".") } else { &self.path };
        // Watch the nearest folder that exists, because it changes when a missing location is
        // created.
        let nearest = path.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        listing.places.watched.push(nearest.to_owned());
        let loader = match self.open(listing) {
            Ok(loader) => loader,
            Err(fault) => {
                listing.faults.push(Fault { line: Some(self.setting.line.clone()), ..*fault });
                return None;
            }
        };
        let mut inner = Listing::new(Arc::clone(&listing.disk), listing.dialect, listing.encoding);
        loader.list(&mut inner);
        listing.places.folders.append(&mut inner.places.folders);
        // OGRE never opens a subfolder, so report only the problems of the location itself.
        for fault in inner.faults.into_iter().filter(|fault| fault.path.is_empty()) {
            listing.faults.push(Fault { line: Some(self.setting.line.clone()), ..fault });
        }
        // OGRE loads scripts from every folder of a zip, but not from the subfolders of a folder.
        // Those are listed only so that diagnostics can point to their files.
        for entry in inner.entries {
            let is_loaded = entry.in_zip || !entry.path.contains('/');
            listing.entries.push(Entry {
                rank: if is_loaded { entry.rank } else { None },
                path: format!("{}{}", self.prefix, entry.path).into(),
                lookup: Lookup::Location(self.prefix.len()),
                home: Home { loader: 0, group },
                location,
                ..entry
            });
        }
        Some(loader.into())
    }

    fn open(&self, listing: &Listing) -> Result<Box<dyn Loader>, Box<Fault>> {
        let (kind, written) = (self.setting.key.text(), self.setting.value.text());
        let (opened, is_skipped_if_missing) = match kind {
            "FileSystem" => (Directory::open(&self.path).map(|folder| Box::new(folder) as _), true),
            "Zip" => (open_zip(&self.path), listing.dialect.skips_missing_zip()),
            _ => {
                let line = Quoted(&format!("{kind}={written}")).to_string();
                let reason = format!("{line} is neither a `FileSystem` nor a `Zip` location");
                return Err(Box::new(Fault::unreadable("", reason)));
            }
        };
        opened.map_err(|error| {
            use io::ErrorKind::{NotADirectory, NotFound};
            if !is_skipped_if_missing || !matches!(error.kind(), NotFound | NotADirectory) {
                return Box::new(Fault::unreadable("", error));
            }
            let message = format!("OGRE skips this location: {error}");
            let fault = Fault::new(code::UNREADABLE_FILE.as_warning(), "", message);
            Box::new(fault.with_help("fix the path, or remove the line"))
        })
    }
}

/// Returns the path of `name` in `folder`, if it exists. `written` is the span of the name, which
/// determines its encoding.
fn existing_path(folder: &Path, name: &str, written: &Span) -> Option<PathBuf> {
    let encoding = written.source().decoding().encoding;
    spellings(name, encoding).map(|name| folder.join(name)).find(|path| path.exists())
}

/// Returns `true` if `name` exists both in the working directory and in `folder`, and the two are
/// different files or folders.
fn differs_from_working_directory(folder: &Path, name: &str) -> bool {
    let beside = canonical(folder.join(name));
    beside.is_ok_and(|beside| canonical(name).is_ok_and(|own| own != beside))
}
