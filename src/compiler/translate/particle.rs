//! Particle systems.

use super::header::first_value;
use super::statement::EndOfObject;
use super::{Context, unknown};
use crate::base::class::Class;
use crate::compiler::ast::Extensions;
use crate::compiler::model::*;
use crate::compiler::resolve::{Node, Object};

pub(super) fn system(context: &mut Context<'_>, object: Object<'_>) -> Option<ParticleSystem> {
    let mut system = ParticleSystem::default().named(context.sole_name(object)?, object.span());
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        // The property has no values left, because its variables failed to expand.
        Node::Property(property) if property.is_incomplete() && property.value(0).is_none() => {
            Err(EndOfObject)
        }
        Node::Property(property) => context.property(&mut system, property, &mut kept),
        Node::Object(child) if has_declared_type(context, child) => {
            kept.push(unknown::untyped_object(child, &mut context.out.meter));
            Ok(())
        }
        Node::Object(child) => match child.class_id() {
            Class::Emitter => context.add_child(&mut system.emitters, child, emitter),
            Class::Affector => context.add_child(&mut system.affectors, child, affector),
            _ => context.unexpected_child(child, object, &mut kept),
        },
    });
    Some(ParticleSystem { unknown: kept, ..system })
}

/// Returns whether the object is an emitter or an affector of a type that the application has
/// declared, but has no translator for.
fn has_declared_type(context: &Context<'_>, object: Object<'_>) -> bool {
    let built_in = match object.class_id() {
        Class::Emitter => EmitterType::WORDS,
        Class::Affector => Affector::TYPES,
        _ => return false,
    };
    first_value(object)
        .is_some_and(|word| context.extensions.keeps(word) && !built_in.contains(&word))
        && context.extensions.translator(object).is_none()
}

pub(super) fn emitter(context: &mut Context<'_>, object: Object<'_>) -> Option<Emitter> {
    let mut emitter = Emitter::new(context.header_type(
        object,
        first_value(object),
        EmitterType::WORDS,
        EmitterType::from_word,
    )?);
    emitter.apply_defaults(context.dialect);
    emitter.unknown = context.read_leaf(&mut emitter, object);
    Some(emitter)
}

pub(super) fn affector(context: &mut Context<'_>, object: Object<'_>) -> Option<Affector> {
    let mut affector = context.header_type(
        object,
        first_value(object),
        Affector::TYPES,
        Affector::from_type_name,
    )?;
    context.check_is_available(object, matches!(affector, Affector::TextureAnimator(_)))?;
    *affector.unknown_mut() = context.read_leaf(&mut affector, object);
    Some(affector)
}
