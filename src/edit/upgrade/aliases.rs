//! Texture aliases. First each material restates the units whose images an alias changes. Then the
//! aliases do nothing, and their lines can go.
//!
//! A variable would be shorter, but cannot stand in for most aliases: it must always have a value,
//! it has one default for all its units, and a base does not beat its heir with it.

use foldhash::{HashMap, HashSet};

use super::essence;
use super::judge::{Goal, keyed};
use crate::base::class::Class;
use crate::base::diagnostic::Edit;
use crate::compiler::ast;
use crate::compiler::model::{ContentType, Definition, Material, TextureUnit};
use crate::compiler::resolve::{Object, Resolved};
use crate::compiler::syntax::quoted;
use crate::edit::trial::Proposal;
use crate::names::Lineage;
use crate::{Compilation, Dialect, Properties, Span};

/// The lines that give a unit its images. The last one that a unit has is the one that holds.
const IMAGE_KEYWORDS: [&str; 3] = ["texture", "anim_texture", "cubic_texture"];

/// The classes from a material's children down to its units.
const LEVELS: [Class; 3] = [Class::Technique, Class::Pass, Class::TextureUnit];

/// A proposal to remove each line with this keyword.
pub(super) fn removals(resolved: &Resolved, keyword: &str) -> Vec<Proposal> {
    let objects =
        resolved.scripts().into_iter().flat_map(|it| it.objects()).flat_map(|it| it.descendants());
    let lines = objects.flat_map(|it| it.properties()).filter(|it| it.name().text() == keyword);
    lines.map(|line| Proposal::new(line.span(), [Edit::remove_statement(&line.span())])).collect()
}

/// A proposal for each material that would lose an image without its aliases.
pub(super) fn restatements(
    resolved: &Resolved,
    compiled: &Compilation,
    goal: &Goal<'_>,
) -> Vec<Proposal> {
    let place = |(key, it): (_, &Definition)| it.span().map(Span::place).zip(goal.version_of(&key));
    let wanted: HashMap<_, _> = keyed(compiled).into_iter().filter_map(place).collect();
    let mut proposals = Vec::new();
    for object in resolved.files().flat_map(|file| file.objects()) {
        let header = object.span();
        if object.properties().any(|line| line.name() == "set_texture_alias")
            && let Some(Definition::Material(wanted)) = wanted.get(&header.place())
            && let Some(edits) = restate(object, wanted, compiled.dialect)
            && !edits.is_empty()
        {
            proposals.push(Proposal::new(header.clone(), edits));
        }
    }
    proposals
}

/// An heir inherits what its base restates, and so need not say it again.
pub(super) fn of_eldest(proposals: &[Proposal], lineage: &Lineage) -> Vec<Proposal> {
    let objects: HashSet<_> =
        proposals.iter().filter_map(|it| lineage.object_at(&it.subject)).collect();
    let is_eldest = |proposal: &&Proposal| {
        let family = lineage.with_ancestors(std::slice::from_ref(&proposal.subject));
        family.iter().filter(|object| objects.contains(object)).count() <= 1
    };
    proposals.iter().filter(is_eldest).cloned().collect()
}

/// The lines that a unit lacks, or what the blocks below a block lack.
enum Lack {
    Image(String),
    Within(Vec<Option<Lack>>),
}

fn children<'a>(object: Object<'a>, level: usize) -> impl Iterator<Item = Object<'a>> {
    object.objects().filter(move |child| child.class_id() == LEVELS[level])
}

/// The two versions do not give a material the same blocks.
struct OtherBlocks;

/// `None` if the material cannot be restated.
fn restate(material: Object<'_>, wanted: &Material, dialect: Dialect) -> Option<Vec<Edit>> {
    fn within<'a, T>(
        object: Object<'a>,
        level: usize,
        wanted: &[T],
        lack: impl Fn(Object<'a>, &T) -> Result<Option<Lack>, OtherBlocks>,
    ) -> Result<Option<Lack>, OtherBlocks> {
        if children(object, level).count() != wanted.len() {
            return Err(OtherBlocks);
        }
        let lacks = children(object, level).zip(wanted).map(|(child, wanted)| lack(child, wanted));
        let lacks: Vec<_> = lacks.collect::<Result<_, _>>()?;
        Ok(lacks.iter().any(Option::is_some).then_some(Lack::Within(lacks)))
    }
    let lack = within(material, 0, &wanted.techniques, |technique, wanted| {
        within(technique, 1, &wanted.passes, |pass, wanted| {
            within(pass, 2, &wanted.texture_units, |unit, wanted| {
                Ok(lacking_image(unit, wanted, dialect).map(Lack::Image))
            })
        })
    });
    let mut edits = Vec::new();
    if let Some(lack) = lack.ok()? {
        supply(material, material.written, 0, &lack, &mut edits)?;
    }
    Some(edits)
}

/// The line that gives the unit the wanted images, unless its own lines do.
fn lacking_image(unit: Object<'_>, wanted: &TextureUnit, dialect: Dialect) -> Option<String> {
    let (mut present, mut wanted) = (TextureUnit::default(), wanted.clone());
    for line in unit.properties().filter(|line| IMAGE_KEYWORDS.contains(&line.name())) {
        let words: Vec<_> = line.values().map(|value| value.text()).collect();
        TextureUnit::dictionary().parameter(line.name())?.replay(&mut present, &words, dialect);
    }
    essence::texture_unit(&mut present);
    essence::texture_unit(&mut wanted);
    if present.images().eq(wanted.images()) || wanted.content_type != ContentType::Named {
        return None;
    }
    let line = |keyword: &str| {
        Some(format!("{keyword} {}", wanted.get(keyword).filter(|it| !it.is_empty())?))
    };
    IMAGE_KEYWORDS.into_iter().rev().find_map(line)
}

/// Edits a block that is written in the `material` itself.
fn supply(
    block: Object<'_>,
    material: ast::Object<'_>,
    level: usize,
    lack: &Lack,
    edits: &mut Vec<Edit>,
) -> Option<()> {
    let lacks = match lack {
        Lack::Within(lacks) => lacks,
        Lack::Image(line) => {
            let lines = block.written.properties();
            edits.push(
                match lines.filter(|it| IMAGE_KEYWORDS.contains(&it.name().text())).last() {
                    Some(own) => Edit::replace(own.span(), line),
                    None => block.written.append(line)?,
                },
            );
            return Some(());
        }
    };
    let is_own = |child: &Object<'_>| {
        child.written.enclosing().last().map(|it| it.id()) == Some(material.id())
    };
    let siblings: Vec<_> = children(block, level).zip(lacks).collect();
    let mut restated = String::new();
    for (place, &(child, lack)) in siblings.iter().enumerate() {
        if !is_own(&child) {
            restated += &new_block(&siblings[place..], level);
            continue;
        }
        if !restated.is_empty() {
            edits.push(child.written.precede(&std::mem::take(&mut restated)));
        }
        lack.as_ref().map_or(Some(()), |lack| supply(child, material, level + 1, lack, edits))?;
    }
    if !restated.is_empty() {
        edits.push(block.written.append(&restated)?);
    }
    Some(())
}

/// The block that overrides the first of these inherited siblings, if one is needed. A block with
/// no name is paired by its place, so empty ones stand for those before it.
fn new_block(siblings: &[(Object<'_>, &Option<Lack>)], level: usize) -> String {
    let (block, lack) = siblings[0];
    let is_unnamed_target =
        |(it, lack): &(Object<'_>, &Option<Lack>)| it.name().is_none() && lack.is_some();
    let body = match lack {
        Some(Lack::Image(line)) => format!("{line}\n"),
        Some(Lack::Within(lacks)) => {
            let inner: Vec<_> = children(block, level + 1).zip(lacks).collect();
            (0..inner.len()).map(|place| new_block(&inner[place..], level + 1)).collect()
        }
        None if block.name().is_none() && siblings.iter().any(is_unnamed_target) => String::new(),
        None => return String::new(),
    };
    let name = block.name().map(|name| format!(" {}", quoted(name))).unwrap_or_default();
    let body: String = body.lines().map(|line| format!("\t{line}\n")).collect();
    format!("{}{name}\n{{\n{body}}}\n", LEVELS[level].word())
}
