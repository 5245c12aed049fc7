//! Diagnostics for the work that is left to the user after an upgrade.

use foldhash::HashSet;

use super::judge::{Goal, keyed};
use super::normal_form::normal_form;
use crate::base::diagnostic::{code, listed};
use crate::compiler::model::Definition;
use crate::compiler::syntax::Grammar;
use crate::inspect::compare::Tally;
use crate::{Compilation, Diagnostic};

/// The maximum number of affected definitions to name for one difference.
const MAX_NAMES_SHOWN: usize = 5;

/// Returns the diagnostics of `newer` that the upgrade should fix. They are its deprecations, its
/// errors on lines where `older` has none, and everything that it misreads in fonts and overlays.
/// Both compilations must be of the same text.
pub(super) fn faults<'a>(newer: &'a Compilation, older: &Compilation) -> Vec<&'a Diagnostic> {
    let is_read_by_lines = |diagnostic: &Diagnostic| {
        Grammar::of(diagnostic.span().source().name(), older.dialect).reads_lines()
    };
    // The two grammars of fonts and overlays can fail on one line for different reasons.
    let line = |diagnostic: &Diagnostic| {
        let code = is_read_by_lines(diagnostic).then(|| diagnostic.code());
        (diagnostic.span().source().label().clone(), diagnostic.span().line(), code)
    };
    let known: HashSet<_> =
        older.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).map(line).collect();
    let is_new = |diagnostic: &&Diagnostic| match diagnostic.code() {
        name if name == code::DEPRECATED.name => true,
        name if name == code::UNQUOTED_VALUE.name && is_read_by_lines(diagnostic) => true,
        _ => diagnostic.is_error() && !known.contains(&line(diagnostic)),
    };
    newer.diagnostics().iter().filter(is_new).collect()
}

/// Returns a warning for each difference between what OGRE 14 builds and what OGRE 1.10 built.
pub(super) fn differences(upgraded: &Compilation, goal: &Goal<'_>) -> Vec<Diagnostic> {
    let (mut tally, mut places, mut cubes) = (Tally::default(), Vec::new(), Vec::new());
    for (key, definition) in keyed(upgraded).into_iter().skip(upgraded.included_count()) {
        let Some((wanted, span)) = goal.version_of(&key).zip(definition.span()) else {
            continue;
        };
        if wanted != definition {
            let [old, new] =
                [normal_form(wanted, goal.compiled), normal_form(definition, upgraded)];
            tally.add_definition(Some(&old), Some(&new));
            places.resize(tally.differences.len(), span);
        }
        if let Definition::Material(material) = wanted
            && material.texture_units().any(|unit| unit.cubic_texture.is_some())
        {
            cubes.push((span, definition.name()));
        }
    }
    // Differences that affect exactly the same definitions are reported together.
    let found: Vec<_> = tally.differences.iter().zip(places).collect();
    let differences = found.chunk_by(|(a, _), (b, _)| a.names() == b.names()).map(|together| {
        let (first, span) = together[0];
        let names = listed(first.names().iter(), MAX_NAMES_SHOWN);
        let more = match together.len() - 1 {
            0 => String::new(),
            1 => ", and there is one more difference".to_owned(),
            count => format!(", and there are {count} more differences"),
        };
        let message = format!("from OGRE 1.10 to 14, {first} ({names}){more}");
        Diagnostic::new(code::CHANGED_RESULT, span.clone(), message).with_help(
            "check how it looks in OGRE 14; to list every difference, compare the old and new \
             scripts, each in its own dialect",
        )
    });
    let cubes = cubes.first().map(|&(span, _)| {
        let names = listed(cubes.iter().map(|&(_, name)| name), MAX_NAMES_SHOWN);
        let message =
            format!("OGRE 14 combines the six `separateUV` faces in {names} into one cube map");
        Diagnostic::new(code::CHANGED_RESULT, span.clone(), message).with_help(
            "a sky box looks the same; for a mesh, list the faces in an \
                 `anim_texture` of duration 0",
        )
    });
    differences.chain(cubes).collect()
}
