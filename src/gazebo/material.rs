//! A look as the children of SDF's `<material>`, in the place of a use.

use super::classic::Overrides;
use super::edits::{New, XmlEdits};
use super::look::Look;
use super::uses::Use;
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

        match (usage.is_urdf(), usage.material, usage.visual) {
            (false, material, _) => {
                edits.replace(usage.element, &children);
                material.into_iter().for_each(|it| edits.insert_after(it, transparency.as_slice()));
            }
            (true, Some(material), _) => {
                edits.replace(usage.element, &[]);
                edits.append_children(material, &children);
                edits.insert_after(material, transparency.as_slice());
            }
            (true, None, visual) => {
                let new = [New::Parent("material", children)].into_iter().chain(transparency);
                match visual {
                    Some(visual) => {
                        edits.replace(usage.element, &[]);
                        edits.append_children(visual, &new.collect::<Vec<_>>());
                    }
                    None => edits.replace(usage.element, &[New::Parent("visual", new.collect())]),
                }
            }
        }
    }

    /// The colours that are missing. Those that are there are rewritten, since they were sRGB too,
    /// unless a `<pbr>` shows that their author chose them for gz-sim.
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
            // gz-sim ignores `<ambient>`, unless it refuses the file for a value above 1.
            let is_right = old.is_none_or(|old| {
                old.rgba() == [red, green, blue, 1.0]
                    || (name == "ambient" && old.rgba().iter().all(|it| (0.0..=1.0).contains(it)))
            });
            if let Some(content) = element.content()
                && !is_right
                && self.usage.own("pbr").is_none()
            {
                edits.splice(content, colour_text(colour));
            }
        }
        missing
    }

    /// The visual's new `<transparency>`, if it needs one and has none to be rewritten.
    fn transparency(&self, edits: &mut XmlEdits) -> Option<New> {
        let wanted = short(1.0 - self.look.opacity);
        let Some(element) = self.usage.transparency() else {
            let has_place = self.usage.visual.is_some() || self.usage.is_urdf();
            return (wanted > 0.0 && has_place).then(|| New::text("transparency", wanted));
        };
        if self.overrides.transparency.is_some_and(|old| short(old) != wanted) {
            edits.splice(element.content()?, wanted.to_string());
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

fn colour_text(colour: Rgb) -> String {
    let [red, green, blue] = colour.map(short);
    format!("{red} {green} {blue} 1")
}
