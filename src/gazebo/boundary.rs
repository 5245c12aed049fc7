//! Whether two sets of folders compile to the same apart as they do together.

use foldhash::HashSet;

use crate::base::diagnostic::code::{self, Code};
use crate::base::text::split_path;
use crate::compiler::ScriptRecord;
use crate::{Compilation, Compiler};

/// The faults that the scripts of other folders could mend or change.
const OPEN_FAULTS: [Code; 5] = [
    code::BASE_NOT_FOUND,
    code::IMPORT_NOT_FOUND,
    code::UNDEFINED_REFERENCE,
    code::OTHER_DIALECT,
    code::LIMIT_EXCEEDED,
];

/// The names through which a group could affect another one, or be affected by it.
#[derive(Default)]
pub(super) struct Boundary {
    /// Those of the definitions in its own folders, and of those in the included ones.
    own_definitions: HashSet<String>,
    included_definitions: HashSet<String>,
    /// The names of the files in its own folders, in lower case.
    own_files: HashSet<String>,
    /// The names of all the files that were read as scripts or imported, in lower case.
    scripts: HashSet<String>,
}

impl Boundary {
    /// `None` if the result could depend on other scripts, whatever their names.
    pub(super) fn of(compiled: &Compilation) -> Option<Self> {
        let is_open = compiled.diagnostics().iter().any(|fault| fault.is_among(&OPEN_FAULTS));
        if is_open || compiled.dialect().shares_texture_options() {
            return None;
        }
        let mut boundary = Self::default();
        for script in &compiled.scripts {
            let definitions = &compiled.registry.definitions[script.definitions.clone()];
            let names = definitions.iter().map(|definition| definition.name().to_owned());
            match script.is_included {
                true => boundary.included_definitions.extend(names),
                false => boundary.own_definitions.extend(names),
            }
        }
        let own = compiled.catalogue.files().filter(|file| !file.is_included());
        boundary.own_files.extend(own.map(|file| key(&file.entry.path)));
        let parser = Compiler::builder().dialect(compiled.dialect()).build();
        let mut seen = HashSet::default();
        for source in ScriptRecord::with_imports(&compiled.scripts) {
            boundary.scripts.insert(key(source.name()));
            // An included script's import that finds no file leaves no other trace.
            if seen.insert(source.id()) && source.text().contains("import") {
                let script = parser.parse(source.clone());
                boundary.scripts.extend(script.imports().map(|import| key(import.file().text())));
            }
        }
        Some(boundary)
    }

    /// It takes time only for the names of the smaller group.
    pub(super) fn is_apart_from(&self, other: &Self) -> bool {
        let leaves_alone = |first: &Self, second: &Self| {
            first.own_definitions.is_disjoint(&second.included_definitions)
                && first.own_files.is_disjoint(&second.scripts)
        };
        self.own_definitions.is_disjoint(&other.own_definitions)
            && leaves_alone(self, other)
            && leaves_alone(other, self)
    }
}

fn key(path: &str) -> String {
    split_path(path).file_name().to_lowercase()
}
