//! The files that a search for names reads, and what counts as a name in them.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::base::source::encoding::is_binary;
use crate::compiler::loader::{self, Catalogue, File, FileRules};
use crate::{Compiler, Source};

/// How many bytes at the start of a file decide whether it is text.
const SAMPLE: u64 = 4096;

/// Lists a folder or an archive that is no part of the group, by the group's rules.
pub(super) fn files_in(place: &Path, rules: FileRules) -> Option<Catalogue> {
    let builder = Compiler::builder().dialect(rules.dialect).encoding(rules.encoding);
    Some(builder.loader(loader::open(place).ok()?).build().files())
}

/// Visits the files that are not the group's, and yet can name its files and definitions: those of
/// the groups that were not selected, and the rest of the project file's folder.
pub(crate) fn for_each_neighbour(group: &Catalogue, mut visit: impl FnMut(File<'_>)) {
    let places = Vec::from_iter(group.places.unselected.iter().chain(&group.places.surroundings));
    if places.is_empty() {
        return;
    }
    let mut seen: HashSet<_> = group.files().filter_map(real_path).collect();
    // A zip whose files are listed must not be opened again.
    seen.extend(group.places.watched.iter().filter_map(|path| path.canonicalize().ok()));
    // OGRE passes over a location that is missing.
    for files in places.into_iter().filter_map(|place| files_in(place, group.rules)) {
        let is_new = |&file: &File<'_>| real_path(file).is_none_or(|path| seen.insert(path));
        files.files().filter(is_new).for_each(&mut visit);
    }
}

fn real_path(file: File<'_>) -> Option<PathBuf> {
    file.path()?.canonicalize().ok()
}

pub(super) fn start_of(file: File<'_>) -> Option<Vec<u8>> {
    file.stream(|stream| stream.up_to(SAMPLE)).flatten().ok()
}

/// `None` for a file that is binary, or cannot be read.
pub(crate) fn text_of(file: File<'_>) -> Option<Source> {
    (!is_binary(&start_of(file)?)).then(|| Some(file.decode(file.read().ok()?)))?
}

fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

pub(crate) fn is_whole_file_name(before: &[u8], after: &[u8]) -> bool {
    // In source code and in URLs, the letter or digit before a name can end an escape.
    let ends_escape = matches!(before, [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _]);
    (ends_escape || !before.last().is_some_and(is_in_word))
        && !after.first().is_some_and(is_in_word)
}

/// `Rock` is not named by `Rock/Wet`, `Wet/Rock` or `Rock.png`.
pub(crate) fn is_whole_name(before: &[u8], after: &[u8]) -> bool {
    let is_joined = |joint: &u8, other: &u8| b"/.-".contains(joint) && is_in_word(other);
    is_whole_file_name(before, after)
        && !matches!(before, [.., other, joint] if is_joined(joint, other))
        && !matches!(after, [joint, other, ..] if is_joined(joint, other))
}
