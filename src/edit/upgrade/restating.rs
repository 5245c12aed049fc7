//! Gives an inherited texture unit its image by overriding the unit. The override must restate the
//! technique and the pass around the unit.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::aliases::{Heir, IMAGE_KEYWORDS, LEVELS, Unit, children};
use crate::base::diagnostic::Edit;
use crate::compiler::ast;
use crate::compiler::lineage::Lineage;
use crate::compiler::resolve::Object;
use crate::compiler::syntax::quoted;
use crate::edit::trial::Proposal;

/// The image line that each unit is missing, keyed by the indices of its technique, its pass and
/// the unit itself.
type MissingLines = BTreeMap<[usize; 3], String>;

fn missing_lines(heir: &Heir<'_>, line: impl Fn(&Unit<'_>) -> Option<String>) -> MissingLines {
    heir.units.iter().filter_map(|unit| Some((unit.path, line(unit)?))).collect()
}

/// Returns whether any unit at or below the block at `path` is missing its image line.
fn is_missing_within(missing: &MissingLines, path: &[usize]) -> bool {
    let first = std::array::from_fn(|level| path.get(level).copied().unwrap_or(0));
    missing.range::<[usize; 3], _>(first..).next().is_some_and(|(unit, _)| unit.starts_with(path))
}

/// Returns a proposal for each of these materials that would lose an image without its aliases.
pub(super) fn restatements<'h, 'a: 'h>(
    heirs: impl IntoIterator<Item = &'h Heir<'a>>,
) -> Vec<Proposal> {
    let restate = |heir: &Heir<'_>| {
        let (missing, mut edits) =
            (missing_lines(heir, |unit| unit.missing_line.clone()), Vec::new());
        (!missing.is_empty()).then_some(())?;
        add_missing_lines(heir.object, heir.object.written, &[], &missing, &mut edits)?;
        Some(Proposal::new(heir.object.span(), edits))
    };
    heirs.into_iter().filter_map(restate).collect()
}

/// Returns the materials that are missing an image and have no base that is also missing one. These
/// are edited first, because the other materials inherit the new lines and need not repeat them.
pub(super) fn topmost_missing_images<'h, 'a>(
    heirs: &'h [Heir<'a>],
    lineage: &Lineage,
) -> Vec<&'h Heir<'a>> {
    let lacking =
        heirs.iter().filter(|heir| heir.units.iter().any(|unit| unit.missing_line.is_some()));
    let object_of = |heir: &Heir<'_>| lineage.object_at(&heir.object.span());
    let below = HashSet::from_iter(lineage.descendants(lacking.clone().filter_map(object_of)));
    let is_topmost =
        |heir: &&Heir<'_>| object_of(heir).is_none_or(|object| !below.contains(&object));
    lacking.filter(is_topmost).collect()
}

/// Returns the text of the blocks that add a line to a material's units. `line` returns the line
/// for each unit.
pub(super) fn blocks(heir: &Heir<'_>, line: impl Fn(&Unit<'_>) -> Option<String>) -> String {
    new_blocks(heir.object, &[], &missing_lines(heir, line))
}

/// Adds the missing lines within the block at `path`, which is written in `material` itself rather
/// than inherited.
fn add_missing_lines(
    block: Object<'_>,
    material: ast::Object<'_>,
    path: &[usize],
    missing: &MissingLines,
    edits: &mut Vec<Edit>,
) -> Option<()> {
    if let Ok(unit) = <[usize; 3]>::try_from(path) {
        let own = block
            .written
            .properties()
            .filter(|property| IMAGE_KEYWORDS.contains(&property.name().text()));
        edits.push(match own.last() {
            Some(own) => Edit::replace(own.span(), &missing[&unit]),
            None => block.written.append(&missing[&unit])?,
        });
        return Some(());
    }
    let siblings = Vec::from_iter(children(block, path.len()));
    let mut restated = String::new();
    for (place, &child) in siblings.iter().enumerate() {
        let path = [path, &[place]].concat();
        if child.written.enclosing().last().map(|object| object.id()) != Some(material.id()) {
            restated += &new_block(&siblings, &path, missing);
            continue;
        }
        if !restated.is_empty() {
            edits.push(child.written.precede(&std::mem::take(&mut restated)));
        }
        if is_missing_within(missing, &path) {
            add_missing_lines(child, material, &path, missing, edits)?;
        }
    }
    if !restated.is_empty() {
        edits.push(block.written.append(&restated)?);
    }
    Some(())
}

/// Returns the text that overrides the children of the block at `path`.
fn new_blocks(block: Object<'_>, path: &[usize], missing: &MissingLines) -> String {
    if let Ok(unit) = <[usize; 3]>::try_from(path) {
        return format!("{}\n", missing[&unit]);
    }
    let siblings = Vec::from_iter(children(block, path.len()));
    (0..siblings.len())
        .map(|index| new_block(&siblings, &[path, &[index]].concat(), missing))
        .collect()
}

/// Returns the text of a block that overrides the inherited block at `path`, or an empty string if
/// none is needed. Unnamed blocks are paired by position, so an empty block is written for each
/// unnamed block before one that changes.
fn new_block(siblings: &[Object<'_>], path: &[usize], missing: &MissingLines) -> String {
    let Some((&place, parent)) = path.split_last() else { return String::new() };
    let block = siblings[place];
    let is_unnamed_target = |index: usize| {
        siblings[index].name().is_none() && is_missing_within(missing, &[parent, &[index]].concat())
    };
    let body = match is_missing_within(missing, path) {
        true => new_blocks(block, path, missing),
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
