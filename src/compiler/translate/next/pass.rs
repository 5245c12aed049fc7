//! The passes of nodes.
//!
//! Ogre-Next reads a pass twice: first for the settings that are specific to its type, and then for
//! the settings that every pass has. A wrong number of values can end one of these readings without
//! ending the other.

use super::lines;
use crate::Properties;
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::model::Untyped;
use crate::compiler::model::next::{NodePass, NodePassType};
use crate::compiler::resolve::{Node, Object, Property};
use crate::compiler::translate::header::first_value;
use crate::compiler::translate::statement::{EndOfObject, Flow, flow_after};
use crate::compiler::translate::{Context, unknown};

pub(super) fn add(
    context: &mut Context<'_>,
    passes: &mut Vec<NodePass>,
    object: Object<'_>,
) -> Flow {
    let is_custom = object.name() == Some(NodePassType::Custom.as_str());
    let has_translator = context.extensions.translator(object).is_some();
    let built = match context.translate_nested(object, pass) {
        // A custom pass keeps its place in the target, whatever the application's translator
        // returns.
        None if is_custom && has_translator => pass(context, object),
        built => built,
    };
    if let Some(pass) = built {
        context.make_room(passes)?;
        passes.push(pass);
    }
    Ok(())
}

pub(super) fn pass(context: &mut Context<'_>, object: Object<'_>) -> Option<NodePass> {
    let pass_type =
        context.header_type(object, object.name(), NodePassType::WORDS, NodePassType::of_header)?;
    let is_in_shadow_node = context
        .provenance
        .definition
        .is_some_and(|definition| definition.class_id() == Class::ShadowNode);
    let (mut pass, mut kept) = (NodePass::start(pass_type, is_in_shadow_node), Vec::new());
    // A custom pass has exactly the settings that are common to all passes.
    let plain = NodePass::new(NodePassType::Custom);
    let common_row = |line: Property<'_>| plain.find_row(line.name(), None);
    if pass_type == NodePassType::Custom {
        let custom_type = first_value(object).filter(|word| !word.is_empty());
        pass.custom_type = custom_type.map(|word| context.keep_name(word));
        kept = unknown::untyped_object(object, &mut context.out.meter).children;
        kept.retain(|child| child.has_block() || plain.get(child.keyword()).is_none());
    } else {
        let _ = context.for_each_child(object, |context, node| match node {
            Node::Property(line) if line.is_bare() => Ok(()),
            Node::Property(line) => match pass.find_row(line.name(), None) {
                Some(_) if common_row(line).is_some() => Ok(()),
                Some(row) => flow_after(context.read_row(row, &mut pass, line).0),
                None => {
                    kept.push(lines::unknown(context, &pass, line, code::UNKNOWN_PROPERTY));
                    Ok(())
                }
            },
            Node::Object(child) => block(context, &mut pass, child, object, &mut kept),
        });
    }
    let lines = object.properties().filter(|line| !line.is_bare()).map(Node::Property);
    let _ = context.for_each_node(lines, |context, node| {
        match node.as_property().map(|line| (line, common_row(line))) {
            Some((line, Some(row))) => flow_after(context.read_row(row, &mut pass, line).0),
            Some((line, None)) if line.name() == "warn_if_rtv_was_flushed" => {
                // Ogre-Next applies this line outside a `load` block too, but then also tries to
                // read it as a viewport.
                let _ = context.property(&mut pass.load, line, &mut kept);
                unknown::property(context, &pass, line, code::UNKNOWN_PROPERTY);
                Err(EndOfObject)
            }
            _ => Ok(()),
        }
    });
    Some(NodePass { unknown: kept, ..pass })
}

fn block(
    context: &mut Context<'_>,
    pass: &mut NodePass,
    child: Object<'_>,
    parent: Object<'_>,
    kept: &mut Vec<Untyped>,
) -> Flow {
    // The unknown lines of these blocks are reported and then dropped, because the blocks have no
    // field to keep them in.
    match (child.class_id(), &mut pass.stencil) {
        (Class::Load, _) => context.read_leaf(&mut pass.load, child),
        (Class::Store, _) => context.read_leaf(&mut pass.store, child),
        (Class::FrontFace, Some(stencil)) => context.read_leaf(&mut stencil.front, child),
        (Class::BackFace, Some(stencil)) => context.read_leaf(&mut stencil.back, child),
        (Class::BothFaces, Some(stencil)) => {
            context.read_leaf(&mut stencil.front, child);
            context.read_leaf(&mut stencil.back, child)
        }
        _ => return context.unexpected_child(child, parent, kept),
    };
    Ok(())
}
