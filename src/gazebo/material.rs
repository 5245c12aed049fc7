//! Replaces a use with the children of an SDF `<material>` that produce its look.

use std::ops::Range;

use super::classic::Overrides;
use super::edits::{New, XmlEdits};
use super::look::Look;
use super::uses::{Kind, Use, is_set};
use super::xml::Element;
use crate::emit::export::number::{fraction, linear, short};
use crate::inspect::surface::{BLACK, Rgb};

pub(super) struct Replacement<'a> {
    pub(super) usage: Use<'a>,
    pub(super) overrides: &'a Overrides,
    pub(super) look: &'a Look,
    /// An element for each of the look's images.
    pub(super) maps: Vec<New>,
}

impl Replacement<'_> {
    pub(super) fn write(self, edits: &mut XmlEdits) {
        let usage = self.usage;
        let mut children = self.colours(edits);
        if self.look.is_double_sided && usage.own("double_sided").is_none() {
            children.push(New::text("double_sided", true));
        }
        let transparency = self.transparency(edits);
        children.extend(self.pbr());
        usage
            .own("shader")
            .filter(lacks_its_map)
            .into_iter()
            .for_each(|shader| edits.replace(shader, &[]));

        let Some(material) = usage.material else {
            let new =
                Vec::from_iter([New::Parent("material", children)].into_iter().chain(transparency));
            return match (usage.kind, usage.visual) {
                (Kind::Bare, _) => edits.insert_after(usage.element, &new),
                (_, Some(visual)) => {
                    edits.replace(usage.element, &[]);
                    edits.append_children(visual, &new);
                }
                (_, None) => edits.replace(usage.element, &[New::Parent("visual", new)]),
            };
        };
        match usage.kind {
            Kind::Script => edits.replace(usage.element, &children),
            Kind::Name => edits.replace(usage.element, &[]),
            Kind::Colours | Kind::Bare => {}
        }
        if usage.kind != Kind::Script && !children.is_empty() {
            edits.append_children(material, &children);
        }
        if transparency.is_some() {
            edits.insert_after(material, transparency.as_slice());
        }
        if usage.lacks_visual() {
            let Range { start, end } = material.range();
            edits.splice(start..start, "<visual>");
            edits.splice(end..end, "</visual>");
        }
    }

    /// Returns whether the look's opacity can be written. `<transparency>` is a sibling of the
    /// `<material>`, so a template's branch inside the material cannot have its own value.
    pub(super) fn holds_opacity(usage: Use<'_>) -> bool {
        (usage.visual.is_some() || usage.kind == Kind::Name || usage.lacks_visual())
            && !usage.is_optional()
    }

    /// Rewrites the colours that the material has, and returns elements for those that are missing.
    ///
    /// The existing colours need rewriting because they are sRGB too. They are left alone if a
    /// `<pbr>` shows that their author chose them for gz-sim.
    fn colours(&self, edits: &mut XmlEdits) -> Vec<New> {
        let (colours, own) = (&self.look.colours, self.overrides);
        let specular = own.specular.map_or(colours.specular, |colour| colour.rgb().map(linear));
        let all = [
            ("ambient", colours.ambient, own.ambient, true),
            ("diffuse", colours.diffuse, own.diffuse, true),
            ("specular", specular, own.specular, specular != BLACK),
            ("emissive", colours.emissive, own.emissive, colours.emissive != BLACK),
        ];
        let mut missing = Vec::new();
        for (name, colour, old, is_needed) in all {
            let Some(element) = self.usage.own(name) else {
                missing.extend(is_needed.then(|| New::text(name, colour_text(colour))));
                continue;
            };
            let [red, green, blue] = colour;
            // gz-sim ignores `<ambient>`, except that it refuses the file if a value is above 1.
            let is_right = old.is_none_or(|old| {
                old.rgba() == [red, green, blue, 1.0]
                    || (name == "ambient"
                        && old.rgba().iter().all(|value| (0.0..=1.0).contains(value)))
            });
            if !is_right && self.usage.own("pbr").is_none() {
                edits.set_text(element, &colour_text(colour));
            }
        }
        missing
    }

    /// Updates the visual's `<transparency>`. If the visual has none and needs one, returns a new
    /// element instead.
    fn transparency(&self, edits: &mut XmlEdits) -> Option<New> {
        let wanted = short(1.0 - self.look.opacity);
        if !Self::holds_opacity(self.usage) {
            return None;
        }
        let Some(element) = self.usage.transparency() else {
            return (wanted > 0.0).then(|| New::text("transparency", wanted));
        };
        if self.overrides.transparency.is_some_and(|old| short(old) != wanted) {
            edits.set_text(element, &wanted.to_string());
        }
        None
    }

    fn pbr(self) -> Option<New> {
        let [metalness, roughness] = self.look.metal.filter(|_| self.usage.own("pbr").is_none())?;
        let mut metal = self.maps;
        metal.push(New::text("metalness", fraction(metalness)));
        metal.push(New::text("roughness", short(roughness)));
        Some(New::Parent("pbr", vec![New::Parent("metal", metal)]))
    }
}

/// Returns whether this is a normal-map `<shader>` that names no normal map. gz-sim refuses such a
/// shader.
fn lacks_its_map(shader: &Element<'_>) -> bool {
    shader.attribute_text("type").is_some_and(|kind| kind.starts_with("normal_map"))
        && shader.child("normal_map").map(Element::text).filter(is_set).is_none()
}

pub(super) fn colour_text(colour: Rgb) -> String {
    let [red, green, blue] = colour.map(short);
    format!("{red} {green} {blue} 1")
}
