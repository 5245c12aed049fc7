//! Datablocks.
//!
//! Ogre-Next reads the blending and depth lines in order. It passes all the other lines to the
//! datablock as text, and the datablock then looks up each parameter by name.

use super::lines;
use crate::base::class::Class;
use crate::base::diagnostic::{Edit, Fix, Quoted, code, suggest};
use crate::base::sorting::IndirectSort;
use crate::compiler::ast::{self, Extensions};
use crate::compiler::dictionary::AnyProperties;
use crate::compiler::dictionary::Row;
use crate::compiler::dictionary::args::Stop;
use crate::compiler::model::Origin;
use crate::compiler::model::next::Datablock;
use crate::compiler::resolve::{Node, Object, Property};
use crate::compiler::syntax::quoted;
use crate::compiler::translate::header::first_value;
use crate::compiler::translate::statement::flow_after;
use crate::compiler::translate::{Context, Event, unknown};

type Line<'a> = (Row, Property<'a>);

pub(crate) fn datablock(context: &mut Context<'_>, object: Object<'_>) -> Option<Datablock> {
    let name = context.required_name(object)?.into();
    let Some(start) = first_value(object).and_then(Datablock::from_type_name) else {
        keep_other_type(context, object);
        return None;
    };
    let mut datablock = Datablock { name, origin: Origin::at(object.span()), ..start };
    lines::reject_bare_words(context, object);
    let (mut parameters, mut kept) = (Vec::new(), Vec::new());
    let flow = context.for_each_child(object, |context, node| {
        match node {
            Node::Property(line) if line.is_bare() => {}
            Node::Property(line) => match datablock.find_row(line.name(), None) {
                Some(row) if row.loose => add_parameter(context, &mut parameters, (row, line)),
                Some(row) => return flow_after(context.read_row(row, &mut datablock, line).0),
                None => kept.push(lines::unknown(
                    context,
                    &datablock,
                    line,
                    code::UNKNOWN_PROPERTY.as_warning(),
                )),
            },
            Node::Object(child) => {
                kept.push(unknown::object(context, child, object.class(), code::MISPLACED_OBJECT));
            }
        }
        Ok(())
    });
    flow.ok()?;
    apply(context, &mut datablock, parameters)?;
    if let Some(pbs) = datablock.pbs.as_ref().filter(|pbs| pbs.has_transparency.0) {
        replace_blending(context, object, pbs.transparency_mode, &mut datablock);
    }
    datablock.blendblock.separate_blend = datablock.blendblock.has_separate_alpha();
    Some(Datablock { unknown: kept, ..datablock })
}

/// Registers the name of a datablock that the application builds, so that meshes can refer to it.
pub(in crate::compiler::translate) fn declare_name(context: &mut Context<'_>, object: Object<'_>) {
    if let (Class::Datablock, Some(name)) = (object.class_id(), object.name()) {
        let name = context.keep_name(name);
        context.emit(Event::NameDatablock(name));
    }
}

fn keep_other_type(context: &mut Context<'_>, object: Object<'_>) {
    let Some(word) = first_value(object) else {
        context.header_type(object, None, Datablock::TYPES, Datablock::from_type_name);
        return;
    };
    if !context.extensions.keeps(word) {
        context.fault(code::INVALID_VALUE, object.span(), |draft| {
            let otherwise = "the types are `pbs` and `unlit`; if the application registers this \
                             one, name it with the option `classes`";
            let meant = suggest::did_you_mean(word, Datablock::TYPES.iter().copied());
            let message = format!("there is no `hlms` of the type {}", Quoted(word));
            draft.with_message(message).with_advice(meant.unwrap_or(otherwise.into()))
        });
    }
    declare_name(context, object);
    let kept = unknown::untyped_object(object, &mut context.out.meter);
    context.out.untyped.push(kept);
}

fn add_parameter<'a>(context: &mut Context<'_>, parameters: &mut Vec<Line<'a>>, new: Line<'a>) {
    let (row, line) = new;
    let Some(&(_, first)) = parameters.iter().find(|(known, _)| known.name() == row.name()) else {
        return parameters.push(new);
    };
    if first.values().map(|value| value.text()).eq(line.values().map(|value| value.text())) {
        return;
    }
    let block_of = |line: Property<'_>| line.written.enclosing().next().map(ast::Object::id);
    context.fault(code::OVERRIDDEN_SETTING, line.span(), |draft| {
        let fault = draft
            .with_message(format!(
                "this has no effect: in a datablock, only the first `{}` is used",
                row.name()
            ))
            .with_related(first.span(), "this one is used");
        if block_of(first) == block_of(line) {
            let removal = Fix::safe([Edit::remove_statement(&line.span())]);
            return fault.with_help("remove one of the two").with_fix(removal);
        }
        let help = "a datablock cannot override its base's value; use a variable in the base, and \
            `set` it here";
        fault.with_help(help).with_fix(through_variable(first.written, line.written))
    });
}

/// Returns a fix that makes the base take its value from a variable, which the child then sets.
fn through_variable(base: ast::Property<'_>, child: ast::Property<'_>) -> Option<Fix> {
    let set = |variable: &str, line: ast::Property<'_>| {
        let words = line.values().map(|value| (!value.is_variable()).then(|| value.text()));
        Some(format!("set {variable} {}", quoted(&words.collect::<Option<Vec<_>>>()?.join(" "))))
    };
    let values = Vec::from_iter(base.values());
    if let [variable] = values[..]
        && variable.is_variable()
    {
        return Some(Fix::guess([Edit::replace(child.span(), set(variable.text(), child)?)]));
    }
    let variable = format!("${}", base.name().text());
    Some(Fix::guess([
        Edit::line_before(&base.span(), &set(&variable, base)?),
        Edit::replace(values.first()?.span().through(&base.span()), &*variable),
        Edit::replace(child.span(), set(&variable, child)?),
    ]))
}

/// Applies the parameters. Returns `None` if one of them makes Ogre-Next drop the datablock.
fn apply(
    context: &mut Context<'_>,
    datablock: &mut Datablock,
    mut lines: Vec<Line<'_>>,
) -> Option<()> {
    // Shorthands are applied first, so that the rows they stand for can override them.
    lines.indirect_sort_by_key(|(row, _)| (!row.is_shorthand(), row.index));
    let steps = lines.into_iter().map(|(row, line)| context.read_row(row, datablock, line).0);
    let faults = steps.filter(|step| *step == Err(Stop::Object)).count();
    (faults == 0).then_some(())
}

fn replace_blending(
    context: &mut Context<'_>,
    object: Object<'_>,
    mode: crate::compiler::model::next::TransparencyMode,
    datablock: &mut Datablock,
) {
    let before = datablock.blendblock.clone();
    datablock.blend_for(mode);
    let is_replaced = |line: &Property<'_>| {
        line.name().contains("scene_blend")
            || matches!(line.name(), "channel_mask" | "alpha_to_coverage")
    };
    for line in object.properties().filter(is_replaced).filter(|_| before != datablock.blendblock) {
        context.fault(code::OVERRIDDEN_SETTING, line.span(), |draft| {
            draft
                .with_message(
                    "this has no effect: a transparency setting replaces all the blending settings",
                )
                .with_help("remove this line, or remove `transparency` and its related settings")
                .with_unsafe_fix(Edit::remove_statement(&line.span()))
        });
    }
}
