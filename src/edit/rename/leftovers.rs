//! What a person must see to after a renaming.

use aho_corasick::AhoCorasick;
use foldhash::HashSet;

use super::judge::Names;
use super::pattern::Pattern;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::loader::{Catalogue, File, Home};
use crate::compiler::model::{Reference, ResourceKind};
use crate::formats::mesh;
use crate::names::text_files::{for_each_neighbour, is_whole_file_name, is_whole_name, text_of};
use crate::{Compilation, Diagnostic};

/// More than are shown, so that the reader is told that there are more.
const MOST_PER_FILE: usize = 10_000;

/// The old names in text files that are no scripts, such as source code.
pub(super) fn mentions(files: &Catalogue, names: &Names, kind: ResourceKind) -> Vec<Diagnostic> {
    let Ok(search) = AhoCorasick::new(names.keys().map(|name| name.as_str())) else {
        return Vec::new();
    };
    let is_whole = if kind.is_file() { is_whole_file_name } else { is_whole_name };
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let mut look_in = |file: File<'_>| {
        let is_other = file.entry.rank.is_none() && !mesh::is_mesh(&file.entry.path);
        let Some(source) = is_other.then(|| text_of(file)).flatten() else { return };
        let text = source.text().as_bytes();
        let hits = search.find_overlapping_iter(text);
        let hits = hits.filter(|hit| is_whole(&text[..hit.start()], &text[hit.end()..]));
        for span in hits.filter_map(|hit| source.span(hit.range())).take(MOST_PER_FILE) {
            let help = format!("if it means the {kind}, write {}", Quoted(&names[span.text()]));
            let message = format!("{} is named here too, and is left alone", Quoted(span.text()));
            found.push(Diagnostic::new(code::OLD_NAME, span, message).with_help(help));
        }
    };
    files.files().filter(|file| seen.insert(file.id())).for_each(&mut look_in);
    for_each_neighbour(files, look_in);
    found
}

/// The images that have a new name and no file, and those that still have an old one.
pub(super) fn images(
    before: &Compilation,
    after: &Compilation,
    pattern: &Pattern<'_>,
) -> Vec<Diagnostic> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    for (old, new) in references(before).zip(references(after)) {
        let Some(span) = new.span().filter(|_| new.kind() == ResourceKind::Texture) else {
            continue;
        };
        let name = Quoted(new.name());
        if old.name() != new.name() {
            let files = after.files_for(&new, Home::default());
            if files.iter().any(|(_, file)| file.is_none()) && seen.insert(new.name()) {
                let message = format!("there is no file called {name} yet");
                let has_faces = before.files_for(&old, Home::default()).len() > 1;
                let what = if has_faces { "its six faces from those of" } else { "it from" };
                let help = format!("make {what} {}; no file is moved", Quoted(old.name()));
                found.push(
                    Diagnostic::new(code::MISSING_FILE.as_warning(), span.clone(), message)
                        .with_help(help),
                );
            }
        } else if pattern.apply(new.name()).is_some() && seen.insert(new.name()) {
            let message = format!("{name} keeps its name here");
            let help = "it is made from another name, or comes from a preset or \
                 a file that is not changed";
            found.push(Diagnostic::new(code::OLD_NAME, span.clone(), message).with_help(help));
        }
    }
    found
}

fn references(compiled: &Compilation) -> impl Iterator<Item = Reference<'_>> {
    compiled.registry.definitions.iter().flat_map(|definition| definition.references())
}
