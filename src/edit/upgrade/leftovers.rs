//! What is left for a person to do after an upgrade.

use foldhash::HashSet;

use super::judge::{Goal, keyed};
use super::normal_form::normal_form;
use crate::base::diagnostic::{code, listed};
use crate::compiler::model::Definition;
use crate::compiler::syntax::Grammar;
use crate::inspect::compare::Tally;
use crate::{Compilation, Diagnostic};

/// How many of the definitions that one difference reaches are named.
const MOST_NAMED: usize = 5;

/// The deprecations in `newer`, its errors on lines at which `older` has none, and all that it
/// misreads in fonts and overlays. Both are of one text.
pub(super) fn faults<'a>(newer: &'a Compilation, older: &Compilation) -> Vec<&'a Diagnostic> {
    let is_read_by_lines =
        |it: &Diagnostic| Grammar::of(it.span().source().name(), older.dialect).reads_lines();
    // The two grammars of fonts and overlays can fail on one line for different reasons.
    let line = |it: &Diagnostic| {
        let code = is_read_by_lines(it).then(|| it.code());
        (it.span().source().label().clone(), it.span().line(), code)
    };
    let known: HashSet<_> =
        older.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).map(line).collect();
    let is_new = |it: &&Diagnostic| match it.code() {
        name if name == code::DEPRECATED.name => true,
        name if name == code::UNQUOTED_VALUE.name && is_read_by_lines(it) => true,
        _ => it.is_error() && !known.contains(&line(it)),
    };
    newer.diagnostics().iter().filter(is_new).collect()
}

/// A warning for each way in which 14 builds something else than 1.10 did.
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
    // The changes that reach just the same definitions are told together.
    let found: Vec<_> = tally.differences.iter().zip(places).collect();
    let differences = found.chunk_by(|(a, _), (b, _)| a.names() == b.names()).map(|together| {
        let (first, span) = together[0];
        let names = listed(first.names().iter(), MOST_NAMED);
        let more = match together.len() - 1 {
            0 => String::new(),
            1 => ", and one more thing differs".to_owned(),
            count => format!(", and {count} more things differ"),
        };
        let message = format!("from OGRE 1.10 to 14, {first} ({names}){more}");
        Diagnostic::new(code::CHANGED_RESULT, span.clone(), message).with_help(
            "look at it in 14; comparing the two versions, each in its dialect, lists all that \
             differs",
        )
    });
    let cubes = cubes.first().map(|&(span, _)| {
        let names = listed(cubes.iter().map(|&(_, name)| name), MOST_NAMED);
        let message = format!(
            "OGRE 14 makes one cube map of the six \
             `separateUV` faces in {names}"
        );
        Diagnostic::new(code::CHANGED_RESULT, span.clone(), message).with_help(
            "a sky box looks the same; for a mesh, list the faces in an \
                 `anim_texture` of duration 0",
        )
    });
    differences.chain(cubes).collect()
}
