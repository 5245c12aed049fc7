//! Reports `set_texture_alias` lines that affect no texture unit.

use foldhash::{HashMap, HashSet};

use super::checker::{Checker, Placed};
use super::lines::Named;
use crate::Dialect;
use crate::Source;
use crate::base::diagnostic::{Quoted, code, suggest};
use crate::base::source::Point;
use crate::compiler::lineage::MISSING_BASE_CODES;
use crate::compiler::model::Material;

/// Returns the aliases that match a texture unit of the material.
pub(super) fn aliases_of(material: &Material, dialect: Dialect) -> HashSet<String> {
    let units = material.passes().flat_map(|pass| pass.texture_units.iter().enumerate());
    let aliases = units.flat_map(|(index, unit)| {
        let names = [unit.name(), unit.texture_alias()].into_iter().flatten().map(String::from);
        let names = names.chain([format!("{index:x}")]);
        names.filter(move |name| unit.answers_to_alias(name, index, dialect))
    });
    aliases.collect()
}

/// Returns, for each script, whether a base or an import is missing in that script or in a script
/// that it imports.
fn scripts_that_lack_a_base(checker: &Checker<'_>) -> Vec<bool> {
    let faults = checker.compiled.diagnostics().iter();
    let faults = faults.filter(|fault| fault.is_among(&MISSING_BASE_CODES));
    let faulty: HashSet<_> = faults.map(|fault| fault.span().source().id()).collect();
    let any_is_faulty = |all: &[Source]| all.iter().any(|source| faulty.contains(&source.id()));
    let mut by_shared_list = HashMap::default();
    let lacks_base = checker.compiled.scripts.iter().map(|script| {
        faulty.contains(&script.source.id())
            || any_is_faulty(script.imports.own())
            || script.imports.shared().is_some_and(|shared| {
                *by_shared_list.entry(shared.as_ptr()).or_insert_with(|| any_is_faulty(shared))
            })
    });
    lacks_base.collect()
}

/// Reports each alias line that matches no texture unit. A line in a base exists for the materials
/// that inherit it, so the line is fine if any of them has a matching unit.
pub(super) fn check(
    checker: &mut Checker<'_>,
    lines: &HashMap<Point, Vec<Named>>,
    heirs: &HashSet<Point>,
) {
    let lacks_base = scripts_that_lack_a_base(checker);
    let (mut matched, mut unmatched) = (HashSet::default(), Vec::new());
    for Placed { definition: material, script, .. } in checker.own_materials() {
        let Some(header) = material.span().map(|span| span.start_point()) else { continue };
        let Some(lines) = lines.get(&header) else { continue };
        // The missing base could have supplied a unit with any alias.
        let is_incomplete = lacks_base[script] && heirs.contains(&header);
        let aliases = aliases_of(material, checker.options.dialect);
        for line in lines {
            if is_incomplete || aliases.contains(line.name.as_str()) {
                matched.insert((line.span.start_point(), &line.name));
            } else {
                unmatched.push((line, material));
            }
        }
    }
    let dialect = checker.options.dialect;
    for (Named { name, span }, material) in unmatched {
        let is_matched = matched.contains(&(span.start_point(), name));
        if is_matched || checker.is_allowed_missing(name) || !checker.is_own(span) {
            continue;
        }
        checker.sink.report(code::UNMATCHED_ALIAS, span.clone(), |draft| {
            let aliases = aliases_of(material, dialect);
            let given = material.span().and_then(|span| lines.get(&span.start_point()));
            let suggestion =
                suggest::did_you_mean(name, aliases.iter().map(String::as_str)).map(|advice| {
                    let is_free =
                        given.into_iter().flatten().all(|line| advice.meant() != Some(&line.name));
                    advice.keep_fix_if(is_free)
                });
            let (material, alias) = (Quoted(material.name()), Quoted(name));
            draft
                .with_message(format!("no texture unit of {material} has the alias {alias}"))
                .with_advice(suggestion.unwrap_or_else(|| {
                    format!("name a unit {alias}, or remove the line, which has no effect").into()
                }))
        });
    }
}
