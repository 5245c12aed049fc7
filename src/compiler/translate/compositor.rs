//! Compositors.

use super::header::first_value;
use super::{Context, unknown};
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Quoted, code};
use crate::base::text;
use crate::compiler::model::*;
use crate::compiler::resolve::{Node, Object};

pub(super) fn compositor(context: &mut Context<'_>, object: Object<'_>) -> Option<Compositor> {
    let mut compositor = Compositor::default().named(context.sole_name(object)?, object.span());
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.property(&mut compositor, property, &mut kept),
        Node::Object(child) if child.class_id() == Class::Technique => {
            context.add_child(&mut compositor.techniques, child, technique)
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    Some(Compositor { unknown: kept, ..compositor })
}

pub(super) fn technique(
    context: &mut Context<'_>,
    object: Object<'_>,
) -> Option<CompositorTechnique> {
    let (mut technique, mut kept) = (CompositorTechnique::default(), Vec::new());
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.property(&mut technique, property, &mut kept),
        Node::Object(child) if child.class_id() == Class::Target => {
            context.add_child(&mut technique.targets, child, target)
        }
        Node::Object(child) if child.class_id() == Class::TargetOutput => {
            let earlier = std::mem::take(&mut technique.target_output);
            if !earlier.passes.is_empty() || earlier.input != TargetInput::None {
                context.fault(
                    code::DUPLICATE_DEFINITION
                        .error_if(context.dialect.checks_arguments_strictly()),
                    child.span(),
                    |draft| {
                        draft
                            .with_message("the technique already has a `target_output`")
                            .with_help("merge the two; OGRE adds this one's passes to the first")
                    },
                );
            }
            technique.target_output = context
                .translate_nested(child, |context, child| {
                    Some(fill_target(context, child, earlier))
                })
                .unwrap_or_default();
            Ok(())
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    Some(CompositorTechnique { unknown: kept, ..technique })
}

pub(super) fn target(context: &mut Context<'_>, object: Object<'_>) -> Option<Target> {
    if object.class_id() == Class::TargetOutput {
        return Some(fill_target(context, object, Target::default()));
    }
    if context.dialect.checks_arguments_strictly() && context.required_name(object).is_none() {
        // OGRE adds the target before it notices that the name is missing, so an empty one remains.
        return Some(Target::default());
    }
    let slice = first_value(object).and_then(text::parse).unwrap_or(0);
    let name = object.name().map(|name| context.keep_name(name));
    Some(fill_target(context, object, Target { name, slice, ..Target::default() }))
}

fn fill_target(context: &mut Context<'_>, object: Object<'_>, mut target: Target) -> Target {
    let mut kept = std::mem::take(&mut target.unknown);
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.property(&mut target, property, &mut kept),
        Node::Object(child) if child.class_id() == Class::Pass => {
            context.add_child(&mut target.passes, child, pass)
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    Target { unknown: kept, ..target }
}

pub(super) fn pass(context: &mut Context<'_>, object: Object<'_>) -> Option<CompositorPass> {
    let pass_type = context.header_type(
        object,
        first_value(object),
        CompositorPassType::WORDS,
        CompositorPassType::from_word,
    )?;
    context.check_is_available(object, pass_type == CompositorPassType::Compute)?;
    let mut pass = CompositorPass::new(pass_type);
    if pass_type == CompositorPassType::RenderCustom {
        let Some(custom_type) = object.values().nth(1) else {
            context.fault(code::MISSING_VALUE, object.span(), |draft| {
                draft
                    .with_message("a custom pass needs the name of its type")
                    .with_help(format!("write `pass {pass_type} NAME`"))
            });
            return Some(pass);
        };
        pass.custom_type = Some(context.keep_name(custom_type.text()));
    }
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => {
            if let Some((flow, _)) = context.try_property(&mut pass, property) {
                return flow;
            }
            let Some((flow, _)) =
                context.try_property(&mut CompositorPass::of_every_type(), property)
            else {
                kept.push(unknown::property(context, &pass, property, code::UNKNOWN_PROPERTY));
                return Ok(());
            };
            context.fault(code::IGNORED_VALUE, property.span(), |draft| {
                draft
                    .with_message(format!(
                        "{} has no effect in a `{pass_type}` pass",
                        Quoted(property.name())
                    ))
                    .with_help("remove the line, or move it to a pass that uses it")
                    .with_unsafe_fix(Edit::remove_statement(&property.span()))
            });
            flow
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    Some(CompositorPass { unknown: kept, ..pass })
}
