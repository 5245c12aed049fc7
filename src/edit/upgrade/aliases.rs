//! Works out which image each texture alias gives to each texture unit.
//!
//! The upgrade first gives the materials those images in another way. It uses variables where it
//! can (see `variables`), and otherwise overrides the texture units (see `restating`). The aliases
//! then have no effect, and their lines can be removed.

use foldhash::HashMap;

use super::judge::{Goal, keyed};
use super::normal_form;
use crate::base::class::Class;
use crate::base::diagnostic::Edit;
use crate::compiler::ast;
use crate::compiler::lineage::Lineage;
use crate::compiler::model::{ContentType, Definition, Material, TextureUnit};
use crate::compiler::resolve::{Object, Property, Resolved};
use crate::edit::trial::Proposal;
use crate::{Compilation, Dialect, Properties, Span};

pub(super) const SET_ALIAS: &str = "set_texture_alias";

/// The properties that set a texture unit's images. If a unit has several, the last one wins.
pub(super) const IMAGE_KEYWORDS: [&str; 3] = ["texture", "anim_texture", "cubic_texture"];

/// The classes that are nested in a material, from the outermost to the innermost.
pub(super) const LEVELS: [Class; 3] = [Class::Technique, Class::Pass, Class::TextureUnit];

fn lines_with<'a>(
    resolved: &'a Resolved,
    keyword: &'a str,
) -> impl Iterator<Item = ast::Property<'a>> {
    let objects = resolved
        .scripts()
        .into_iter()
        .flat_map(|script| script.objects())
        .flat_map(|object| object.descendants());
    objects.flat_map(|object| object.properties()).filter(move |line| line.name().text() == keyword)
}

/// Returns a proposal to remove each line that has this keyword.
pub(super) fn removals(resolved: &Resolved, keyword: &str) -> Vec<Proposal> {
    let lines = lines_with(resolved, keyword);
    lines.map(|line| Proposal::new(line.span(), [Edit::remove_statement(&line.span())])).collect()
}

/// Like [`removals`], for the lines that set aliases.
///
/// A line is kept if its object has a missing base, directly or through its ancestors. That base
/// may be in the game's own files, and may have texture units that use the alias.
pub(super) fn setter_removals(resolved: &Resolved, compiled: &Compilation) -> Vec<Proposal> {
    let mut proposals = removals(resolved, SET_ALIAS);
    if !proposals.is_empty() {
        let lineage = Lineage::new(resolved);
        let incomplete = lineage.with_missing_bases(compiled.diagnostics());
        proposals.retain(|proposal| {
            !lineage.object_at(&proposal.subject).is_some_and(|object| incomplete.contains(&object))
        });
    }
    proposals
}

/// A material as OGRE 14 resolves it.
pub(super) struct Heir<'a> {
    pub(super) object: Object<'a>,
    pub(super) units: Vec<Unit<'a>>,
}

pub(super) struct Unit<'a> {
    /// The technique, the pass and the unit itself.
    pub(super) blocks: [Object<'a>; 3],
    /// The index of each of `blocks` among its siblings.
    pub(super) path: [usize; 3],
    /// The unit's alias in OGRE 1.10.
    pub(super) alias: Option<&'a str>,
    /// The material's line that sets that alias. If there are several, the first one wins.
    pub(super) setter: Option<Property<'a>>,
    /// The line that would give the unit the images that it has in OGRE 1.10, or `None` if its own
    /// lines already do.
    pub(super) missing_line: Option<String>,
}

impl<'a> Unit<'a> {
    pub(super) fn image_line(&self) -> Option<Property<'a>> {
        self.blocks[2].properties().filter(|line| IMAGE_KEYWORDS.contains(&line.name())).last()
    }
}

pub(super) fn children(object: Object<'_>, level: usize) -> impl Iterator<Item = Object<'_>> {
    object.objects().filter(move |child| child.class_id() == LEVELS[level])
}

/// Returns every material, or nothing if no script sets an alias.
pub(super) fn heirs<'a>(
    resolved: &'a Resolved,
    compiled: &'a Compilation,
    goal: &'a Goal<'a>,
) -> Vec<Heir<'a>> {
    if lines_with(resolved, SET_ALIAS).next().is_none() {
        return Vec::new();
    }
    let place = |(key, definition): (_, &Definition)| {
        definition.span().map(Span::place).zip(goal.version_of(&key))
    };
    let wanted: HashMap<_, _> = keyed(compiled).into_iter().filter_map(place).collect();
    let objects = resolved.files().flat_map(|file| file.objects());
    let heirs = objects.filter(|object| object.class_id() == Class::Material).map(|object| {
        let wanted = match wanted.get(&object.span().place()) {
            Some(Definition::Material(material)) if has_blocks_of(object, material) => {
                Some(&**material)
            }
            _ => None,
        };
        Heir { object, units: units(object, wanted, compiled.dialect) }
    });
    heirs.collect()
}

/// Returns whether `object` has the same techniques, passes and units as `wanted`, by count. OGRE
/// 1.10 and 14 do not always pair an inherited block with the same override.
fn has_blocks_of(object: Object<'_>, wanted: &Material) -> bool {
    let sizes =
        |technique| Vec::from_iter(children(technique, 1).map(|child| children(child, 2).count()));
    let wanted = wanted
        .techniques
        .iter()
        .map(|technique| technique.passes.iter().map(|pass| pass.texture_units.len()));
    children(object, 0).map(sizes).eq(wanted.map(Vec::from_iter))
}

fn units<'a>(
    material: Object<'a>,
    wanted: Option<&'a Material>,
    dialect: Dialect,
) -> Vec<Unit<'a>> {
    let setters = Vec::from_iter(material.properties().filter(|line| line.name() == SET_ALIAS));
    let mut units = Vec::new();
    for (t, technique) in children(material, 0).enumerate() {
        for (p, pass) in children(technique, 1).enumerate() {
            for (u, unit) in children(pass, 2).enumerate() {
                let wanted = wanted.map(|goal| &goal.techniques[t].passes[p].texture_units[u]);
                let alias = wanted.and_then(TextureUnit::texture_alias);
                let sets_it =
                    |line: &Property<'_>| line.value(0).map(|value| value.text()) == alias;
                let wanted = wanted.filter(|_| !setters.is_empty());
                units.push(Unit {
                    blocks: [technique, pass, unit],
                    path: [t, p, u],
                    alias,
                    setter: alias.and_then(|_| setters.iter().copied().find(sets_it)),
                    missing_line: wanted
                        .and_then(|wanted| missing_image_line(unit, wanted, dialect)),
                });
            }
        }
    }
    units
}

fn missing_image_line(unit: Object<'_>, wanted: &TextureUnit, dialect: Dialect) -> Option<String> {
    let (mut present, mut wanted) = (TextureUnit::default(), wanted.clone());
    for line in unit.properties().filter(|line| IMAGE_KEYWORDS.contains(&line.name())) {
        let words: Vec<_> = line.values().map(|value| value.text()).collect();
        TextureUnit::dictionary().row(line.name())?.replay(&mut present, &words, dialect);
    }
    normal_form::normalize_texture_unit(&mut present);
    normal_form::normalize_texture_unit(&mut wanted);
    if present.images().eq(wanted.images()) || wanted.content_type != ContentType::Named {
        return None;
    }
    let line = |keyword: &str| {
        Some(format!("{keyword} {}", wanted.get(keyword).filter(|value| !value.is_empty())?))
    };
    IMAGE_KEYWORDS.into_iter().rev().find_map(line)
}
