//! Finds the settings that a surface cannot hold.
//!
//! Any row of the dictionaries counts as lost if it differs from its default and is not listed
//! here. So a new property cannot be dropped silently.

use super::shown::VisiblePasses;
use crate::compiler::dictionary::{AnyProperties, rows};
use crate::compiler::model::{CullHardware, Material, Shading, TextureUnit, VertexColour};

const USED_IN_TECHNIQUE: &[&str] = &["scheme", "lod_index", "gpu_vendor_rule", "gpu_device_rule"];

/// The settings of a pass that are carried over, are checked separately by value, or do not affect
/// the look.
const USED_IN_PASS: &[&str] = &[
    "ambient",
    "diffuse",
    "specular",
    "emissive",
    "lighting",
    "shading",
    "scene_blend",
    "separate_scene_blend",
    "separate_scene_blend_op",
    "alpha_rejection",
    "depth_write",
    "cull_hardware",
    "cull_software",
    "normalise_normals",
];

const USED_IN_UNIT: &[&str] = &[
    "texture",
    "texture_alias",
    "tex_coord_set",
    "sampler_ref",
    "colour_op_ex",
    "colour_op_multipass_fallback",
    "alpha_op_ex",
    "scroll",
    "rotate",
    "scale",
    "transform",
    "tex_address_mode",
    "filtering",
];

/// The description of lost vertex colours. They are lost unless the surface is exported together
/// with its mesh.
pub(crate) const VERTEX_COLOURS: &str = "`vertexcolour`";

pub(super) fn settings(material: &Material, shown: &VisiblePasses<'_>) -> Vec<String> {
    let VisiblePasses { technique, base, lit, .. } = *shown;
    let by_value = [
        (material.techniques().len() > 1, "an additional `technique`"),
        (technique.is_some_and(|technique| technique.passes().len() > 1), "an additional `pass`"),
        (base.program_refs().len() + lit.program_refs().len() > 0, "shader programs"),
        (base.cull_hardware() == CullHardware::Anticlockwise, "`cull_hardware anticlockwise`"),
        (lit.shading() == Shading::Flat, "`shading flat`"),
        (lit.vertexcolour() != VertexColour::default(), VERTEX_COLOURS),
    ];
    let mut lost: Vec<_> = by_value
        .into_iter()
        .filter(|(is_lost, _)| *is_lost)
        .map(|(_, setting)| setting.to_owned())
        .collect();
    lost.extend(changed(material, &[]));
    lost.extend(technique.into_iter().flat_map(|technique| changed(technique, USED_IN_TECHNIQUE)));
    lost.extend(changed(base, USED_IN_PASS));
    lost
}

pub(super) fn unit_settings(unit: &TextureUnit) -> impl Iterator<Item = String> {
    let is_alpha_only = unit.texture().is_some_and(|texture| texture.alpha());
    changed(unit, USED_IN_UNIT)
        .into_iter()
        .chain(is_alpha_only.then(|| "the `alpha` of `texture`".to_owned()))
}

fn changed(object: &dyn AnyProperties, used: &[&str]) -> Vec<String> {
    let default = object.constructor()();
    rows(object)
        .filter(|row| !row.is_shorthand() && !used.contains(&row.name()))
        .filter(|row| row.text(object) != row.text(&*default))
        .map(|row| format!("`{}`", row.name()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Properties;
    use crate::compiler::model::{Pass, Technique};

    fn without_row<T: Properties>(names: &[&'static str]) -> Vec<&'static str> {
        names.iter().copied().filter(|name| T::dictionary().parameter(name).is_none()).collect()
    }

    #[test]
    fn every_listed_setting_is_a_row() {
        assert_eq!(without_row::<Technique>(USED_IN_TECHNIQUE), [""; 0]);
        assert_eq!(without_row::<Pass>(USED_IN_PASS), [""; 0]);
        assert_eq!(without_row::<TextureUnit>(USED_IN_UNIT), [""; 0]);
    }
}
