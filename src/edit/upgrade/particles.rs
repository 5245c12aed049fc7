//! Upgrades particle systems in the syntax of OGRE 1.4, in which the header is only a name.

use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::edit::draft::Draft;
use crate::edit::proof::{Attempt, Verdict, prove};
use crate::edit::trial::{Objection, Proposal};
use crate::inspect::compare::pairs_of_definitions;
use crate::{Compilation, Compiler};

/// Adds the class `particle_system` to such headers, without which neither version builds the
/// system. This runs first, so that the rest of the upgrade treats these systems like any other.
pub(super) fn add_missing_classes(draft: &mut Draft<'_>, before: &Compilation) -> Verdict {
    let faults = before
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.code() == code::UNKNOWN_CLASS.name);
    let adds_class = |proposal: &Proposal| {
        proposal.edits.iter().all(|edit| edit.text().starts_with(Class::ParticleSystem.word()))
    };
    let proposals = faults.filter_map(Proposal::of_fix).filter(adds_class).collect();
    prove(draft, before.dialect, proposals, Compiler::compile_unfiltered, &|attempt: &Attempt<
        '_,
    >| {
        let after = attempt.after;
        let pairs = pairs_of_definitions(&before.registry.definitions, &after.registry.definitions);
        let known = pairs.into_iter().filter(|(old, _)| old.is_some());
        let mut objections = attempt.trial.harms(before, after);
        objections.extend(known.filter_map(|(old, new)| Objection::to_any_change(old, new)));
        objections
    })
}
