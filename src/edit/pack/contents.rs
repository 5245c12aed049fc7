//! The files of a package, by their names in the package. [`Contents`] is also a loader, so a
//! package can be checked like any other project.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io;

use foldhash::{HashMap, HashSet};

use super::needs::NeededFile;
use super::text::Text;
use crate::base::diagnostic::{Quoted, code};
use crate::base::text::split_path;
use crate::compiler::loader::{
    Catalogue, Consumer, File, Home, JSON_MATERIALS, Listing, Loader, Memory, Request,
};
use crate::{Diagnostic, Encoding, Span};

pub(super) struct Contents {
    pub(super) project: Catalogue,
    members: BTreeMap<String, Member>,
    /// The names that are taken, in lower case because many file systems ignore case.
    names_in_use: HashSet<String>,
    /// The names of the included files. A script with one of these names would be imported instead
    /// of the included file.
    included_names: HashSet<String>,
    /// For each requested name, the last number that was appended to make it unique.
    numbers: HashMap<String, usize>,
}

enum Member {
    Script(Text),
    /// A file of the project, by its index in the catalogue. It is read only when it is checked or
    /// written.
    Listed(usize),
    /// Like `Listed`, for a file that is not in the catalogue's listing and must be looked up by
    /// name.
    Unlisted(String, Home),
}

impl Contents {
    pub(super) fn new(project: Catalogue) -> Self {
        let included = project.files().filter(|file| file.is_included());
        let included_names = included.map(|file| file.entry.file_name().to_lowercase()).collect();
        let (members, names_in_use, numbers) = Default::default();
        Self { project, members, names_in_use, included_names, numbers }
    }

    /// Adds each file under the name that refers to it, in the same letter case. Returns an error
    /// for each file that cannot be added.
    pub(super) fn add_files(&mut self, files: &[NeededFile<'_>]) -> Vec<Diagnostic> {
        let (mut errors, mut added) = (Vec::new(), BTreeMap::new());
        for NeededFile { file, name, home, place } in files {
            if let Some(error) = refuse_if_outside(*file, name, place) {
                errors.push(error);
                continue;
            }
            let path = path_for(name);
            let mut add = || {
                let unlisted = || Member::Unlisted(name.clone(), *home);
                self.members.insert(path.clone(), file.index.map_or_else(unlisted, Member::Listed));
                self.names_in_use.insert(path.to_lowercase());
            };
            // Many file systems cannot hold two files whose names differ only in case.
            match added.entry(path.to_lowercase()) {
                Entry::Vacant(slot) => {
                    add();
                    slot.insert(*file);
                }
                Entry::Occupied(other) if differ(*file, *other.get()) => {
                    let (first, second) = (other.get().name(), file.name());
                    let (name, first, second) = (Quoted(name), Quoted(&first), Quoted(&second));
                    let message = format!("{name} refers to both {first} and {second}");
                    let help =
                        "a package can have only one file with each name, so rename one of them";
                    errors.push(refusal(place, message, help));
                }
                Entry::Occupied(_) => add(),
            }
        }
        errors
    }

    /// Reserves `name`, and returns whether it was still free.
    pub(super) fn reserve_name(&mut self, name: &str) -> bool {
        self.names_in_use.insert(name.to_lowercase())
    }

    /// Reserves and returns a free name. For `rocks.material`, it tries that name first, then
    /// `rocks-2.material` and so on.
    pub(super) fn reserve_name_like(&mut self, wanted: &str) -> String {
        let dot = wanted.strip_suffix(JSON_MATERIALS).map(str::len).or(wanted.rfind('.'));
        let (stem, extension) = wanted.split_at(dot.unwrap_or(wanted.len()));
        // OGRE skips a file whose name starts with a dot.
        let stem = stem.trim_start_matches('.').replace(':', "_");
        let mut name = format!("{stem}{extension}");
        while self.included_names.contains(&name.to_lowercase()) || !self.reserve_name(&name) {
            let number = self.numbers.entry(wanted.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{stem}-{number}{extension}");
        }
        name
    }

    pub(super) fn add_script(&mut self, reserved_name: String, text: Text) {
        self.members.insert(reserved_name, Member::Script(text));
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.members.keys().map(String::as_str)
    }

    /// Returns the encoding of the package's scripts and file names. OGRE can read neither UTF-16
    /// nor a byte-order mark.
    pub(super) fn encoding(&self) -> Encoding {
        self.project.rules.encoding.without_utf16()
    }

    /// Encodes `text` for the package, or falls back to UTF-8. A script that had a byte-order mark
    /// can contain characters that the package's encoding lacks.
    pub(super) fn encode(&self, text: &str) -> Vec<u8> {
        self.encoding().encode(text).unwrap_or_else(|| text.into())
    }

    fn original(&self, name: &str) -> Option<File<'_>> {
        match self.members.get(name)? {
            Member::Script(_) => None,
            Member::Listed(index) => Some(self.project.file(*index)),
            Member::Unlisted(name, home) => Some(self.project.find(name, *home)?.file),
        }
    }

    pub(super) fn bytes(&self, name: &str) -> io::Result<Cow<'_, [u8]>> {
        match self.members.get(name) {
            Some(Member::Script(script)) => Ok(self.encode(&script.text).into()),
            _ => self.original(name).ok_or(io::ErrorKind::NotFound)?.read(),
        }
    }

    /// Writes one file, without holding it in memory.
    pub(super) fn copy_to(&self, name: &str, out: &mut dyn io::Write) -> io::Result<()> {
        let Some(file) = self.original(name) else { return out.write_all(&self.bytes(name)?) };
        let copied = file.stream(|stream| io::copy(stream.reader(), out)).flatten();
        copied.map(drop).map_err(|cause| {
            io::Error::new(cause.kind(), format!("{} was not copied: {cause}", file.name()))
        })
    }

    /// Maps a span in the package to the span in the project that it came from.
    pub(super) fn origin_of(&self, span: &Span) -> Span {
        let source = span.source();
        let member = self.members.get(source.name()).filter(|_| source.label().loader == 0);
        let origin = match member {
            Some(Member::Script(text)) => text.origin_of(span),
            Some(_) => self.original(source.name()).and_then(|file| match source.text() {
                "" => Some(file.span()),
                _ => file.decode(source.bytes().into()).span(span.range()),
            }),
            None => None,
        };
        origin.unwrap_or_else(|| span.clone())
    }
}

impl Loader for Contents {
    fn list(&self, listing: &mut Listing) {
        self.names().for_each(|name| listing.file(name));
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        self.bytes(request.path())
    }

    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        match self.original(request.path()) {
            Some(file) => file.stream(consume),
            None => {
                Memory::from_iter([(request.path(), self.read(request)?)]).stream(request, consume)
            }
        }
    }
}

fn refusal(place: &Span, message: String, help: &'static str) -> Diagnostic {
    Diagnostic::new(code::UNPACKABLE_FILE, place.clone(), message).with_help(help)
}

fn differ(one: File<'_>, other: File<'_>) -> bool {
    one.id() != other.id() && one.read().ok() != other.read().ok()
}

/// Returns the path in the package for a file called `name`. The name's folders are kept, but only
/// those after the last component that could lead out of the package, such as `..`.
fn path_for(name: &str) -> String {
    let folders = split_path(name).folder().trim_end_matches(['/', '\\']).rsplit(['/', '\\']);
    let is_plain = |folder: &&str| !matches!(*folder, "" | "." | "..") && !folder.contains(':');
    let file_name = split_path(name).file_name().replace(':', "_");
    folders.take_while(is_plain).fold(file_name, |path, folder| format!("{folder}/{path}"))
}

/// Returns an error if `file` is outside the project. A symbolic link or a name can lead to any
/// file on the disk, which must not be shipped unless the user asks for it.
pub(super) fn refuse_if_outside(file: File<'_>, name: &str, place: &Span) -> Option<Diagnostic> {
    let path = file.path_outside_group()?.to_string_lossy();
    let message = format!("{} points outside the project, to {}", Quoted(name), Quoted(&path));
    Some(refusal(place, message, "if you want to ship that file, add its folder to the paths"))
}
