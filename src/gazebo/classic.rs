//! What Classic makes of a script together with the elements beside it.

use super::document::Document;
use super::uses::Use;
use super::xml::Element;
use crate::compiler::model::{Colour, LayerOperation, Material, TextureUnit};
use crate::inspect::surface::{Coverage, Surface};

/// The values that a visual and its `<material>` have of their own.
#[derive(Default)]
pub(super) struct Overrides {
    pub(super) ambient: Option<Colour>,
    pub(super) diffuse: Option<Colour>,
    pub(super) emissive: Option<Colour>,
    pub(super) specular: Option<Colour>,
    is_unlit: bool,
    pub(super) transparency: Option<f32>,
}

impl Overrides {
    pub(super) fn of(usage: Use<'_>, document: &Document) -> Self {
        let text = |element: Option<Element<'_>>| {
            element.filter(|&it| !document.computes(it)).map(|it| it.text().to_ascii_lowercase())
        };
        let colour = |name| colour(&text(usage.own(name))?);
        Self {
            ambient: colour("ambient"),
            diffuse: colour("diffuse"),
            emissive: colour("emissive"),
            specular: colour("specular"),
            is_unlit: text(usage.own("lighting")).is_some_and(|it| it == "0" || it == "false"),
            transparency: text(usage.transparency()).and_then(|it| number(&it)),
        }
    }

    /// Whether they would change how a mesh with materials of its own looks.
    pub(super) fn tint(&self) -> bool {
        let differs = |colour: Option<Colour>, plain: Colour| {
            colour.is_some_and(|colour| colour.rgba() != plain.rgba())
        };
        differs(self.ambient, Colour::WHITE)
            || differs(self.diffuse, Colour::WHITE)
            || self.emissive.is_some_and(|colour| colour.rgb() != Colour::BLACK.rgb())
    }

    /// Each colour replaces that colour in every pass. `<lighting>` can only switch off.
    pub(super) fn applied_to(&self, material: &Material) -> Material {
        let mut material = material.clone();
        for pass in material.passes_mut() {
            pass.set_ambient(self.ambient.unwrap_or(pass.ambient()));
            pass.set_diffuse(self.diffuse.unwrap_or(pass.diffuse()));
            pass.set_emissive(self.emissive.unwrap_or(pass.emissive()));
            pass.set_lighting(pass.lighting() && !self.is_unlit);
        }
        material
    }

    /// `<transparency>`, or else the alpha of `<diffuse>`, makes any surface blend.
    pub(super) fn fade(&self, material: &Material, surface: &mut Surface<'_>) {
        let from_diffuse = self.diffuse.map(Colour::alpha);
        let opacity = self.transparency.map(|it| 1.0 - it).or(from_diffuse);
        if let Some(opacity) = opacity.filter(|&opacity| opacity < 1.0) {
            if surface.coverage == Coverage::Opaque {
                (surface.coverage, surface.uses_map_alpha) = (Coverage::Blended, true);
            }
            if takes_opacity(material) {
                surface.opacity = opacity.max(0.0);
            }
        } else if let Coverage::Cutout(cutoff) = surface.coverage {
            // Here the script's alpha only scales what the test sees.
            let is_drawn = surface.opacity >= cutoff;
            surface.coverage = Coverage::Cutout(cutoff / surface.opacity.max(f32::EPSILON));
            surface.opacity = f32::from(is_drawn);
        }
    }
}

/// Classic puts an opacity into the lit colour, and into each layer that replaces that.
fn takes_opacity(material: &Material) -> bool {
    let replaces = |unit: &TextureUnit| unit.colour_op_ex().op() == LayerOperation::Source1;
    material.passes().any(|pass| pass.lighting() || pass.texture_units().iter().any(replaces))
}

fn number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.is_finite())
}

fn colour(text: &str) -> Option<Colour> {
    match text.split_whitespace().map(number).collect::<Option<Vec<_>>>()?[..] {
        [red, green, blue] => Some([red, green, blue].into()),
        [red, green, blue, alpha] => Some([red, green, blue, alpha].into()),
        _ => None,
    }
}
