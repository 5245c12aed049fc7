//! Reproduces how Gazebo Classic combines a script with the other elements of its `<material>`.

use super::uses::Use;
use super::xml::Element;
use crate::compiler::model::{Colour, LayerOperation, Material, TextureUnit};
use crate::inspect::surface::{Coverage, Rgb, Surface};

/// The values that a visual and its `<material>` set directly. They override the script's.
#[derive(Default)]
pub(super) struct Overrides {
    pub(super) ambient: Option<Colour>,
    pub(super) diffuse: Option<Colour>,
    pub(super) emissive: Option<Colour>,
    pub(super) specular: Option<Colour>,
    pub(super) is_unlit: bool,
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

    /// Returns whether Classic replaces a mesh's own materials with a new, white one. It does if an
    /// ambient, a diffuse or a specular colour is set.
    pub(super) fn hide_mesh_materials(&self) -> bool {
        self.ambient.or(self.diffuse).or(self.specular).is_some()
    }

    /// Returns a copy of `material` with the overrides applied to every pass. `<lighting>` can only
    /// switch lighting off.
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

    /// Applies the opacity from `<transparency>`, or failing that from the alpha of `<diffuse>`.
    /// Either one makes any surface blend.
    pub(super) fn apply_opacity(&self, material: &Material, surface: &mut Surface<'_>) {
        let from_diffuse = self.diffuse.map(Colour::alpha);
        let opacity = self.transparency.map(|transparency| 1.0 - transparency).or(from_diffuse);
        if let Some(opacity) = opacity.filter(|&opacity| opacity < 1.0) {
            if surface.coverage == Coverage::Opaque {
                (surface.coverage, surface.uses_map_alpha) = (Coverage::Blended, true);
            }
            if takes_opacity(material) {
                surface.opacity = opacity.max(0.0);
            }
        } else if let Coverage::Cutout(cutoff) = surface.coverage {
            // In a cutout, the script's alpha only scales the value that the alpha test sees.
            let is_drawn = surface.opacity >= cutoff;
            surface.coverage = Coverage::Cutout(cutoff / surface.opacity.max(f32::EPSILON));
            surface.opacity = f32::from(is_drawn);
        }
    }
}

/// Returns whether an opacity has any effect on `material`. Classic applies it to the lit colour,
/// and to each texture layer that replaces that colour.
fn takes_opacity(material: &Material) -> bool {
    let replaces = |unit: &TextureUnit| unit.colour_op_ex().op() == LayerOperation::Source1;
    material.passes().any(|pass| pass.lighting() || pass.texture_units().iter().any(replaces))
}
