//! Compares a project before and after a rename. Only the names may differ.

use std::collections::BTreeMap;

use foldhash::HashSet;
use smol_str::SmolStr;

use crate::Compilation;
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::compiler::dictionary::{Link, lines};
use crate::compiler::model::material::with_suffix;
use crate::compiler::model::{Definition, ResourceKind};
use crate::edit::proof::Attempt;
use crate::edit::trial::Objection;
use crate::inspect::compare::{Change, Part, changes};
use crate::names::Kind;

/// The diagnostics that depend on which objects are used as bases.
const BASE_CODES: [code::Code; 4] = [
    code::MISPLACED_OBJECT,
    code::BASE_NOT_FOUND,
    code::BASE_OF_OTHER_CLASS,
    code::BASE_DEFINED_LATER,
];

/// A map from each old name to its new name.
pub(super) type NewNames = BTreeMap<SmolStr, String>;

pub(super) struct Judge<'a> {
    pub(super) before: &'a Compilation,
    pub(super) kind: Kind,
    pub(super) names: &'a NewNames,
    /// The names of this kind that are defined by a header or a `set` statement.
    pub(super) written: &'a HashSet<&'a str>,
}

impl Judge<'_> {
    pub(super) fn objections(&self, attempt: &Attempt<'_>) -> Vec<Objection> {
        let after = attempt.after;
        let mut objections = attempt.trial.harms(self.before, after);
        // If the number of these diagnostics changes, a base or an import now refers to something
        // else, even if no setting differs.
        let [old_faults, new_faults] = [self.before, after].map(|compiled| {
            let codes = compiled.diagnostics().iter().map(|diagnostic| diagnostic.code());
            codes.filter(|&name| BASE_CODES.iter().any(|code| code.name == name)).count()
        });
        if old_faults != new_faults && objections.is_empty() {
            objections.push(Objection::near(
                None,
                "it would make a different object the base".to_owned(),
            ));
        }
        let (old, new) = (&self.before.registry.definitions, &after.registry.definitions);
        if old.len() != new.len() {
            objections.push(Objection::near(
                None,
                "it would change the number of definitions".to_owned(),
            ));
        } else {
            objections.extend(
                old.iter().zip(new).filter_map(|(old, new)| self.objection_to_pair(old, new)),
            );
        }
        objections
    }

    fn objection_to_pair(&self, old: &Definition, new: &Definition) -> Option<Objection> {
        let Kind::Resource(kind) = self.kind else {
            return Objection::to_any_change(Some(old), Some(new));
        };
        if old == new {
            return None;
        }
        let mut expected = Part::of(old);
        if kind == ResourceKind::OverlayElement {
            self.rename_elements(&mut expected);
        } else if let Some(name) =
            self.names.get(old.name()).filter(|_| old.kind().as_referred_to() == kind)
        {
            expected.name = name.into();
        }
        let found = changes(&expected, &Part::of(new));
        found
            .into_iter()
            .find(|change| !self.is_intended(change, kind))
            .map(|change| Objection::about(old, change))
    }

    /// Returns the name that an overlay element should have after the rename.
    ///
    /// The copy of a template's child is named after its parents, joined by slashes, so each part
    /// of such a name is renamed separately. A name is renamed as a whole only if a script spells
    /// it out.
    fn element_name(&self, old: &str) -> String {
        if self.written.contains(old) {
            return self.names.get(old).map_or(old, String::as_str).to_owned();
        }
        let splits = old.match_indices('/').map(|(at, _)| (&old[..at], &old[at + 1..]));
        let splits = splits.filter(|(parent, _)| self.written.contains(parent));
        match splits.min_by_key(|(_, own)| !self.written.contains(own)) {
            Some((parent, own)) => {
                format!("{}/{}", self.element_name(parent), self.element_name(own))
            }
            None => old.to_owned(),
        }
    }

    fn rename_elements(&self, part: &mut Part) {
        if part.class == Class::OverlayElement.word() {
            part.name = self.element_name(&part.name).into();
        }
        part.children.iter_mut().for_each(|child| self.rename_elements(child));
    }

    fn is_intended(&self, change: &Change, kind: ResourceKind) -> bool {
        let names = change.names.map(|named| {
            if named == ResourceKind::FontFile { ResourceKind::Texture } else { named }
        });
        let (Some(before), Some(after), true) =
            (&change.before, &change.after, names == Some(kind))
        else {
            return false;
        };
        let [before, after] = [before, after].map(|text| {
            let lines = lines::statements(text).unwrap_or_default();
            lines.into_iter().flat_map(|line| line.words).collect::<Vec<_>>()
        });
        let word_by_word = before.len() == after.len()
            && before.iter().zip(&after).all(|(old, new)| old == new || self.becomes(old, new));
        word_by_word || self.becomes(&before.join(" "), &after.join(" "))
    }

    fn becomes(&self, old: &str, new: &str) -> bool {
        new_name(self.names, old).is_some_and(|renamed| renamed == new)
    }
}

/// Splits the name of an animation frame or a cube face into the name that it is derived from and
/// its suffix. For `fire_0.png`, they are `fire.png` and `0`.
pub(super) fn split_suffix(name: &str) -> Option<(String, &str)> {
    let (stem, extension) = name.rsplit_once('.')?;
    let (whole, suffix) = stem.rsplit_once('_')?;
    Some((format!("{whole}.{extension}"), suffix))
}

/// Returns the new name for `old`, if it changes. An animation frame or a cube face is renamed
/// along with the name that it is derived from.
pub(super) fn new_name(names: &NewNames, old: &str) -> Option<String> {
    names.get(old).cloned().or_else(|| {
        let (whole, suffix) = split_suffix(old)?;
        let whole = Link::from(names.get(&*whole)?.as_str());
        Some(with_suffix(&whole, format_args!("_{suffix}")).to_string())
    })
}
