//! Compares the faults that make OGRE give up on an object or a file.
//!
//! The compiler keeps what is intact in those cases. So two versions can have the same definitions
//! here, and still differ in the engine.

use foldhash::HashMap;
use foldhash::HashSet;

use super::Tally;
use crate::Compilation;
use crate::base::diagnostic::code;
use crate::base::sorting::sorted_unique;
use crate::compiler::model::{Definition, Reference};

pub(super) const SETTING: &str = "load fault";

const CODES: [code::Code; 14] = [
    code::DUPLICATE_DEFINITION,
    code::BYTE_ORDER_MARK,
    code::UNREADABLE_FILE,
    code::INVALID_JSON,
    code::LIMIT_EXCEEDED,
    code::UNCLOSED_BRACE,
    code::UNMATCHED_BRACE,
    code::GLUED_BRACE,
    code::UNCLOSED_QUOTE,
    code::MALFORMED_IMPORT,
    code::MALFORMED_SET,
    code::MISSING_BASE,
    code::IMPORT_CYCLE,
    code::VARIABLE_CYCLE,
];

pub(super) fn add_to(tally: &mut Tally, old: &Compilation, new: &Compilation) {
    let [old, new] = [old, new].map(at_risk);
    for (kind, name, code) in old.iter().filter(|risk| new.binary_search(risk).is_err()) {
        tally.note(kind, name, [Some(SETTING), Some(code), None]);
    }
    for (kind, name, code) in new.iter().filter(|risk| old.binary_search(risk).is_err()) {
        tally.note(kind, name, [Some(SETTING), None, Some(code)]);
    }
}

/// Returns the definitions that refer to something which is defined only later. OGRE drops such a
/// reference, while the compiler keeps its name.
fn with_forward_references(compiled: &Compilation) -> impl Iterator<Item = &Definition> {
    let faults = compiled
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.code() == code::UNDEFINED_REFERENCE.name);
    let places = HashSet::from_iter(faults.map(|fault| fault.span().start_point()));
    compiled.definitions().iter().filter(move |definition| {
        let is_early = |reference: Reference<'_>| {
            reference.span().is_some_and(|span| places.contains(&span.start_point()))
                && compiled.registry.has(reference.kind(), reference.name())
        };
        !places.is_empty() && definition.references().any(is_early)
    })
}

/// Returns the kind and name of each definition that a fault may cause OGRE to lose, with the
/// fault's code. If the faulty script has no definitions, the script itself is listed.
fn at_risk(compiled: &Compilation) -> Vec<(String, &str, &'static str)> {
    let mut by_script = HashMap::<_, (HashSet<_>, Vec<_>)>::default();
    let mut codes = CODES.to_vec();
    codes.extend(compiled.dialect.loses_importers().then_some(code::IMPORT_NOT_FOUND));
    for fault in compiled.diagnostics().iter().filter(|diagnostic| diagnostic.is_among(&codes)) {
        by_script.entry(fault.span().source().name()).or_default().0.insert(fault.code());
    }
    for definition in compiled.definitions() {
        if let Some(script) =
            definition.span().and_then(|span| by_script.get_mut(span.source().name()))
        {
            script.1.push((definition.kind().to_string(), definition.name()));
        }
    }
    let early = with_forward_references(compiled);
    let mut found = Vec::from_iter(early.map(|definition| {
        (definition.kind().to_string(), definition.name(), code::UNDEFINED_REFERENCE.name)
    }));
    for (script, (codes, mut names)) in by_script {
        names.extend(names.is_empty().then(|| ("script".to_owned(), script)));
        for (kind, name) in names {
            found.extend(codes.iter().map(|&code| (kind.clone(), name, code)));
        }
    }
    sorted_unique(found)
}
