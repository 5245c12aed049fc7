//! Compositor nodes, with their targets and views.

use super::{lines, pass};
use crate::base::class::Class;
use crate::base::diagnostic::{Quoted, code};
use crate::base::text::number;
use crate::compiler::dictionary::Link;
use crate::compiler::model::Origin;
use crate::compiler::model::next::{CompositorNode, NodeContents, NodeTarget, TargetView};
use crate::compiler::resolve::{Node, Object};
use crate::compiler::translate::Context;
use crate::compiler::translate::statement::Flow;

pub(crate) fn compositor_node(
    context: &mut Context<'_>,
    object: Object<'_>,
) -> Option<CompositorNode> {
    let (name, origin) = (context.sole_name(object)?, Origin::at(object.span()));
    let (mut node, mut kept) = (CompositorNode { name, origin, ..Default::default() }, Vec::new());
    lines::reject_bare_words(context, object);
    let _ = context.for_each_child(object, |context, child| match child {
        Node::Property(line) => context.property(&mut node, line, &mut kept),
        Node::Object(child) => add_child(context, &mut node.contents, child, object),
    });
    node.contents.unknown.append(&mut kept);
    node.contents.normalise_outputs();
    Some(node)
}

/// Adds a child that both compositor nodes and shadow nodes can contain.
pub(super) fn add_child(
    context: &mut Context<'_>,
    contents: &mut NodeContents,
    child: Object<'_>,
    parent: Object<'_>,
) -> Flow {
    match child.class_id() {
        Class::Target => context.add_child(&mut contents.targets, child, target),
        Class::View => add_view(context, contents, child),
        _ => context.unexpected_child(child, parent, &mut contents.unknown),
    }
}

fn add_view(context: &mut Context<'_>, contents: &mut NodeContents, object: Object<'_>) -> Flow {
    let built = context.translate_nested(object, |context, object| view(context, object, contents));
    let Some(view) = built else { return Ok(()) };
    if let Some(known) = contents.rtvs.iter_mut().find(|known| known.name == view.name) {
        *known = view;
    } else if contents.rtvs.len() < crate::base::limits::MAX_LIST_LENGTH {
        context.make_room(&mut contents.rtvs)?;
        contents.rtvs.push(view);
    } else {
        context.fault(code::LIMIT_EXCEEDED, object.span(), |draft| {
            draft
                .with_message("this node has too many views")
                .with_help("split it into several nodes")
        });
    }
    Ok(())
}

/// Translates an `rtv` block. If the node already has a view with this name, the block modifies a
/// copy of that view.
pub(super) fn view(
    context: &mut Context<'_>,
    object: Object<'_>,
    node: &NodeContents,
) -> Option<TargetView> {
    let name = context.sole_name(object)?;
    if node.inputs.iter().any(|input| input.name() == name) {
        context.fault(code::INVALID_VALUE, object.span(), |draft| {
            draft
                .with_message(format!("the view of the input {} cannot be changed", Quoted(&name)))
                .with_help("give the `rtv` another name, and name the input in it")
        });
        return None;
    }
    let known = node.rtvs.iter().find(|known| known.name == name).cloned();
    let mut view = known.unwrap_or_else(|| node.implied_view(&name));
    lines::reject_bare_words(context, object);
    let mut kept = context.read_leaf(&mut view, object);
    view.unknown.append(&mut kept);
    Some(view)
}

pub(super) fn target(context: &mut Context<'_>, object: Object<'_>) -> Option<NodeTarget> {
    let span = object.written.name_atom().map(|name| name.span());
    let name = object.name().map(|name| Link { name: context.keep_name(name), span });
    let mut target = NodeTarget { name, slice: slice(context, object), ..NodeTarget::default() };
    let mut kept = Vec::new();
    lines::reject_bare_words(context, object);
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(line) => context.property(&mut target, line, &mut kept),
        Node::Object(child) if child.class_id() == Class::Pass => {
            pass::add(context, &mut target.passes, child)
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    Some(NodeTarget { unknown: kept, ..target })
}

/// Returns the slice that follows a target's name, which is a number or the face of a cube.
fn slice(context: &mut Context<'_>, target: Object<'_>) -> u32 {
    let Some(value) = target.values().next() else { return 0 };
    if let Some((slice, _)) = number::decimal(value.text()) {
        return slice as u32;
    }
    let face =
        value.text().strip_prefix('+').filter(|axis| axis.len() == 1).unwrap_or(value.text());
    let faces = ["X", "-X", "Y", "-Y", "Z", "-Z"];
    let found = faces.iter().position(|known| known.eq_ignore_ascii_case(face));
    if found.is_none() {
        context.fault(code::IGNORED_VALUE, value.span(), |draft| {
            draft
                .with_message(format!(
                    "{} is not a slice, so Ogre-Next draws on the first slice",
                    Quoted(value.text())
                ))
                .with_help("write a number, or a cube's face such as `+X` or `-Z`")
        });
    }
    found.unwrap_or(0) as u32
}
