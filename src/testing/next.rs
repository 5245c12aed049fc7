//! Drafts of the definitions that only Ogre-Next has.

use proptest::prelude::*;

use super::draft::{DraftStatement, join};
use super::objects::{Draft, Drafts, any_of, block, leaf, object, some};
use super::values::{first_name, properties};
use crate::Dialect;
use crate::compiler::model::next::*;

/// Returns a strategy for each kind of definition. Each kind refers only to the kinds before it.
pub(super) fn kinds(dialect: Dialect) -> Vec<Draft> {
    let datablocks = Datablock::TYPES.iter().copied().filter_map(Datablock::from_type_name);
    let datablocks =
        datablocks.map(|start| leaf(&join(["hlms", start.type_name()]), &start, dialect));
    let passes = some(pass(dialect));
    let targets = ["target a", "target b +Z", "target"]
        .map(|header| object(header, &NodeTarget::default(), [passes.clone()], dialect));
    let target = any_of(targets);
    let views = some(any_of(
        ["rtv a", "rtv View"].map(|header| leaf(header, &TargetView::default(), dialect)),
    ));
    let node = block(
        "compositor_node",
        vec![
            lines(&["in 0 b", "texture a 8 8 PFG_RGBA8_UNORM", "out 0 a"]),
            properties(&CompositorNode::default(), dialect),
            views,
            some(target.clone()),
        ],
    );
    let first = first_name("compositor_node");
    let joins = [
        format!("connect {first} 0 {first} 0"),
        format!("connect_output {first} 0"),
        format!("alias Again {first}"),
    ];
    let joins = some(any_of(joins.map(|line| Just(DraftStatement::line(line)).boxed())));
    let workspace = object("workspace", &Workspace::default(), [joins], dialect);
    vec![any_of(datablocks), node, shadow_node(target, passes, dialect), workspace]
}

fn lines(texts: &[&str]) -> Drafts {
    Just(texts.iter().map(|&text| DraftStatement::line(text)).collect()).boxed()
}

fn pass(dialect: Dialect) -> Draft {
    let actions = any_of([
        leaf("load", &LoadActions::default(), dialect),
        leaf("store", &StoreActions::default(), dialect),
    ]);
    let faces = any_of(
        ["front", "back", "both"].map(|header| leaf(header, &StencilFace::default(), dialect)),
    );
    any_of(NodePassType::WORDS.iter().copied().filter_map(NodePassType::from_word).map(|kind| {
        let (header, start) = (join(["pass", kind.as_str()]), NodePass::new(kind));
        match kind {
            NodePassType::Custom => leaf(&join([&header, "Own"]), &start, dialect),
            NodePassType::Stencil => {
                object(&header, &start, [some(actions.clone()), some(faces.clone())], dialect)
            }
            _ => object(&header, &start, [some(actions.clone())], dialect),
        }
    }))
}

fn shadow_node(target: Draft, passes: Drafts, dialect: Dialect) -> Draft {
    let maps = any_of([
        block("shadow_map 0", vec![passes.clone()]),
        block("shadow_map 1 0", vec![passes]),
        block("shadow_map_repeat 0 1", vec![some(target.clone())]),
    ]);
    let groups = ["directional", "point spot"]
        .map(|lights| block(&join(["shadow_map_target_type", lights]), vec![some(maps.clone())]));
    let settings = properties(&ShadowMap::default(), dialect);
    let parts = vec![
        lines(&["texture a 64 64 PFG_D32_FLOAT"]),
        settings.clone(),
        lines(&["shadow_map 0 a light 0"]),
        settings,
        lines(&["shadow_map 1 a uv 0 0.5 1 0.5 light 1"]),
        properties(&ShadowNode::default(), dialect),
        some(any_of(groups.into_iter().chain([target]))),
    ];
    block("compositor_node_shadow", parts)
}
