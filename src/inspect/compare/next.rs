//! Converts Ogre-Next's definitions to trees of [`Part`]s.

use smol_str::format_smolstr;

use super::part::{Part, Setting, default_part};
use crate::base::class::Class;
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::dictionary::rows;
use crate::compiler::model::next::*;

pub(super) fn datablock(datablock: &Datablock) -> Part {
    let kind = datablock.type_name();
    let start = move || Datablock::from_type_name(kind).unwrap_or_default();
    let mut part = Part::new(Class::Datablock.word(), Some(datablock.name()), datablock, start);
    part.settings.extend(datablock.json_only_settings().into_iter().map(|(path, value)| Setting {
        key: path.into(),
        value: value.into(),
        names: None,
    }));
    part.with_values([kind])
}

pub(super) fn compositor_node(node: &CompositorNode) -> Part {
    default_part(Class::Node, Some(node.name()), node).with(children(&node.contents, false))
}

pub(super) fn shadow_node(node: &ShadowNode) -> Part {
    let mut part = default_part(Class::ShadowNode, Some(node.name()), &node.contents);
    part.settings.extend(node.shadow_maps.iter().enumerate().map(shadow_map));
    part.with(children(&node.contents, true))
}

/// Returns a shadow map as one setting: its own line, followed by the settings that it takes from
/// the lines above it.
fn shadow_map((index, map): (usize, &ShadowMap)) -> Setting {
    let mut lines = Lines::default();
    map.write_declaration(index, &mut lines);
    let mut value = lines.text().split_once(' ').map_or("", |(_, rest)| rest).to_owned();
    for row in rows(map).filter(|row| row.text(map) != row.text(&ShadowMap::default())) {
        value += &format!(", {} {}", row.name(), row.text(map));
    }
    Setting { key: format_smolstr!("shadow_map {index}"), value: value.into(), names: None }
}

fn children(node: &NodeContents, is_in_shadow_node: bool) -> impl Iterator<Item = Part> {
    let views = node.rtvs.iter().map(|view| default_part(Class::View, Some(view.name()), view));
    views.chain(node.targets.iter().map(move |child| target(child, is_in_shadow_node)))
}

fn target(target: &NodeTarget, is_in_shadow_node: bool) -> Part {
    let slice = (target.slice != 0).then(|| target.slice.to_string());
    let mut part = default_part(Class::Target, target.name(), target).with_values(slice.as_deref());
    if !target.shadow_map_target_type.is_empty() {
        let lights = target.shadow_map_target_type.iter().map(|light| light.as_str());
        part.settings.push(Setting::as_written(Class::ShadowTargets.word(), lights));
    }
    part.with(target.passes.iter().map(|child| pass(child, is_in_shadow_node)))
        .with_unknown_blocks(&target.unknown)
}

fn pass(pass: &NodePass, is_in_shadow_node: bool) -> Part {
    let kind = pass.pass_type();
    let draws_map = pass.shadow_map.is_some();
    let start = move || {
        let start = NodePass::start(kind, is_in_shadow_node);
        NodePass { overlays: start.overlays && !draws_map, ..start }
    };
    let mut part = Part::new(Class::Pass.word(), None, pass, start)
        .with_values(std::iter::once(kind.as_str()).chain(pass.custom_type()))
        .with([
            Part::new(Class::Load.word(), None, &pass.load, move || start().load),
            Part::new(Class::Store.word(), None, &pass.store, move || start().store),
        ]);
    if let Some(StencilPass { front, back, .. }) = &pass.stencil {
        part = part.with([
            default_part(Class::FrontFace, None, front),
            default_part(Class::BackFace, None, back),
        ]);
    }
    let map = pass.shadow_map.map(|map| map.to_string());
    part.settings.extend(map.map(|map| Setting::as_written("shadow_map", [&*map].into_iter())));
    // The lines of a custom pass matter to the application, although Ogre-Next ignores them.
    let own_lines = pass.unknown.iter().filter(|_| kind == NodePassType::Custom);
    part.settings.extend(own_lines.map(|line| Setting::as_written(line.keyword(), line.values())));
    part.with_unknown_blocks(&pass.unknown)
}
