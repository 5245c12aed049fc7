//! Reports properties and objects that are unknown where they are written, and keeps them as
//! untyped data.

use smol_str::SmolStr;

use super::context::BYTES_PER_WORD;
use super::{Context, fixes};
use crate::Dialect;
use crate::base::class::Class;
use crate::base::diagnostic::code::Code;
use crate::base::diagnostic::{Diagnostic, Edit, Quoted, suggest};
use crate::base::memory::{Meter, OutOfMemory};
use crate::compiler::ast;
use crate::compiler::dictionary::{AnyProperties, Constructor, blank, rows};
use crate::compiler::model::*;
use crate::compiler::resolve::{Node, Object, Property, Value};

/// A block that a misplaced property could belong in. The fields are the block's description in
/// help, the constructor of its type, and a test for its class.
type Home = (&'static str, Constructor, fn(Class) -> bool);

/// The blocks that properties can belong in. Each inner list is a family of blocks whose properties
/// are often mixed up.
const HOMES: &[&[Home]] = &[
    &[
        ("a `pass`", blank::<Pass>, |class| class == Class::Pass),
        ("a `texture_unit`", blank::<TextureUnit>, |class| class == Class::TextureUnit),
        ("a `technique`", blank::<Technique>, |class| class == Class::Technique),
        ("the `material` itself", blank::<Material>, |class| class == Class::Material),
        ("`default_params`, or a program reference", blank::<ProgramParameters>, |class| {
            matches!(class, Class::DefaultParams | Class::ProgramRef(_))
        }),
        ("a program's definition", blank::<Program>, |class| matches!(class, Class::Program(_))),
    ],
    &[
        ("the `particle_system` itself", blank::<ParticleSystem>, |class| {
            class == Class::ParticleSystem
        }),
        ("an `emitter`", blank::<Emitter>, |class| class == Class::Emitter),
        ("an `affector`", blank::<Affector>, |class| class == Class::Affector),
    ],
    &[
        ("a `technique`", blank::<CompositorTechnique>, |class| class == Class::Technique),
        ("a `target`", blank::<Target>, |class| class == Class::Target),
        ("a `pass`", blank::<CompositorPass>, |class| class == Class::Pass),
    ],
    &[
        ("an `overlay_element`", blank::<OverlayElement>, Class::is_overlay_element),
        ("the `overlay` itself", blank::<Overlay>, |class| class == Class::Overlay),
    ],
    &[
        ("a `pass`", blank::<next::NodePass>, |class| class == Class::Pass),
        ("a pass's `load`", blank::<next::LoadActions>, |class| class == Class::Load),
        ("a `both`, `front` or `back`", blank::<next::StencilFace>, |class| {
            class == Class::BothFaces
        }),
        ("the `compositor_node` itself", blank::<next::CompositorNode>, |class| {
            class == Class::Node
        }),
        ("a `compositor_node_shadow`", blank::<next::ShadowNode>, |class| {
            class == Class::ShadowNode
        }),
        ("an `rtv`", blank::<next::TargetView>, |class| class == Class::View),
        ("a `workspace`", blank::<next::Workspace>, |class| class == Class::Workspace),
    ],
];

fn home_of(keyword: &str, definition: Option<Class>) -> Option<&'static Home> {
    let family = match definition? {
        Class::Material | Class::Sampler | Class::Program(_) | Class::SharedParams => 0,
        Class::ParticleSystem => 1,
        Class::Compositor => 2,
        Class::Overlay | Class::OverlayElement | Class::OldElement => 3,
        Class::Node | Class::ShadowNode | Class::Workspace => 4,
        _ => return None,
    };
    HOMES[family].iter().find(|(_, blank, _)| blank().row(keyword).is_some())
}

#[cold]
pub(super) fn property(
    context: &mut Context<'_>,
    target: &dyn AnyProperties,
    property: Property<'_>,
    code: Code,
) -> Untyped {
    let (keyword, dialect) = (property.name(), context.dialect);
    let definition = context.provenance.definition.map(ast::Object::class_id);
    context.fault(code, property.written.name().span(), |draft| {
        let message = format!("`{}` has no property {}", target.class_word(), Quoted(keyword));
        advise(draft.with_message(message), target, property.written, dialect, definition)
    });
    untyped_property(property, &mut context.out.meter)
}

fn advise(
    fault: Diagnostic,
    target: &dyn AnyProperties,
    line: ast::Property<'_>,
    dialect: Dialect,
    definition: Option<Class>,
) -> Diagnostic {
    let keyword = line.name().text();
    if let Some(row) = target.row(keyword) {
        return match Dialect::ALL.into_iter().find(|&other| row.exists_in(other)) {
            Some(other) if !row.exists_in(dialect) => fault
                .with_help(format!(
                    "{} has it, but {} does not: remove the line, or use the option `dialect \
                     {other}`",
                    other.engine(),
                    dialect.engine().trim_start_matches("OGRE "),
                ))
                .with_unsafe_fix(Edit::remove_statement(&line.span())),
            _ => fault.with_help(format!("only another type of `{}` has it", target.class_word())),
        };
    }
    if let Some(&(home, blank, is_home)) = home_of(keyword, definition) {
        let statement = fixes::statement(keyword, line);
        let overwrites =
            |lines: &[ast::Property<'_>]| fixes::overwrites(blank, lines, &statement, dialect);
        let help = format!("it belongs in {home}");
        return fault.with_help(help).with_fix(fixes::move_line(line, is_home, overwrites));
    }
    if Class::meant_by(keyword, dialect) != Class::Other {
        let block = Edit::after(&line.span(), " { }");
        return fault.with_help("an object needs a block: add `{ }`").with_unsafe_fix(block);
    }
    if keyword.starts_with(['#', ';', '/', '\'', '-', '*']) {
        let mark = keyword.len() - keyword.trim_start_matches(['#', ';', '/', '\'', '-']).len();
        let comment = Edit::replace(line.span().part(0, mark), "//");
        return fault.with_help("a comment starts with `//`").with_unsafe_fix(comment);
    }
    let known = rows(target).filter(|row| row.exists_in(dialect)).map(|row| row.name());
    let otherwise = "OGRE skips the line; remove it, or see the property reference";
    let advice = suggest::did_you_mean(keyword, known).unwrap_or(otherwise.into());
    let is_free = advice.meant().is_some_and(|meant| {
        let (siblings, statement) = (fixes::siblings(line), fixes::statement(meant, line));
        !fixes::overwrites(target.constructor(), &siblings, &statement, dialect)
    });
    fault.with_advice(advice.keep_fix_if(is_free))
}

/// Reports an object that its parent cannot contain, and returns it as untyped data. An unknown
/// class is not reported here, because it has been reported already.
#[cold]
pub(super) fn object(
    context: &mut Context<'_>,
    object: Object<'_>,
    parent: &str,
    code: Code,
) -> Untyped {
    let (class, dialect) = (object.class_id(), context.dialect);
    if class != Class::Other || context.is_misused_keyword(object) {
        context.fault(code, object.span(), |draft| {
            let help = match class {
                _ if class.is_nested() => format!(
                    "it belongs in {}; look for a missing or extra brace",
                    class.home(dialect)
                )
                .into(),
                Class::Other => object.written.split_class().unwrap_or_else(|| {
                    "a `{` after a property makes it an object: remove the braces".into()
                }),
                _ => "move it to the top level".into(),
            };
            draft
                .with_message(format!(
                    "`{parent}` cannot hold the object {}",
                    Quoted(object.class())
                ))
                .with_advice(help)
        });
    }
    untyped_object(object, &mut context.out.meter)
}

/// Copies the values, and charges them to the memory budget. If they do not fit, returns an empty
/// list, and the meter records the failure.
pub(super) fn keep_words<'a, List: Default + FromIterator<SmolStr>>(
    first: &str,
    values: impl Iterator<Item = Value<'a>> + Clone,
    meter: &mut Meter,
) -> List {
    let words: usize = values.clone().map(|value| BYTES_PER_WORD + value.text().len()).sum();
    match meter.charge(3 * size_of::<Untyped>() + first.len() + words) {
        Ok(()) => values.map(|value| value.text().into()).collect(),
        Err(OutOfMemory) => List::default(),
    }
}

pub(super) fn untyped_property(property: Property<'_>, meter: &mut Meter) -> Untyped {
    Untyped {
        keyword: property.name().into(),
        values: keep_words(property.name(), property.values(), meter),
        origin: Origin::at(property.span()),
        ..Untyped::default()
    }
}

pub(super) fn untyped_object(object: Object<'_>, meter: &mut Meter) -> Untyped {
    let values = keep_words(object.span().text(), object.values(), meter);
    let mut children = Vec::new();
    for child in object.children() {
        match child {
            _ if meter.check().is_err() => break,
            Node::Object(object) if object.is_abstract() => {}
            Node::Object(object) => children.push(untyped_object(object, meter)),
            Node::Property(property) => children.push(untyped_property(property, meter)),
        }
    }
    Untyped {
        keyword: object.class().into(),
        name: object.name().map(Into::into),
        origin: Origin::at(object.span()),
        values,
        has_block: true,
        children,
    }
}
