//! Looks for missing names in nearby zips and folders that the project does not load, and points to
//! them in the help.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::vicinity;
use crate::base::diagnostic::{Quoted, code};
use crate::base::text::split_path;
use crate::compiler::json::Places;
use crate::compiler::loader::{has_script_extension, is_json_material, read_whole};
use crate::compiler::model::ResourceKind;
use crate::names::{Kind, kind_of};
use crate::project::list_beside;
use crate::{Compilation, Compiler, Diagnostic, Source, Span};

/// The label for the zip or folder in which a missing name was found.
pub(crate) const NEARBY: &str = "it is in this location, which is not loaded";

/// The search only improves the help, so it stops after this many zips and this many bytes of
/// scripts.
const MAX_ZIPS: usize = 500;
const MAX_BYTES: usize = 16 << 20;

struct Search<'a> {
    parser: Compiler,
    missing_files: HashSet<&'a str>,
    missing_definitions: HashSet<(ResourceKind, &'a str)>,
    /// Maps a name, and whether it is a file name, to the file where it was found and to that
    /// file's zip or folder.
    found: HashMap<(String, bool), (String, PathBuf)>,
    bytes_left: usize,
}

pub(super) fn advise(checked: &mut Compilation) {
    if !checked.diagnostics.iter().any(|diagnostic| missing_name(diagnostic).is_some()) {
        return;
    }
    let found = search(checked);
    for fault in &mut checked.diagnostics {
        let key = missing_name(fault).map(|(name, is_file)| (name.to_owned(), is_file));
        let Some((file, container)) = key.and_then(|key| found.get(&key)) else { continue };
        let shown = container.to_string_lossy();
        let within = if fault.code() == code::UNDEFINED_REFERENCE.name { "it in " } else { "" };
        let mut help = format!(
            "{} has {within}{}, but is not loaded: add it with the option `include`",
            Quoted(&shown),
            Quoted(file)
        );
        if let Some(guess) = fault.help().filter(|_| !fault.fixes().is_empty()) {
            help = format!("{help}; otherwise, {guess}");
        }
        fault.set_help(help);
        fault.relate(Span::of_file(&shown, Some(container.clone())), NEARBY);
    }
}

/// Returns the name that a diagnostic reports as missing, and whether it is a file name.
fn missing_name(fault: &Diagnostic) -> Option<(&str, bool)> {
    if [code::MISSING_FILE.name, code::IMPORT_NOT_FOUND.name].contains(&fault.code()) {
        return Some((fault.first_quoted()?, true));
    }
    let is_undefined = fault.code() == code::UNDEFINED_REFERENCE.name && !fault.users().is_empty();
    Some((fault.first_quoted().filter(|_| is_undefined)?, false))
}

fn search(checked: &Compilation) -> HashMap<(String, bool), (String, PathBuf)> {
    let (files, names) = (&checked.catalogue, checked.names());
    let missing = HashSet::from_iter(checked.diagnostics.iter().filter_map(missing_name));
    // If the project loads a file with this name, the help already says why it is not found.
    let is_absent = |name: &&str| !files.files_named(name).any(|namesake| namesake.is_loaded());
    let is_undefined = |&(kind, name): &(ResourceKind, &str)| {
        !kind.is_file()
            && missing.contains(&(name, false))
            && names.definition(kind, name).is_missing()
    };
    let used = names.uses().map(|used| (used.kind.as_referred_to(), used.name));
    let mut search = Search {
        parser: Compiler::builder().dialect(checked.dialect()).build(),
        missing_files: missing
            .iter()
            .filter(|(_, is_file)| *is_file)
            .map(|(name, _)| *name)
            .filter(is_absent)
            .collect(),
        missing_definitions: used.filter(is_undefined).collect(),
        found: HashMap::default(),
        bytes_left: MAX_BYTES,
    };
    let mut zips_left = MAX_ZIPS;
    for path in vicinity::unloaded_files(files) {
        let (Some(name), Some(folder)) = (path.file_name(), path.parent()) else { continue };
        let name = name.to_string_lossy();
        if vicinity::is_named_like_a_zip(&path) && zips_left > 0 {
            zips_left -= 1;
            let Ok(zip) = list_beside(files, &path) else { continue };
            zip.files().for_each(|file| {
                search.look_at(&file.entry.path, &path, || file.read_for_advice())
            });
        } else {
            let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
            search.look_at(&name, folder, || {
                let bytes = read_whole(&path, MAX_BYTES as u64).ok()?;
                Some(Source::decode(&name, &bytes, files.rules.encoding))
            });
        }
    }
    search.found
}

impl Search<'_> {
    fn look_at(&mut self, file: &str, container: &Path, read: impl FnOnce() -> Option<Source>) {
        let mut note = |name: &str, is_file| {
            let place = || (file.to_owned(), container.to_owned());
            self.found.entry((name.to_owned(), is_file)).or_insert_with(place);
        };
        for name in [file, split_path(file).file_name()] {
            if self.missing_files.contains(name) {
                note(name, true);
            }
        }
        let is_json = self.parser.dialect().has_datablocks() && is_json_material(file);
        let may_define =
            (has_script_extension(file) || is_json) && !self.missing_definitions.is_empty();
        let Some(source) = (may_define && self.bytes_left > 0).then(read).flatten() else { return };
        self.bytes_left = self.bytes_left.saturating_sub(source.text().len());
        if is_json {
            let places = Places::of(&source);
            let names = places.iter().flat_map(Places::datablocks).map(|(name, _)| name);
            let is_missing =
                |name: &&str| self.missing_definitions.contains(&(ResourceKind::Material, name));
            return names.filter(is_missing).for_each(|name| note(name, false));
        }
        for object in self.parser.parse(source).objects().filter(|object| !object.is_abstract()) {
            if let (Kind::Resource(kind), Some(name)) = (kind_of(object.class_id()), object.name())
                && self.missing_definitions.contains(&(kind, name))
            {
                note(name, false);
            }
        }
    }
}
