//! Decides which of the settings that a `Surface` cannot represent make a visible difference.

use crate::inspect::surface::Surface;

/// The settings whose loss is not reported. All others are, so a new property cannot be dropped
/// silently.
const UNSEEN: &[&str] = &[
    "an additional `technique`",
    "an additional `pass`",
    "`alpha_rejection` combined with `scene_blend`",
    "the part of a colour outside 0 to 1",
    "`alpha_to_coverage`",
    "`binding_type`",
    "`depth_write`",
    "`illumination_stage`",
    "`iteration`",
    "`light_clip_planes`",
    "`light_scissor`",
    "`lod_strategy`",
    "`lod_values`",
    "`max_anisotropy`",
    "`max_lights`",
    "`mipmap_bias`",
    "`point_size`",
    "`point_size_attenuation`",
    "`point_size_max`",
    "`point_size_min`",
    "`point_sprites`",
    "`polygon_mode_overrideable`",
    "`receive_shadows`",
    "`set_texture_alias`",
    "`shadow_caster_material`",
    "`shadow_receiver_material`",
    "`tex_border_colour`",
    "`transparency_casts_shadows`",
    "`transparent_sorting`",
];

pub(super) fn losses(surface: &Surface<'_>) -> Vec<String> {
    let maps = [surface.colour_map, surface.emission_map, surface.normal_map];
    let is_overbright = surface.colour_map.is_none()
        && !surface.is_unlit
        && surface.colour.iter().any(|&value| value > 1.2);
    let by_value = [
        (surface.is_painted_over, "an additional `pass`"),
        (is_overbright, "the part of a colour above 1"),
        (maps.iter().flatten().any(|map| map.coordinate_set != 0), "`tex_coord_set`"),
        (surface.metal.iter().any(|metal| metal.map.is_some()), "the `metal_roughness` texture"),
    ];
    let listed =
        surface.lost.iter().map(String::as_str).filter(|setting| !UNSEEN.contains(setting));
    let by_value = by_value.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, setting)| setting);
    listed.chain(by_value).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::UNSEEN;
    use crate::Properties;
    use crate::compiler::model::{Material, Pass, Technique, TextureUnit};

    fn has_row<T: Properties>(name: &str) -> bool {
        T::dictionary().parameter(name).is_some()
    }

    #[test]
    fn every_listed_keyword_is_a_row() {
        let types =
            [has_row::<Material>, has_row::<Technique>, has_row::<Pass>, has_row::<TextureUnit>];
        let keywords = UNSEEN
            .iter()
            .filter(|setting| !setting.contains(' '))
            .map(|setting| setting.trim_matches('`'));
        let strays = keywords.filter(|name| !types.iter().any(|has_row| has_row(name)));
        assert_eq!(Vec::from_iter(strays), [""; 0]);
    }
}
