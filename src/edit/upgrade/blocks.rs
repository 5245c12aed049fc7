//! Moves the programs of shadow casters into materials of their own, and removes the names of
//! blocks that only OGRE 1.10 pairs with an inherited block.

use foldhash::{HashMap, HashSet};

use super::normal_form::{CASTER_SLOTS, CASTER_SUFFIX};
use crate::Compilation;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, code};
use crate::compiler::ast::Object;
use crate::compiler::lineage::Lineage;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::Resolved;
use crate::compiler::syntax::quoted;
use crate::edit::trial::Proposal;

/// Returns a proposal for each technique that names shadow caster programs. It moves those programs
/// into a new material.
pub(super) fn casters(resolved: &Resolved, compiled: &Compilation) -> Vec<Proposal> {
    let (mut proposals, mut names) = (Vec::new(), HashSet::default());
    for outermost in resolved.scripts().into_iter().flat_map(|script| script.objects()) {
        for technique in
            outermost.descendants().filter(|descendant| descendant.class_id() == Class::Technique)
        {
            let blocks = technique.objects().flat_map(|pass| pass.objects());
            let programs: Vec<_> =
                blocks.filter_map(|block| Some((block, plain_class(block)?))).collect();
            if programs.is_empty() {
                continue;
            }
            let first = format!("{}{CASTER_SUFFIX}", outermost.name().unwrap_or_default());
            let mut choices = std::iter::once(first.clone())
                .chain((2..).map(|number| format!("{first}{number}")));
            let is_free = |name: &String| {
                !compiled.registry.has(ResourceKind::Material, name) && names.insert(name.clone())
            };
            let name = choices.find(is_free).unwrap_or_default();
            proposals.extend(caster(outermost, technique, &programs, &quoted(&name)));
        }
    }
    proposals
}

/// If `block` refers to a shadow caster's program, returns the class that it needs in the caster's
/// own material.
fn plain_class(block: Object<'_>) -> Option<&'static str> {
    let (_, slot) =
        CASTER_SLOTS.into_iter().find(|&(old, _)| block.class_id() == Class::ProgramRef(old))?;
    Some(Class::ProgramRef(slot).word())
}

fn caster(
    outermost: Object<'_>,
    technique: Object<'_>,
    programs: &[(Object<'_>, &str)],
    name: &str,
) -> Option<Proposal> {
    let mut material = format!("material {name}\n{{\n\ttechnique\n\t{{\n\t\tpass\n\t\t{{\n");
    let mut edits = Vec::new();
    for &(block, class) in programs {
        let span = block.span();
        let text = span.text().replacen(block.class(), class, 1);
        for line in text.lines() {
            let line = line.strip_prefix(span.indentation()).unwrap_or(line.trim_start());
            material += &format!("\t\t\t{line}\n");
        }
        edits.push(Edit::remove_with_comments(&span));
    }
    edits.push(outermost.precede(&format!("{material}\t\t}}\n\t}}\n}}\n\n")));
    edits.push(technique.objects().next()?.precede(&format!("shadow_caster_material {name}")));
    Some(Proposal::new(programs.first()?.0.header_span(), edits))
}

/// Returns proposals that remove the name of each block that OGRE 1.10 pairs with an unnamed block.
/// Blocks with the same name in inheriting objects lose their names too.
pub(super) fn name_removals(resolved: &Resolved, compiled: &Compilation) -> Vec<Proposal> {
    let faults = compiled
        .diagnostics()
        .iter()
        .filter(|diagnostic| diagnostic.code() == code::DIALECT_PAIRING.name);
    let headers: HashSet<_> = faults.map(|fault| fault.span().place()).collect();
    if headers.is_empty() {
        return Vec::new();
    }
    let lineage = Lineage::new(resolved);
    let objects = resolved.scripts().into_iter().flat_map(|script| script.objects());
    let nested = objects
        .flat_map(|object| object.descendants().skip(1))
        .filter(|block| block.name().is_some());
    let (faulty, others): (Vec<_>, Vec<_>) =
        nested.partition(|block| headers.contains(&block.span().place()));
    let unname = |block: Object<'_>| block.name_atom().map(|name| Edit::remove_words(&name.span()));
    let mut proposals: Vec<_> =
        faulty.iter().map(|&block| Proposal::new(block.header_span(), unname(block))).collect();
    let key = |block: Object<'_>, object| {
        (block.class().to_owned(), block.name().map(String::from), object)
    };
    let places = faulty
        .iter()
        .enumerate()
        .filter_map(|(index, &block)| Some((key(block, lineage.object_at(&block.span())?), index)));
    let places: HashMap<_, _> = places.collect();
    let names: HashSet<_> = faulty.iter().map(|block| block.name()).collect();
    for block in others.into_iter().filter(|block| names.contains(&block.name())) {
        let (own, family) =
            (lineage.object_at(&block.span()), lineage.with_ancestors(&[block.span()]));
        let ancestors = family.into_iter().filter(|&object| Some(object) != own);
        if let Some(&index) = ancestors.filter_map(|object| places.get(&key(block, object))).min() {
            proposals[index].edits.extend(unname(block));
        }
    }
    proposals
}
