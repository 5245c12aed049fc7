//! Giving a unit its image by overriding it, which takes a block for each level above it.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::aliases::{Heir, IMAGE_KEYWORDS, LEVELS, Unit, children};
use crate::base::diagnostic::Edit;
use crate::compiler::ast;
use crate::compiler::lineage::Lineage;
use crate::compiler::resolve::Object;
use crate::compiler::syntax::quoted;
use crate::edit::trial::Proposal;

/// The line that each unit lacks, by the unit's place in its material.
type Lacks = BTreeMap<[usize; 3], String>;

fn lacks_of(heir: &Heir<'_>, line: impl Fn(&Unit<'_>) -> Option<String>) -> Lacks {
    heir.units.iter().filter_map(|unit| Some((unit.path, line(unit)?))).collect()
}

/// Whether any unit at or below the block at `path` lacks its line.
fn lacks_within(lacks: &Lacks, path: &[usize]) -> bool {
    let first = std::array::from_fn(|level| path.get(level).copied().unwrap_or(0));
    lacks.range::<[usize; 3], _>(first..).next().is_some_and(|(unit, _)| unit.starts_with(path))
}

/// A proposal for each of these materials that would lose an image without its aliases.
pub(super) fn restatements<'h, 'a: 'h>(
    heirs: impl IntoIterator<Item = &'h Heir<'a>>,
) -> Vec<Proposal> {
    let restate = |heir: &Heir<'_>| {
        let (lacks, mut edits) = (lacks_of(heir, |unit| unit.lacks.clone()), Vec::new());
        (!lacks.is_empty()).then_some(())?;
        supply(heir.object, heir.object.written, &[], &lacks, &mut edits)?;
        Some(Proposal::new(heir.object.span(), edits))
    };
    heirs.into_iter().filter_map(restate).collect()
}

/// The materials that lack an image, and have no base that does. An heir inherits what its base
/// is given, and so need not say it again.
pub(super) fn eldest<'h, 'a>(heirs: &'h [Heir<'a>], lineage: &Lineage) -> Vec<&'h Heir<'a>> {
    let lacking = heirs.iter().filter(|heir| heir.units.iter().any(|unit| unit.lacks.is_some()));
    let objects: HashSet<_> =
        lacking.clone().filter_map(|heir| lineage.object_at(&heir.object.span())).collect();
    let is_eldest = |heir: &&Heir<'_>| {
        let family = lineage.with_ancestors(&[heir.object.span()]);
        family.iter().filter(|object| objects.contains(object)).count() <= 1
    };
    lacking.filter(is_eldest).collect()
}

/// The blocks that give each of a material's units the `line` that is meant for it.
pub(super) fn blocks(heir: &Heir<'_>, line: impl Fn(&Unit<'_>) -> Option<String>) -> String {
    new_blocks(heir.object, &[], &lacks_of(heir, line))
}

/// Edits the block at `path`, which is written in the `material` itself.
fn supply(
    block: Object<'_>,
    material: ast::Object<'_>,
    path: &[usize],
    lacks: &Lacks,
    edits: &mut Vec<Edit>,
) -> Option<()> {
    if let Ok(unit) = <[usize; 3]>::try_from(path) {
        let own = block
            .written
            .properties()
            .filter(|property| IMAGE_KEYWORDS.contains(&property.name().text()));
        edits.push(match own.last() {
            Some(own) => Edit::replace(own.span(), &lacks[&unit]),
            None => block.written.append(&lacks[&unit])?,
        });
        return Some(());
    }
    let siblings = Vec::from_iter(children(block, path.len()));
    let mut restated = String::new();
    for (place, &child) in siblings.iter().enumerate() {
        let path = [path, &[place]].concat();
        if child.written.enclosing().last().map(|it| it.id()) != Some(material.id()) {
            restated += &new_block(&siblings, &path, lacks);
            continue;
        }
        if !restated.is_empty() {
            edits.push(child.written.precede(&std::mem::take(&mut restated)));
        }
        if lacks_within(lacks, &path) {
            supply(child, material, &path, lacks, edits)?;
        }
    }
    if !restated.is_empty() {
        edits.push(block.written.append(&restated)?);
    }
    Some(())
}

/// What overrides the children of the block at `path`.
fn new_blocks(block: Object<'_>, path: &[usize], lacks: &Lacks) -> String {
    if let Ok(unit) = <[usize; 3]>::try_from(path) {
        return format!("{}\n", lacks[&unit]);
    }
    let siblings = Vec::from_iter(children(block, path.len()));
    (0..siblings.len()).map(|it| new_block(&siblings, &[path, &[it]].concat(), lacks)).collect()
}

/// The block that overrides the inherited one at `path`, if one is needed. A block with no name is
/// paired by its place, so empty ones stand for those before it.
fn new_block(siblings: &[Object<'_>], path: &[usize], lacks: &Lacks) -> String {
    let Some((&place, parent)) = path.split_last() else { return String::new() };
    let block = siblings[place];
    let is_unnamed_target =
        |it: usize| siblings[it].name().is_none() && lacks_within(lacks, &[parent, &[it]].concat());
    let body = match lacks_within(lacks, path) {
        true => new_blocks(block, path, lacks),
        false if block.name().is_none() && (place..siblings.len()).any(is_unnamed_target) => {
            String::new()
        }
        false => return String::new(),
    };
    let name = block.name().map(|name| format!(" {}", quoted(name))).unwrap_or_default();
    format!("{}{name}\n{{\n{}}}\n", LEVELS[parent.len()].word(), indented(&body))
}

pub(super) fn indented(lines: &str) -> String {
    lines.lines().flat_map(|line| ["\t", line, "\n"]).collect()
}
