//! Materials and samplers.

use super::context::BYTES_PER_NAME;
use super::header::first_value;
use super::statement::Flow;
use super::{Context, Event, program, unknown};
use crate::base::class::Class;
use crate::base::diagnostic::{Quoted, code};
use crate::compiler::dictionary::{Link, Naming};
use crate::compiler::model::*;
use crate::compiler::resolve::{Node, Object, Property};

/// The memory charged for a program reference. A pass reserves room for two references at once.
const BYTES_PER_PROGRAM_REF: usize = 2 * size_of::<ProgramRef>();

pub(super) fn material(context: &mut Context<'_>, object: Object<'_>) -> Option<Box<Material>> {
    let name = context
        .sole_name(object)
        .or_else(|| context.dialect.builds_nameless_material().then(Default::default))?;
    let mut material = Box::<Material>::default();
    (material.name, material.origin) = (name, Origin::at(object.span()));
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.property(&mut *material, property, &mut kept),
        Node::Object(child) if child.class_id() == Class::Technique => {
            context.add_child_in_place(&mut material.techniques, object, child, technique)
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    material.unknown = kept.into();
    if !material.aliases.0.is_empty() {
        apply_aliases(context, &mut material);
    }
    Some(material)
}

fn apply_aliases(context: &mut Context<'_>, material: &mut Material) {
    let (aliases, dialect) = (std::mem::take(&mut material.aliases.0), context.dialect);
    let mut aliased = Vec::new();
    for (place, (index, unit)) in
        material.passes_mut().flat_map(|pass| pass.texture_units.iter_mut().enumerate()).enumerate()
    {
        let is_alias = |alias: &str| unit.answers_to_alias(alias, index, dialect);
        let Some((_, image)) = aliases.iter().find(|(alias, _)| is_alias(alias)) else { continue };
        let names = unit.image_links().count().max(1);
        if context.charge_retained(names * (BYTES_PER_NAME + image.len())).is_err() {
            return;
        }
        // The new image inherits the old image's current type, which any other unit may have set.
        share_type(context, unit);
        aliased.push(place);
        let before = unit.texture.clone().unwrap_or_default();
        let content = (unit.content_type, unit.compositor.take());
        unit.replace_image(image, Some(dialect));
        (unit.content_type, unit.compositor) = content;
        unit.finish_in(dialect);
        share_options(context, unit);
        let lost_options = |after: &&Texture| {
            (after.mipmaps, after.format, after.gamma)
                != (before.mipmaps, before.format, before.gamma)
        };
        let had_options = (before.mipmaps, before.format, before.gamma) != Default::default();
        if let Some(span) = unit.texture.as_ref().filter(lost_options).and(image.span.clone())
            && had_options
        {
            context.fault(code::OVERRIDDEN_SETTING, span, |draft| {
                draft
                    .with_message(format!(
                        "{} does not get the unit's mipmaps, format and gamma",
                        Quoted(image)
                    ))
                    .with_help("use a variable for the image instead of an alias")
            });
        }
    }
    // A later alias to the same image may have changed its type, which affects the earlier units
    // too.
    for (place, unit) in material.texture_units_mut().enumerate() {
        if aliased.binary_search(&place).is_ok() {
            share_type(context, unit);
        }
    }
}

fn share_type(context: &mut Context<'_>, unit: &mut TextureUnit) {
    if context.dialect.shares_texture_options()
        && let (Some(texture), Some(registry)) = (&mut unit.texture, context.registry())
    {
        registry.images.update_type(texture);
    }
}

/// Gives a unit's images the options with which they were declared elsewhere.
fn share_options(context: &mut Context<'_>, unit: &mut TextureUnit) {
    if context.dialect.shares_texture_options()
        && let Some(texture) = unit.texture.as_mut().filter(|texture| texture.name.is_some())
        && let Some(registry) = context.registry()
    {
        let frames = unit.anim_texture.as_ref().map_or(&[][..], |animation| &animation.frames);
        registry.images.use_texture(texture, frames);
    }
}

pub(super) fn technique(context: &mut Context<'_>, object: Object<'_>, technique: &mut Technique) {
    technique.name = object.name().map(|name| context.keep_name(name));
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.property(technique, property, &mut kept),
        Node::Object(child) if child.class_id() == Class::Pass => {
            context.add_child_in_place(&mut technique.passes, object, child, pass)
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    technique.unknown = kept.into();
    if context.dialect.moves_shadow_programs() {
        use ProgramSlot::*;
        let (caster, slots) =
            (technique.shadow_caster_material(), [ShadowCasterVertex, ShadowCasterFragment]);
        if is_shadow_material_replaced(context, caster, &technique.passes, slots) {
            technique.set_shadow_caster_material(None);
        }
        let (receiver, slots) =
            (technique.shadow_receiver_material(), [ShadowReceiverVertex, ShadowReceiverFragment]);
        if is_shadow_material_replaced(context, receiver, &technique.passes, slots) {
            technique.set_shadow_receiver_material(None);
        }
    }
}

/// Returns whether OGRE replaces the technique's shadow material.
///
/// OGRE moves a pass's shadow programs into the shadow material. If that material is not defined
/// yet, OGRE creates a new one in its place.
fn is_shadow_material_replaced(
    context: &mut Context<'_>,
    material: Option<&str>,
    passes: &[Pass],
    slots: [ProgramSlot; 2],
) -> bool {
    let Some(name) = material else { return false };
    let mut references = passes.iter().flat_map(Pass::program_refs);
    let has_program = references.any(|(slot, _)| slots.contains(&slot));
    let Some(registry) = has_program.then(|| context.registry()).flatten() else { return false };
    let is_early = !registry.look_up(ResourceKind::Material, name);
    if is_early {
        registry.early_shadow_materials.push((registry.definitions.len(), name.into()));
    }
    is_early
}

pub(super) fn pass(context: &mut Context<'_>, object: Object<'_>, pass: &mut Pass) {
    pass.apply_defaults(context.dialect);
    pass.name = object.name().map(|name| context.keep_name(name));
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.property(pass, property, &mut kept),
        Node::Object(child) => match child.class_id() {
            Class::TextureUnit => {
                context.add_child_in_place(&mut pass.texture_units, object, child, texture_unit)
            }
            Class::ShaderSystem => {
                context.add_child(&mut pass.rtshader_systems, child, plugin_block)
            }
            Class::ProgramRef(slot) => bind(context, pass, slot, child),
            Class::Program(stage) if context.dialect.binds_inline_programs() => {
                context.out.meter.charge(BYTES_PER_PROGRAM_REF)?;
                let name =
                    child.name().map(|name| Link { name: name.into(), span: Some(child.span()) });
                pass.set_program_ref(
                    stage.into(),
                    name.map(|name| ProgramRef { name, ..ProgramRef::default() }),
                );
                context.unexpected_child(child, object, &mut kept)
            }
            _ => context.unexpected_child(child, object, &mut kept),
        },
    });
    pass.unknown = kept.into();
}

fn bind(context: &mut Context<'_>, pass: &mut Pass, slot: ProgramSlot, object: Object<'_>) -> Flow {
    if slot >= ProgramSlot::ShadowCasterVertex && context.dialect.reports_deprecations() {
        context.fault(code::DEPRECATED, object.span(), |draft| {
            let (role, plain) =
                object.class().split_at(object.class().find("er_").map_or(0, |at| at + 3));
            let mut help = format!(
                "write `{role}material NAME` in the technique, and `{plain} {}` in that material",
                object.name().unwrap_or_default()
            );
            if slot >= ProgramSlot::ShadowReceiverVertex {
                help.push_str(
                    ", with `scene_blend add` or `modulate` as the application's shadows need",
                );
            }
            draft.with_message(format!("`{}` is deprecated", object.class())).with_help(help)
        });
    }
    context.out.meter.charge(BYTES_PER_PROGRAM_REF)?;
    context.charge_retained(BYTES_PER_NAME + object.name().map_or(0, str::len))?;
    if let Some(program) = context.translate_nested(object, |context, object| {
        program::reference(context, object, pass.program_ref_mut(slot))
    }) {
        pass.set_program_ref(slot, Some(program));
    }
    Ok(())
}

pub(super) fn texture_unit(context: &mut Context<'_>, object: Object<'_>, unit: &mut TextureUnit) {
    unit.apply_defaults(context.dialect);
    unit.name = object.name().map(|name| context.keep_name(name));
    if !context.dialect.alias_is_unit_name() {
        unit.texture_alias = unit.name.clone().into();
    }
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => unit_property(context, unit, property),
        Node::Object(child) => match child.class_id() {
            Class::TextureSource => {
                context.add_child(&mut unit.texture_sources, child, plugin_block)
            }
            Class::ShaderSystem => {
                context.add_child(&mut unit.rtshader_systems, child, plugin_block)
            }
            _ => context.unexpected_child(child, object, &mut unit.unknown),
        },
    });
    unit.finish_in(context.dialect);
}

/// Applies a property of a texture unit. Units share images and samplers, so the property can
/// affect other units too.
fn unit_property(
    context: &mut Context<'_>,
    unit: &mut TextureUnit,
    property: Property<'_>,
) -> Flow {
    let sampling = unit.sampling;
    let Some((flow, named)) = context.try_property(unit, property) else {
        let kept = unknown::property(context, unit, property, code::UNKNOWN_PROPERTY);
        unit.unknown.push(kept);
        return Ok(());
    };
    match (named, &*unit.sampler_ref) {
        (Some(Naming::Declares), _) if context.dialect.shares_texture_options() => {
            if let Some(texture) = &unit.texture {
                let set = property
                    .value(0)
                    .and_then(|name| name.assignment())
                    .and(texture.name.as_ref())
                    .and_then(|name| name.span.clone());
                let has_minus_one = property.values().skip(1).any(|value| value.text() == "-1");
                context.emit(Event::declare_texture(texture, property.span(), set, has_minus_one));
            }
        }
        (Some(Naming::Mentions(ResourceKind::Texture)), _) => share_options(context, unit),
        (Some(Naming::Requires(_)), Some(name)) => {
            unit.sampling = context
                .registry()
                .and_then(|registry| registry.sampling(name).copied())
                .unwrap_or(sampling);
        }
        (_, Some(name)) if unit.sampling != sampling => {
            if let Some(shared) = context.registry().and_then(|registry| registry.sampling(name)) {
                *shared = unit.sampling;
            }
            context.fault(code::OVERRIDDEN_SETTING, property.span(), |draft| {
                draft
                    .with_message(format!(
                        "this changes the sampler {} for every unit that uses it",
                        Quoted(name)
                    ))
                    .with_help(
                        "define another sampler, or drop the `sampler_ref` and \
                         give all the settings here",
                    )
            });
        }
        _ => {}
    }
    flow
}

pub(super) fn plugin_block(context: &mut Context<'_>, object: Object<'_>) -> Option<PluginBlock> {
    if object.class_id() == Class::TextureSource && first_value(object).is_none() {
        context.fault(code::MISSING_VALUE, object.span(), |draft| {
            draft
                .with_message("a `texture_source` needs its plug-in's name")
                .with_help("add the name, as in `texture_source ogg_video`")
        });
    }
    let mut properties = Vec::new();
    for property in object.properties().filter(|property| !property.is_bare()) {
        let mut kept = PluginProperty {
            name: property.name().into(),
            values: unknown::keep_words(property.name(), property.values(), &mut context.out.meter),
            origin: Origin::at(property.span()),
        };
        context.out.meter.check().ok()?;
        let images = kept.image_positions();
        for image in &mut kept.values[images] {
            let naming = Naming::Mentions(ResourceKind::Texture);
            *image = context.link(naming, image, property.span()).name;
        }
        properties.push(kept);
    }
    let blocks = object.objects().filter(|block| !block.is_abstract());
    let unknown =
        blocks.map(|block| unknown::untyped_object(block, &mut context.out.meter)).collect();
    let name = first_value(object).or(object.name()).filter(|name| !name.is_empty());
    Some(PluginBlock { name: name.map(|name| context.keep_name(name)), properties, unknown })
}
