//! Which translator each object goes to.

use std::any::Any;

use smol_str::SmolStr;

use super::context::{Linker, Translated};
use super::statement::Flow;
use super::{AnyOutput, Context, Extensions, compositor, material, particle, program, ui, unknown};
use crate::class::Class;
use crate::diagnostic::{Quoted, Sink, code, suggest};
use crate::memory::Meter;
use crate::model::{Definition, Untyped};
use crate::resolve::{Object, ResolvedScript, TopLevel};
use crate::{Diagnostic, Dialect, Limits, ast};

pub(crate) fn translate_script<'a, 'f: 'a>(
    script: &'a ResolvedScript<'a>,
    objects: impl Iterator<Item = TopLevel<'f>>,
    dialect: Dialect,
    limits: &'a Limits,
    extensions: &'a Extensions,
    linker: Linker<'a>,
    meter: Meter,
) -> Translated {
    let out =
        Translated { sink: Sink::new(limits), custom: Vec::new(), untyped: Vec::new(), meter };
    let mut context = Context {
        dialect,
        limits,
        extensions,
        provenance: script.provenance(),
        linker,
        out,
        lasting_bytes: 0,
    };
    for top_level in objects {
        context.provenance.definition = Some(top_level.written());
        let object = top_level.view();
        // An object of a nested class can only serve as a base here.
        if !context.anywhere(object) && object.class_id() == Class::Other {
            if ast::Keyword::is_known(object.class(), dialect) {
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
        Class::Sampler => material::sampler(context, object)?.into(),
        Class::Program(stage) => program::program(context, object, stage)?.into(),
        Class::SharedParams => program::shared_params(context, object)?.into(),
        Class::ParticleSystem => particle::system(context, object)?.into(),
        Class::Compositor => compositor::compositor(context, object)?.into(),
        Class::Font => ui::font(context, object)?.into(),
        Class::Overlay => ui::overlay(context, object)?.into(),
        Class::OverlayElement | Class::OldElement => ui::element(context, object)?.into(),
        _ => return None,
    })
}

/// The built-in translation of any object, for a caller's translator.
pub(super) fn built_in(context: &mut Context<'_>, object: Object<'_>) -> Option<AnyOutput> {
    let in_compositor = context
        .provenance
        .definition
        .is_some_and(|definition| definition.class_id() == Class::Compositor);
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
    /// Translates an object that may stand anywhere: a definition, or one of the caller's classes.
    fn anywhere(&mut self, object: Object<'_>) -> bool {
        let is_base = |class: Class| class.home().is_some();
        if let Some(translator) =
            self.extensions.translator(object).filter(|_| !is_base(object.class_id()))
        {
            translator(object, self).into_iter().for_each(|output| self.keep(output));
        } else if object.class_id().is_definition() {
            definition(self, object).into_iter().for_each(|definition| self.define(definition));
        } else {
            return false;
        }
        true
    }

    /// Translates a child for which its parent has a place.
    #[inline(always)]
    pub(super) fn nested<T: Any>(
        &mut self,
        child: Object<'_>,
        built_in: impl FnOnce(&mut Self, Object<'_>) -> Option<T>,
    ) -> Option<T> {
        match self.extensions.translator(child) {
            None => built_in(self, child),
            Some(translator) => {
                translator(child, self).and_then(|output| self.take_or_keep(output))
            }
        }
    }

    /// Like [`Self::nested`], and adds the result to a list.
    #[inline(always)]
    pub(super) fn add<T: Any>(
        &mut self,
        list: &mut Vec<T>,
        child: Object<'_>,
        built_in: impl FnOnce(&mut Self, Object<'_>) -> Option<T>,
    ) -> Flow {
        if let Some(value) = self.nested(child, built_in) {
            self.make_room(list)?;
            list.push(value);
        }
        Ok(())
    }

    /// Like [`Self::add`], for a child that is large, and so is best built where it will stay.
    #[inline(always)]
    pub(super) fn add_in_place<T: Any + Default>(
        &mut self,
        list: &mut Vec<T>,
        child: Object<'_>,
        fill: Fill<T>,
    ) -> Flow {
        if self.extensions.translator(child).is_some() {
            return self.add(list, child, |_, _| None);
        }
        self.make_room(list)?;
        list.resize_with(list.len() + 1, T::default);
        list.last_mut().into_iter().for_each(|place| fill(self, child, place));
        Ok(())
    }

    /// Makes room for one more child. Most lists hold one or two, and `Vec` would start at four.
    #[inline]
    pub(super) fn make_room<T>(&mut self, list: &mut Vec<T>) -> Flow {
        // While a longer list doubles, the old one is still there.
        let slots = if list.len() < 2 { 1 } else { 3 };
        self.out.meter.charge(slots * size_of::<T>())?;
        match list.len() {
            0 => *list = Vec::with_capacity(1),
            1 => list.reserve_exact(1),
            _ => {}
        }
        Ok(())
    }

    /// Deals with a child for which its parent has no place.
    pub(super) fn other(
        &mut self,
        child: Object<'_>,
        parent: Object<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        if !self.anywhere(child) {
            // Without the plug-in, nothing says where its blocks may stand.
            let code = code::MISPLACED_OBJECT.error_if(child.class_id() != Class::ShaderSystem);
            kept.push(unknown::object(self, child, parent.class(), code));
        }
        Ok(())
    }

    /// Deals with a child of a parent whose translator in OGRE passes over all children.
    pub(super) fn ignored(
        &mut self,
        child: Object<'_>,
        parent: Object<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        if self.extensions.translator(child).is_none() || !self.anywhere(child) {
            kept.push(unknown::object(
                self,
                child,
                parent.class(),
                code::MISPLACED_OBJECT.error_if(false),
            ));
        }
        Ok(())
    }

    /// A definition's name, which it must have.
    #[inline]
    pub(super) fn required_name<'o>(&mut self, object: Object<'o>) -> Option<&'o str> {
        let name = object.name();
        if name.is_none() {
            self.fault(code::MISSING_NAME, object.span(), |draft| {
                draft
                    .says(format!("this `{}` has no name", object.class()))
                    .with_help(format!("write `{} Name`", object.class()))
            });
        }
        name
    }

    /// The name of an object whose header takes nothing else.
    #[inline]
    pub(super) fn sole_name(&mut self, object: Object<'_>) -> Option<SmolStr> {
        self.check_header(object);
        self.required_name(object).map(SmolStr::new)
    }

    #[inline]
    pub(super) fn check_header(&mut self, object: Object<'_>) {
        if let Some(surplus) = object.written.values().next() {
            self.fault(code::IGNORED_VALUE, surplus.span(), |draft| {
                let name = object.name().unwrap_or_default();
                let words: Vec<_> = std::iter::once(name)
                    .chain(object.values().map(|value| value.text()))
                    .collect();
                draft
                    .says(format!(
                        "the name is {} alone; OGRE ignores the words after it",
                        Quoted(name)
                    ))
                    .with_help(format!(
                        "quote the whole name, as in `\"{}\"`, or put ` : ` before a base",
                        words.join(" ")
                    ))
            });
        }
    }

    /// Fails for an object of a newer type in a dialect that lacks those.
    pub(super) fn check_is_available(
        &mut self,
        object: Object<'_>,
        is_newer_type: bool,
    ) -> Option<()> {
        let dialect = self.dialect;
        if !is_newer_type || dialect.has_newer_effects() {
            return Some(());
        }
        self.fault(code::INVALID_VALUE, object.span(), |draft| {
            draft
                .says(format!("OGRE {dialect} has no `{}` of this type", object.class()))
                .with_help("it came with a later version; check `--dialect`")
        });
        None
    }

    /// The type that the first word in the header names, as in `emitter Box`.
    pub(super) fn header_type<T>(
        &mut self,
        object: Object<'_>,
        word: Option<&str>,
        words: &[&str],
        parse: fn(&str) -> Option<T>,
    ) -> Option<T> {
        let found = word.and_then(parse);
        if found.is_none() {
            self.fault(
                if word.is_some() { code::INVALID_VALUE } else { code::MISSING_VALUE },
                object.span(),
                |draft| {
                    let message = match word {
                        Some(word) => {
                            format!("there is no `{}` of the type {}", object.class(), Quoted(word))
                        }
                        None => format!("this `{}` needs a type in its header", object.class()),
                    };
                    let suggestion =
                        word.and_then(|word| suggest::did_you_mean(word, words.iter().copied()));
                    draft.says(message).with_help(
                        suggestion
                            .unwrap_or_else(|| format!("the types are `{}`", words.join("`, `"))),
                    )
                },
            );
        }
        found
    }
}

/// Applies an object to a model that has its defaults.
type Fill<T> = fn(&mut Context<'_>, Object<'_>, &mut T);

fn filled<T: Any + Default + Send + Sync>(
    context: &mut Context<'_>,
    object: Object<'_>,
    fill: Fill<T>,
) -> AnyOutput {
    let mut model = Box::<T>::default();
    fill(context, object, &mut model);
    model
}

pub(super) fn first_value(object: Object<'_>) -> Option<&str> {
    object.values().next().map(|value| value.text())
}
