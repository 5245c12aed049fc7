//! Which translator each object goes to.

use std::any::Any;

use super::children::Fill;
use super::context::{Linker, Translated};
use super::{
    AnyOutput, Context, Extensions, compositor, material, next, particle, program, ui, unknown,
};
use crate::base::class::Class;
use crate::base::diagnostic::{Quoted, Sink, code};
use crate::base::memory::Meter;
use crate::compiler::ast;
use crate::compiler::model::{Definition, with_any};
use crate::compiler::resolve::{Object, ResolvedScript, TopLevel};
use crate::compiler::syntax::Grammar;
use crate::{Diagnostic, Dialect, Limits};

pub(crate) fn translate_script<'a, 'f: 'a>(
    script: &'a ResolvedScript<'a>,
    objects: impl Iterator<Item = TopLevel<'f>>,
    dialect: Dialect,
    limits: &'a Limits,
    extensions: &'a Extensions,
    linker: Linker<'a>,
    meter: Meter,
) -> Translated {
    let out = Translated::new(Sink::new(limits), meter);
    let mut context = Context::new(script, dialect, limits, extensions, linker, out);
    for top_level in objects {
        if top_level.written().grammar() == Grammar::OverlayLines
            && !context.registry().is_some_and(|it| it.reads_first_time(top_level.written().id()))
        {
            continue;
        }
        context.provenance.definition = Some(top_level.written());
        let object = top_level.view();
        // An object of a nested class can only serve as a base here.
        if !context.anywhere(object) && object.class_id() == Class::Other {
            if context.is_misused_keyword(object) {
                context.fault(code::TOP_LEVEL_STRAY, object.span(), |draft| {
                    draft
                        .says(format!(
                            "OGRE ignores this, because {} is not a class",
                            Quoted(object.class())
                        ))
                        .with_help("look for a `}` too many above")
                });
            }
            let kept = unknown::untyped_object(object, &mut context.out.meter);
            if context.out.meter.check().is_ok() {
                context.out.untyped.push(kept);
            }
        }
        if context.out.meter.check().is_err() {
            context.out.meter.settle_at(context.lasting_bytes);
            let left_out = "this object and the rest of its file are left out";
            context.out.sink.push(Diagnostic::out_of_memory(object.span(), limits, left_out));
            break;
        }
        context.lasting_bytes = context.out.meter.charged();
    }
    context.out
}

fn definition(context: &mut Context<'_>, object: Object<'_>) -> Option<Definition> {
    Some(match object.class_id() {
        Class::Material => Definition::Material(material::material(context, object)?),
        Class::Program(stage) => Definition::Program(program::program(context, object, stage)?),
        Class::SharedParams => program::shared_params(context, object)?.into(),
        Class::ParticleSystem => particle::system(context, object)?.into(),
        Class::Compositor => compositor::compositor(context, object)?.into(),
        Class::Font => ui::font(context, object)?.into(),
        Class::Overlay => ui::overlay(context, object)?.into(),
        Class::OverlayElement | Class::OldElement => ui::element(context, object)?.into(),
        Class::Datablock => next::datablock(context, object)?.into(),
        Class::Node => next::compositor_node(context, object)?.into(),
        Class::ShadowNode => next::shadow_node(context, object)?.into(),
        Class::Workspace => next::workspace(context, object)?.into(),
        _ => plain(context, object)?,
    })
}

/// Translates a definition that has only a name and properties.
fn plain(context: &mut Context<'_>, object: Object<'_>) -> Option<Definition> {
    let (mut definition, kept) = with_any!(Definition::blank(object.class_id())?, |blank| {
        let mut it = blank.named(context.sole_name(object)?, object.span());
        let kept = context.leaf(&mut it, object);
        (Definition::from(it), kept)
    });
    *definition.unknown_mut() = kept;
    Some(definition)
}

/// The built-in translation of any object, for a caller's translator.
pub(super) fn built_in(context: &mut Context<'_>, object: Object<'_>) -> Option<AnyOutput> {
    let in_compositor = context
        .provenance
        .definition
        .is_some_and(|definition| definition.class_id() == Class::Compositor);
    if next::is_part_of_node(context, object) {
        return next::part_of_node(context, object);
    }
    Some(match object.class_id() {
        Class::Technique if in_compositor => Box::new(compositor::technique(context, object)?),
        Class::Pass if in_compositor => Box::new(compositor::pass(context, object)?),
        Class::Target | Class::TargetOutput => Box::new(compositor::target(context, object)?),
        Class::Technique => filled(context, object, material::technique),
        Class::Pass => filled(context, object, material::pass),
        Class::TextureUnit => filled(context, object, material::texture_unit),
        Class::TextureSource | Class::ShaderSystem => {
            Box::new(material::plugin_block(context, object)?)
        }
        Class::ProgramRef(_) => Box::new(program::reference(context, object, None)?),
        Class::DefaultParams => Box::new(program::default_params(context, object)?),
        Class::Emitter => Box::new(particle::emitter(context, object)?),
        Class::Affector => Box::new(particle::affector(context, object)?),
        Class::Other => Box::new(unknown::untyped_object(object, &mut context.out.meter)),
        _ => definition(context, object)?.into_any(),
    })
}

impl Context<'_> {
    /// Translates a child with the translator for its class, and returns the result if it is a
    /// `T`. A result of another type goes where it would if the child stood at the top level.
    pub fn child<T: Any>(&mut self, child: Object<'_>) -> Option<T> {
        let output = match self.extensions.translator(child) {
            Some(translator) => translator(child, self),
            None => built_in(self, child),
        };
        self.take_or_keep(output?)
    }

    /// Translates the object with the built-in translator for its class, whatever has replaced
    /// that, and returns the result if it is a `T`.
    pub fn built_in<T: Any>(&mut self, object: Object<'_>) -> Option<T> {
        let output = built_in(self, object)?;
        self.take_or_keep(output)
    }

    /// Whether its class is a word that OGRE knows, and that the application has not made a class.
    pub(super) fn is_misused_keyword(&self, object: Object<'_>) -> bool {
        use ast::Extensions;
        ast::is_keyword(object.class(), self.dialect) && !self.extensions.keeps(object.class())
    }

    /// Translates an object that may stand anywhere: a definition, or one of the caller's classes.
    pub(super) fn anywhere(&mut self, object: Object<'_>) -> bool {
        // At the top level, an object of a nested class is only a base.
        if let Some(translator) = self.extensions.translator(object)
            && !object.class_id().is_nested()
        {
            if let Some(output) = translator(object, self) {
                next::declare_name(self, object);
                self.keep(output);
            }
        } else if object.class_id().is_definition() {
            if let Some(definition) = definition(self, object) {
                self.define(definition);
            }
        } else {
            return false;
        }
        true
    }
}

fn filled<T: Any + Default + Send + Sync>(
    context: &mut Context<'_>,
    object: Object<'_>,
    fill: Fill<T>,
) -> AnyOutput {
    let mut model = Box::<T>::default();
    fill(context, object, &mut model);
    model
}
