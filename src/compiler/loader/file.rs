//! Access to the individual files of a catalogue.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use super::kinds::is_json_material;
use super::listing::{Entry, FileId, LoadStatus};
use super::{Catalogue, FileRules, Mounted, Request, Stream};
use crate::base::memory::Meter;
use crate::base::paths::with_slashes;
use crate::base::source::Label;
use crate::{Source, Span};

/// A file in a resource group, as returned by [`Compilation::file`](crate::Compilation::file).
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub(super) catalogue: &'a Catalogue,
    /// The entry through which the file was found. A real file can have several entries.
    pub(crate) entry: &'a Entry,
    /// The index of the file's main entry in the catalogue, or `None` if the file is not listed.
    pub(crate) index: Option<usize>,
}

impl Catalogue {
    pub(crate) fn file(&self, index: usize) -> File<'_> {
        File { catalogue: self, entry: &self.entries[index], index: Some(self.main_entries[index]) }
    }

    /// Returns `true` if `file` comes from the same listing as this catalogue, even if the dialect
    /// or the replaced contents differ.
    pub(crate) fn lists(&self, file: File<'_>) -> bool {
        Arc::ptr_eq(&self.entries, &file.catalogue.entries)
    }

    /// Returns each real file once, including the excluded files.
    pub(crate) fn listed_files(&self) -> impl Iterator<Item = File<'_>> {
        let indices = (0..self.entries.len()).filter(|&index| self.main_entries[index] == index);
        indices.map(|index| self.file(index))
    }

    /// Returns all the files, including those that are not scripts.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        self.listed_files().filter(|file| file.entry.load_status != LoadStatus::Excluded)
    }

    /// Returns the scripts in load order.
    ///
    /// Included scripts come first. Scripts are then ordered by group, by extension and by
    /// location. Within a folder they are sorted by path, and within a zip they follow the order of
    /// its directory. In Ogre-Next, the `.material.json` files are the last scripts of their group.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = File<'_>> {
        let mut scripts: Vec<_> = self.files().filter(|file| file.entry.rank.is_some()).collect();
        scripts.sort_by_key(|file| {
            (!file.is_included(), file.entry.home.group, file.entry.rank, file.is_json())
        });
        scripts.into_iter()
    }
}

impl<'a> File<'a> {
    fn main_entry(self) -> &'a Entry {
        self.index.map_or(self.entry, |index| &self.catalogue.entries[index])
    }

    fn mounted(self) -> &'a Mounted {
        &self.catalogue.loaders[self.main_entry().home.loader]
    }

    /// Returns the file's path within its loader. If that could be ambiguous because there are
    /// several loaders, it returns the file's path on disk instead.
    pub fn name(self) -> Cow<'a, str> {
        let is_only_loader = self.main_entry().home.loader == 0
            && self.catalogue.loaders.get(1).is_none_or(|next| next.is_included);
        let on_disk = if is_only_loader { None } else { self.path() };
        match on_disk {
            Some(path) => path.to_string_lossy().into_owned().into(),
            None => self.main_entry().path.as_str().into(),
        }
    }

    /// Returns the file's path on disk, if it has one. For a file in a zip, this is the path of the
    /// archive joined with the path inside it.
    pub fn path(self) -> Option<PathBuf> {
        self.mounted().loader.locate(&self.main_entry().path).map(with_slashes)
    }

    /// Returns the file's path on disk, with links resolved.
    pub(crate) fn real_path(self) -> Option<&'a Path> {
        self.entry.real_path.as_deref()
    }

    /// Returns `true` if the engine would load the file, because it is a compiled script or lies in
    /// a location.
    pub(crate) fn is_loaded(self) -> bool {
        let entry = self.main_entry();
        entry.load_status == LoadStatus::Member && (entry.rank.is_some() || entry.is_in_location())
    }

    /// Returns `true` if the file is read as one of Ogre-Next's `.material.json` files.
    pub(crate) fn is_json(self) -> bool {
        self.catalogue.rules.dialect.has_datablocks() && is_json_material(&self.entry.path)
    }

    /// Returns the bytes that override the loader's contents for this file, if there are any.
    pub(super) fn replacement(self) -> Option<&'a [u8]> {
        Some(self.catalogue.contents.get(&self.id())?)
    }

    /// Reads the file's bytes.
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read, or is larger than the size limit.
    pub fn read(self) -> io::Result<Cow<'a, [u8]>> {
        self.read_within(None)
    }

    /// Like [`Self::read`]. The crate's own loaders charge `meter` before they allocate.
    pub(crate) fn read_within(self, meter: Option<&Mutex<Meter>>) -> io::Result<Cow<'a, [u8]>> {
        if let Some(index) = self.index {
            self.catalogue.was_read[index].store(true, Ordering::Relaxed);
        }
        let size_limit = self.catalogue.rules.size_limit;
        let request = Request { path: &self.main_entry().path, size_limit, meter };
        let read = || self.mounted().loader.read(&request);
        let bytes = self.replacement().map_or_else(read, |bytes| Ok(bytes.into()))?;
        request.check_size(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// Passes the file to `read` as a stream, and returns the result. The file does not have to fit
    /// in memory.
    pub(crate) fn stream<T>(self, mut read: impl FnMut(&mut Stream<'_>) -> T) -> io::Result<T> {
        let size_limit = self.catalogue.rules.size_limit;
        let request = Request { path: &self.main_entry().path, size_limit, meter: None };
        if let Some(mut bytes) = self.replacement() {
            return Ok(read(&mut Stream::of_bytes(&mut bytes)));
        }
        let mut result = None;
        self.mounted().loader.stream(&request, &mut |stream| result = Some(read(stream)))?;
        result.ok_or(io::ErrorKind::NotFound.into())
    }

    pub(crate) fn rules(self) -> FileRules {
        self.catalogue.rules
    }

    /// Reads the text of a small file that is needed only for a diagnostic's advice. The file is
    /// not recorded as an input of the compilation.
    pub(crate) fn read_for_advice(self) -> Option<Source> {
        let largest = self.catalogue.rules.size_limit.min(16 << 20);
        let bytes = self.stream(|stream| (stream.left() <= largest).then(|| stream.up_to(largest)));
        Some(self.decode(bytes.ok()??.ok()?.into()))
    }

    /// Decodes `bytes`, which were read from this file, into a source.
    pub(crate) fn decode(self, bytes: Cow<'_, [u8]>) -> Source {
        Source::of_bytes(self.label(), bytes, self.catalogue.rules.encoding)
    }

    /// Returns a span that represents the whole file.
    pub(crate) fn span(self) -> Span {
        Span::of_label(self.label())
    }

    pub(crate) fn label(self) -> Label {
        Label { name: self.name().into(), loader: self.main_entry().home.loader, path: self.path() }
    }

    pub(crate) fn is_included(self) -> bool {
        self.mounted().is_included
    }

    pub(crate) fn id(self) -> FileId {
        FileId { loader: self.main_entry().home.loader, path: self.main_entry().path.clone() }
    }

    /// Returns the file's real path, if its name or a link leads outside all of the group's
    /// folders.
    pub(crate) fn path_outside_group(self) -> Option<&'a Path> {
        let entry = self.main_entry();
        let may_lead_out = entry.is_link || self.index.is_none();
        self.real_path().filter(|path| may_lead_out && !self.catalogue.holds(path))
    }
}

impl fmt::Debug for File<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("File").field(&self.name()).finish()
    }
}
