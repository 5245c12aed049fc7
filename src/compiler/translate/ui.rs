//! Fonts, overlays and overlay elements, in both the current and the old syntax.

use smol_str::SmolStr;

use super::header::first_value;
use super::{Context, fixes};
use crate::Limits;
use crate::base::class::Class;
use crate::base::diagnostic::{Fix, Quoted, code};
use crate::base::sorting::IndirectSort;
use crate::compiler::dictionary::Link;
use crate::compiler::model::*;
use crate::compiler::resolve::{Node, Object, Value};

/// The memory charged for an element. It covers the element's slot in a list that doubles as it
/// grows, and its entry in the registry.
const BYTES_PER_ELEMENT: usize = 4 * size_of::<OverlayElement>();

fn name_of(context: &mut Context<'_>, object: Object<'_>) -> Option<SmolStr> {
    if object.written.is_classless() {
        Some(object.class().into())
    } else {
        context.sole_name(object)
    }
}

pub(super) fn font(context: &mut Context<'_>, object: Object<'_>) -> Option<Font> {
    let mut font =
        Font::default_in(context.dialect).named(name_of(context, object)?, object.span());
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.ui_property(&mut font, property, &mut kept),
        Node::Object(child) => context.ignored_child(child, object, &mut kept),
    });
    Some(Font { unknown: kept, ..font })
}

pub(super) fn overlay(context: &mut Context<'_>, object: Object<'_>) -> Option<Overlay> {
    let mut overlay = Overlay::default().named(name_of(context, object)?, object.span());
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.ui_property(&mut overlay, property, &mut kept),
        Node::Object(child) if child.class_id().is_overlay_element() => {
            match context.translate_nested(child, element) {
                Some(panel) if panel.panel.is_some() => overlay.elements.push(panel),
                Some(_) => context.fault(code::MISPLACED_OBJECT, child.span(), |draft| {
                    draft
                        .with_message("an overlay can hold only panels")
                        .with_help("put the text inside an `overlay_element NAME Panel`")
                }),
                None => {}
            }
            Ok(())
        }
        Node::Object(child) => context.unexpected_child(child, object, &mut kept),
    });
    Some(Overlay { unknown: kept, ..overlay })
}

/// Returns the name and the type of an element that the line-based grammar parsed.
fn line_header<'o>(context: &mut Context<'_>, object: Object<'o>) -> Option<(&'o str, &'o str)> {
    let is_template = object.class() == "template";
    let is_in_overlay =
        context.provenance.definition.is_some_and(|outer| outer.class_id() == Class::Overlay);
    if is_template && is_in_overlay {
        context.fault(code::MISPLACED_OBJECT, object.span(), |draft| {
            draft
                .with_message("OGRE 1.10 cannot read a template inside an overlay")
                .with_help("move it to the top level, or remove the word `template`")
        });
        return None;
    }
    let words = object.name().into_iter().chain(object.values().map(Value::text));
    let mut words = words.skip(usize::from(is_template));
    let first = words.next()?;
    if let Some(element_type) = words.next() {
        return Some((first, element_type));
    }
    let mut parts = first.split(['(', ')', ' ', '\t']).filter(|part| !part.is_empty());
    let element_type = parts.next()?;
    Some((parts.next()?, element_type))
}

/// Returns an element's name and type. The header is either `overlay_element Name Type` or
/// `[template] container Type(Name)`.
fn element_header<'o>(context: &mut Context<'_>, object: Object<'o>) -> Option<(&'o str, &'o str)> {
    if object.written.grammar().reads_lines() {
        return line_header(context, object);
    }
    let is_template = object.class() == "template" && first_value(object).is_some();
    let name = if is_template { first_value(object) } else { object.name() }.unwrap_or_default();
    if object.values().count() > usize::from(is_template) {
        return Some((name, first_value(object)?));
    }
    let mut parts = name.split(['(', ')']).filter(|part| !part.is_empty());
    let (Some(element_type), Some(name), None) = (parts.next(), parts.next(), parts.next()) else {
        context.fault(code::MISSING_VALUE, object.span(), |draft| {
            draft.with_message("an element needs a name and a type").with_help(format!(
                "write `overlay_element {} Panel`, or another type",
                object.name().unwrap_or("NAME")
            ))
        });
        return None;
    };
    if context.dialect.reports_deprecations() {
        context.fault(code::DEPRECATED, object.span(), |draft| {
            let base =
                object.template().map(|base| format!(" : {}", base.text())).unwrap_or_default();
            draft
                .with_message("the spelling `Type(Name)` is deprecated")
                .with_help(format!("write `overlay_element {name} {element_type}{base}`"))
                .with_fix(Fix::safe([fixes::element_header(object.written, name, element_type)]))
        });
    }
    Some((name, element_type))
}

pub(super) fn element(context: &mut Context<'_>, object: Object<'_>) -> Option<OverlayElement> {
    let (name, element_type) = element_header(context, object)?;
    let element_type = context.header_type(
        object,
        Some(element_type),
        ElementType::WORDS,
        ElementType::from_word,
    )?;
    context.out.meter.charge(BYTES_PER_ELEMENT + name.len()).ok()?;
    let mut built = OverlayElement {
        origin: Origin::at(object.span()),
        ..OverlayElement::new(name, element_type)
    };
    if let Some(template) = object.template() {
        apply_template(
            context,
            &mut built,
            Link { name: template.lexeme().into(), span: Some(template.span()) },
        );
    }
    let mut kept = Vec::new();
    let _ = context.for_each_child(object, |context, node| match node {
        Node::Property(property) => context.ui_property(&mut built, property, &mut kept),
        // OGRE treats every child as an element, whatever its class.
        Node::Object(child) => {
            match context.translate_nested(child, element) {
                Some(child) if built.panel.is_some() => built.elements.push(child),
                Some(_) => report_child_of_text(context, child),
                None => {}
            }
            Ok(())
        }
    });
    built.elements.indirect_sort_by(|a, b| a.name.cmp(&b.name));
    Some(OverlayElement { unknown: kept, ..built })
}

fn report_child_of_text(context: &mut Context<'_>, child: Object<'_>) {
    // OGRE's line-based parser reads the child's lines as the text area's own, and can crash on the
    // child's `{`.
    let code = code::MISPLACED_OBJECT.error_if(child.written.grammar().reads_lines());
    context.fault(code, child.span(), |draft| {
        draft
            .with_message("a `TextArea` has no children, so this is never shown")
            .with_help("move it to the panel around the text")
    });
}

fn apply_template(context: &mut Context<'_>, element: &mut OverlayElement, name: Link) {
    let limits = *context.limits;
    let (Some(registry), Some(span)) = (context.registry(), name.span.clone()) else { return };
    let Some(template) = registry.template(&name) else {
        if registry.element(&name).is_none() {
            return registry.require(ResourceKind::OverlayElement, &name);
        }
        return context.fault(code::UNDEFINED_REFERENCE, span, |draft| {
            draft
                .with_message(format!(
                    "{} is part of an overlay, so it cannot be used as a template",
                    Quoted(&name)
                ))
                .with_help("move what the two share to a `template` at the top level")
        });
    };
    let room = limits.growth.saturating_sub(registry.template_growth);
    let Some(cost) = cost_of_copy(template, &element.name, room, &limits) else {
        // Using up the budget means that the next large template is refused without being measured.
        registry.template_growth = limits.growth;
        return context.fault(code::LIMIT_EXCEEDED, span, |draft| {
            draft
                .with_message(format!(
                    "copying the template {} makes too many elements",
                    Quoted(&name)
                ))
                .with_help(
                    "look for a chain of templates that each contain the next one more than once",
                )
        });
    };
    let lacking = template.descendants().find_map(|part| match (&part.border, &part.text_area) {
        (Some(border), _)
            if border.border_material.is_none()
                && (element.border.is_some() || part.name != template.name) =>
        {
            Some("border_material")
        }
        (_, Some(text)) if text.font_name.is_none() => Some("font_name"),
        _ => None,
    });
    element.copy_template(template);
    registry.template_growth += cost;
    registry.note_lookup(registry.index_of_template(&name));
    if let Some(keyword) = lacking {
        let has_abstract = context.dialect.compiles_fonts_and_overlays();
        let other_way = if has_abstract { ", or make it `abstract`" } else { "" };
        context.fault(code::MISSING_VALUE, span, |draft| {
            draft
                .with_message(format!(
                    "OGRE fails when it copies {}, which has no `{keyword}`",
                    Quoted(&name)
                ))
                .with_help(format!("give the template a `{keyword}`{other_way}"))
        });
    }
}

/// Returns how much copying the template's children counts towards the growth limit. Returns `None`
/// if that is more than `room`, or if the template is nested too deeply.
fn cost_of_copy(
    template: &OverlayElement,
    name: &str,
    room: usize,
    limits: &Limits,
) -> Option<usize> {
    if template.elements.is_empty() {
        return Some(0);
    }
    let height = if room > 0 { height(template) } else { return None };
    // An element counts as about ten statements. Each copy's name also contains the names of its
    // ancestors.
    let cost_of = |part: &OverlayElement| 10 + (part.name.len() + height * name.len()) / 16;
    let cost = template.descendants().map(cost_of).sum();
    (height <= limits.nesting_depth && cost <= room).then_some(cost)
}

fn height(element: &OverlayElement) -> usize {
    1 + element.elements.iter().map(height).max().unwrap_or(0)
}
