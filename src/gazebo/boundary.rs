//! Decides whether two sets of folders give the same result when they are compiled separately as
//! when they are compiled together.

use foldhash::HashSet;

use crate::base::diagnostic::code::{self, Code};
use crate::base::text::split_path;
use crate::compiler::ScriptRecord;
use crate::{Compilation, Compiler};

/// The diagnostics that scripts in other folders could fix or change.
const CONTEXT_DEPENDENT_CODES: [Code; 5] = [
    code::BASE_NOT_FOUND,
    code::IMPORT_NOT_FOUND,
    code::UNDEFINED_REFERENCE,
    code::OTHER_DIALECT,
    code::LIMIT_EXCEEDED,
];

/// The names through which a group could affect another one, or be affected by it.
#[derive(Default)]
pub(super) struct Boundary {
    /// The names of the definitions in the group's own folders. The next field has those in its
    /// included folders.
    own_definitions: HashSet<String>,
    included_definitions: HashSet<String>,
    /// The names of the files in the group's own folders, in lower case.
    own_files: HashSet<String>,
    /// The names of all the files that were read as scripts or imported, in lower case.
    scripts: HashSet<String>,
}

impl Boundary {
    /// Returns `None` if other scripts could change the result, whatever names they use.
    pub(super) fn of(compiled: &Compilation) -> Option<Self> {
        let depends_on_context =
            compiled.diagnostics().iter().any(|fault| fault.is_among(&CONTEXT_DEPENDENT_CODES));
        if depends_on_context || compiled.dialect().shares_texture_options() {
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
            // An unresolved import in an included script produces no diagnostic, so the imports
            // must be read from the script.
            if seen.insert(source.id()) && source.text().contains("import") {
                let script = parser.parse(source.clone());
                boundary.scripts.extend(script.imports().map(|import| key(import.file().text())));
            }
        }
        Some(boundary)
    }

    /// Returns whether neither group can affect the other. The time is proportional to the number
    /// of names in the smaller group.
    pub(super) fn is_independent_of(&self, other: &Self) -> bool {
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
