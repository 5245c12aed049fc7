//! Programs, references to them, and shared parameters.

use super::statement::Flow;
use super::{Context, fixes, unknown};
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::dictionary::Naming;
use crate::compiler::model::program::Languages;
use crate::compiler::model::*;
use crate::compiler::resolve::{Node, Object, Property};

pub(super) fn program(
    context: &mut Context<'_>,
    object: Object<'_>,
    program_type: ProgramType,
) -> Option<Box<Program>> {
    let name = context.required_name(object)?.into();
    let mut program = Box::<Program>::default();
    (program.name, program.origin) = (name, Origin::at(object.span()));
    program.program_type = program_type;
    program.apply_defaults(context.dialect);
    program.languages = Languages(unknown::keep_words("", object.values(), &mut context.out.meter));
    let Some(language) = program.languages().next() else {
        context.fault(code::MISSING_VALUE, object.span(), |draft| {
            draft.with_message("a program needs its language in its header").with_help(
                "add `glsl`, `hlsl`, `cg` or `unified` after the name; it is not inherited",
            )
        });
        return None;
    };
    let is_high_level = !matches!(language, "asm" | "unified");
    if program_type == ProgramType::Compute
        && is_high_level
        && !context.dialect.has_compute_programs()
    {
        context.fault(code::INVALID_VALUE, object.span(), |draft| {
            let message = "Ogre-Next cannot create a `compute_program` in this language";
            draft.with_message(message).with_help(
                "declare a compute job in a `.material.json` instead; Ogre-Next stops loading the \
                 group here",
            )
        });
    }
    if language == "asm" && context.dialect.reports_deprecations() {
        context.fault(code::DEPRECATED, object.span(), |draft| {
            let syntax = object.properties().filter(|property| property.name() == "syntax").last();
            let header = format!(
                "{} {} {}",
                object.class(),
                program.name,
                syntax.and_then(|line| line.value(0)).map_or("SYNTAX", |value| value.text())
            );
            draft
                .with_message("the language `asm` is deprecated")
                .with_help(format!("write `{header}`, and remove the `syntax` line"))
                .with_fix(syntax.and_then(|line| fixes::assembler_language(object, line)))
        });
    }
    let (mut kept, mut defaults) = (Vec::new(), None);
    let flow = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => lenient_property(context, &mut *program, property, &mut kept),
        Node::Object(child) if child.class_id() == Class::DefaultParams => {
            if let Some(earlier) = defaults.replace(child) {
                context.fault(code::OVERRIDDEN_SETTING, child.span(), |draft| {
                    draft
                        .with_message("this block replaces an earlier `default_params`")
                        .with_related(earlier.span(), "this one is ignored")
                        .with_help("merge the two")
                });
            }
            Ok(())
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    flow.ok()?;
    if program.next().is_some() && program.program_type != ProgramType::Vertex {
        reject_clip_distances(context, object);
    }
    if program.source.is_none() && !program.is_unified() {
        let is_strict = context.dialect.checks_arguments_strictly();
        context.fault(code::MISSING_VALUE.error_if(is_strict), object.span(), |draft| {
            draft.with_message("this program has no `source`").with_help("add `source FILE`")
        });
        if is_strict {
            // OGRE has already created the program, but gives it none of its settings. The syntax
            // is the same as the language, except in an assembler program.
            let language = program.languages().next().filter(|&language| language != "asm");
            let syntax =
                program.syntax.as_ref().map(|given| language.unwrap_or(given).into()).into();
            return Some(Box::new(Program {
                name: program.name,
                origin: program.origin,
                languages: program.languages,
                syntax,
                program_type,
                ..Program::default()
            }));
        }
    }
    program.default_params =
        defaults.and_then(|block| context.translate_nested(block, default_params));
    program.unknown = kept.into();
    Some(program)
}

fn reject_clip_distances(context: &mut Context<'_>, object: Object<'_>) {
    if let Some(line) = object.properties().find(|property| property.name() == "num_clip_distances")
    {
        context.fault(code::INVALID_VALUE, object.span(), |draft| {
            draft
                .with_message("only a vertex program can have `num_clip_distances`")
                .with_related(line.span(), "it is set here")
                .with_help("remove that line; Ogre-Next stops loading the group here")
        });
    }
}

/// Applies a property of a class in which OGRE 1.10 ignores unknown properties. An unknown property
/// is therefore an error only in the strict dialects.
fn lenient_property(
    context: &mut Context<'_>,
    target: &mut dyn AnyProperties,
    property: Property<'_>,
    kept: &mut Vec<Untyped>,
) -> Flow {
    context.try_property(target, property).map_or_else(
        || {
            let code = code::UNKNOWN_PROPERTY.error_if(context.dialect.checks_arguments_strictly());
            kept.push(unknown::property(context, target, property, code));
            Ok(())
        },
        |(flow, _)| flow,
    )
}

pub(super) fn default_params(
    context: &mut Context<'_>,
    object: Object<'_>,
) -> Option<ProgramParameters> {
    Some(parameters(context, object, None))
}

/// Translates a block of parameters, on top of the `earlier` parameters if there are any.
fn parameters(
    context: &mut Context<'_>,
    object: Object<'_>,
    earlier: Option<ProgramParameters>,
) -> ProgramParameters {
    let (mut parameters, lines_read) = match earlier {
        Some(earlier) => (earlier, 0),
        None => context.inherited_parameters(object).unwrap_or_default(),
    };
    let mut kept = std::mem::take(&mut parameters.unknown).into_inner();
    let mut rest = object.children();
    rest.by_ref().take(lines_read).for_each(drop);
    parameters.params.reserve_exact(rest.clone().count().min(crate::base::limits::MAX_LIST_LENGTH));
    let _ = context.for_each_node(rest, |context, node| match node {
        Node::Property(property) => context.property(&mut parameters, property, &mut kept),
        Node::Object(child) => context.ignored_child(child, object, &mut kept),
    });
    parameters.unknown = kept.into();
    parameters
}

/// Translates a program reference. If the same program is already `bound` to the slot, the new
/// block adds to its parameters.
pub(super) fn reference(
    context: &mut Context<'_>,
    object: Object<'_>,
    bound: Option<&mut ProgramRef>,
) -> Option<ProgramRef> {
    let name = context.required_name(object)?;
    let name = context.link(Naming::Requires(ResourceKind::Program), name, object.span());
    let earlier =
        bound.filter(|bound| bound.name == name).map(|bound| std::mem::take(&mut bound.parameters));
    Some(ProgramRef { name, parameters: parameters(context, object, earlier) })
}

pub(super) fn shared_params(context: &mut Context<'_>, object: Object<'_>) -> Option<SharedParams> {
    let mut shared = SharedParams::default().named(context.sole_name(object)?, object.span());
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => lenient_property(context, &mut shared, property, &mut kept),
        Node::Object(child) => context.ignored_child(child, object, &mut kept),
    });
    Some(SharedParams { unknown: kept, ..shared })
}
