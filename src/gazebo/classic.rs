//! What Classic makes of a script together with the elements beside it.

use super::uses::Use;
use super::xml::Element;
use crate::compiler::model::{Colour, LayerOperation, Material, TextureUnit};
use crate::inspect::surface::{Coverage, Rgb, Surface};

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
    pub(super) fn of(usage: Use<'_>) -> Self {
        let colour = |name| usage.own(name)?.colour();
        Self {
            ambient: colour("ambient"),
            diffuse: colour("diffuse"),
            emissive: colour("emissive"),
            specular: colour("specular"),
            is_unlit: usage.own("lighting").and_then(Element::flag) == Some(false),
            transparency: usage.transparency().and_then(Element::numbers).map(|[number]| number),
        }
    }

    pub(super) fn of_colours(ambient: Rgb, diffuse: Rgb, emissive: Rgb) -> Self {
        let [ambient, diffuse, emissive] = [ambient, diffuse, emissive].map(|rgb| Some(rgb.into()));
        Self { ambient, diffuse, emissive, ..Self::default() }
    }

    /// Any of three colours makes Classic drop a mesh's own materials for a new, white one.
    pub(super) fn hide_mesh_materials(&self) -> bool {
        self.ambient.or(self.diffuse).or(self.specular).is_some()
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
