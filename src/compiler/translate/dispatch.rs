//! Chooses the translator for each object.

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
            && !context
                .registry()
                .is_some_and(|registry| registry.reads_first_time(top_level.written().id()))
        {
            continue;
        }
        context.provenance.definition = Some(top_level.written());
        let object = top_level.view();
        // At the top level, an object of a nested class can only be a base, so it is skipped.
        if !context.translate_standalone(object) && object.class_id() == Class::Other {
            if context.is_misused_keyword(object) {
                context.fault(code::TOP_LEVEL_STRAY, object.span(), |draft| {
                    draft
                        .with_message(format!(
                            "OGRE ignores this, because {} is not a class",
                            Quoted(object.class())
                        ))
                        .with_help("look for an extra `}` above")
                });
            }
            let kept = unknown::untyped_object(object, &mut context.out.meter);
            if context.out.meter.check().is_ok() {
                context.out.untyped.push(kept);
            }
        }
        if context.out.meter.check().is_err() {
            context.out.meter.settle_at(context.retained_bytes);
            let left_out = "this object and the rest of its file are left out";
            context.out.sink.push(Diagnostic::out_of_memory(object.span(), limits, left_out));
            break;
        }
        context.retained_bytes = context.out.meter.charged();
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
        _ => simple_definition(context, object)?,
    })
}

/// Translates a definition that has only a name and properties.
fn simple_definition(context: &mut Context<'_>, object: Object<'_>) -> Option<Definition> {
    let (mut definition, kept) = with_any!(Definition::blank(object.class_id())?, |blank| {
        let mut definition = blank.named(context.sole_name(object)?, object.span());
        let kept = context.read_leaf(&mut definition, object);
        (Definition::from(definition), kept)
    });
    *definition.unknown_mut() = kept;
    Some(definition)
}

/// Translates an object of any class with the built-in translator for that class. This is for the
/// application's translators to call.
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
        Class::Technique => build_boxed(context, object, material::technique),
        Class::Pass => build_boxed(context, object, material::pass),
        Class::TextureUnit => build_boxed(context, object, material::texture_unit),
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
    /// Translates a child with the translator for its class, and returns the result if it is a `T`.
    ///
    /// A result of any other type is stored as if the child were a top-level object.
    pub fn child<T: Any>(&mut self, child: Object<'_>) -> Option<T> {
        let output = match self.extensions.translator(child) {
            Some(translator) => translator(child, self),
            None => built_in(self, child),
        };
        self.take_or_keep(output?)
    }

    /// Translates the object with the built-in translator for its class, even if another translator
    /// has replaced it. Returns the result if it is a `T`.
    pub fn built_in<T: Any>(&mut self, object: Object<'_>) -> Option<T> {
        let output = built_in(self, object)?;
        self.take_or_keep(output)
    }

    /// Returns whether the object's class is one of OGRE's keywords, and the application has not
    /// declared that word as a class.
    pub(super) fn is_misused_keyword(&self, object: Object<'_>) -> bool {
        use ast::Extensions;
        ast::is_keyword(object.class(), self.dialect) && !self.extensions.keeps(object.class())
    }

    /// Translates an object that is allowed anywhere, which is a definition or an object of one of
    /// the application's classes. Returns `false` for any other object.
    pub(super) fn translate_standalone(&mut self, object: Object<'_>) -> bool {
        // An object of a nested class is only a base here, even if its class has a translator.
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

fn build_boxed<T: Any + Default + Send + Sync>(
    context: &mut Context<'_>,
    object: Object<'_>,
    fill: Fill<T>,
) -> AnyOutput {
    let mut model = Box::<T>::default();
    fill(context, object, &mut model);
    model
}
