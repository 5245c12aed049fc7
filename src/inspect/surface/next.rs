//! Reduces one of Ogre-Next's datablocks to a surface.

use super::{BLACK, Coverage, Map, Metal, Placement, Reflection, Rgb, Surface};
use crate::compiler::dictionary::Link;
use crate::compiler::model::next::keys::UNLIT_SLOTS;
use crate::compiler::model::next::{
    Blendblock, Brdf, Datablock, Macroblock, Pbs, Samplerblock, TextureSlot, TransparencyMode,
    Unlit,
};
use crate::compiler::model::*;

impl<'a> Surface<'a> {
    /// Returns the surface of a material or a datablock, or `None` for any other definition.
    pub fn of_definition(definition: &'a Definition) -> Option<Self> {
        match definition {
            Definition::Material(material) => Some(Self::of(material)),
            Definition::Datablock(datablock) => Some(Self::of_datablock(datablock)),
            _ => None,
        }
    }

    fn of_datablock(datablock: &'a Datablock) -> Self {
        let mut surface = Self::blank(datablock.name(), datablock.span());
        surface.is_double_sided = datablock.macroblock.cull_mode == CullHardware::None;
        datablock.pbs.iter().for_each(|pbs| surface.read_pbs(datablock, pbs));
        datablock.unlit.iter().for_each(|unlit| surface.read_unlit(datablock, unlit));
        surface.ambient = surface.colour;
        surface.shows_vertex_colours = datablock.unlit.is_some();
        surface.read_blending(datablock);
        let (macroblock, default_macroblock) = (&datablock.macroblock, Macroblock::default());
        let (blending, default_blending) = (&datablock.blendblock, Blendblock::default());
        surface.lose_each([
            (macroblock.cull_mode == CullHardware::Anticlockwise, "`cull_mode anticlockwise`"),
            (macroblock.polygon_mode != default_macroblock.polygon_mode, "`polygon_mode`"),
            (
                !macroblock.depth_check || macroblock.depth_func != default_macroblock.depth_func,
                "the depth test",
            ),
            (!macroblock.depth_write && surface.coverage != Coverage::Blended, "`depth_write`"),
            (macroblock.depth_bias != default_macroblock.depth_bias, "`depth_bias`"),
            (macroblock.scissor_test, "`scissor_test`"),
            (macroblock.depth_clamp, "`depth_clamp`"),
            (blending.scene_blend_op != default_blending.scene_blend_op, "`scene_blend_op`"),
            (blending.channel_mask != default_blending.channel_mask, "`channel_mask`"),
            (blending.alpha_to_coverage, "`alpha_to_coverage`"),
        ]);
        surface
    }

    fn lose_each<const N: usize>(&mut self, settings: [(bool, &str); N]) {
        settings
            .into_iter()
            .filter(|(is_lost, _)| *is_lost)
            .for_each(|(_, setting)| self.lose(setting));
    }

    /// Reads the specular settings of a non-metallic workflow. Returns the factor by which the
    /// diffuse colour must be multiplied.
    fn read_specular(&mut self, pbs: &Pbs, [roughness_map, map]: [Option<Map<'a>>; 2]) -> f32 {
        let coefficient = |channel| pbs.fresnel_coeff.get(channel).or(pbs.fresnel_coeff.first());
        let fresnel: Rgb =
            std::array::from_fn(|at| coefficient(at).map_or(0.0, |value| value.clamp(0.0, 1.0)));
        let head_on: Rgb =
            std::array::from_fn(|at| (fresnel[at] * pbs.specular[at]).clamp(0.0, 1.0));
        // Both Ogre-Next and glTF reduce the diffuse light by the reflected share, but Ogre-Next
        // does not count `specular` in that share.
        let left = |reflected: Rgb| 1.0 - reflected.into_iter().fold(0.0, f32::max);
        self.specular = head_on.map(gamma_encoded);
        self.reflection = Some(Reflection { head_on, map });
        // A grey image also has its roughness in the green channel, where glTF looks for it.
        self.metal = Some(Metal::new(0.0, pbs.roughness, roughness_map));
        if left(head_on) > 0.0 { left(fresnel) / left(head_on) } else { 1.0 }
    }

    fn read_pbs(&mut self, datablock: &Datablock, pbs: &'a Pbs) {
        let map = |slot, image: &'a Option<Link>, uv_set| {
            sampled(image.as_deref()?, uv_set, datablock.sampler(slot))
        };
        let roughness_map = map("roughness", &pbs.roughness_map, pbs.uv_roughness_map);
        let specular_map = map("specular", &pbs.specular_map, pbs.uv_specular_map);
        let scattered = match pbs.metalness {
            Some(metalness) => {
                let metal = Metal::new(metalness, pbs.roughness, None);
                self.metal = Some(Metal { roughness_map, metalness_map: specular_map, ..metal });
                1.0
            }
            None => self.read_specular(pbs, [roughness_map, specular_map]),
        };
        self.colour_map = map("diffuse", &pbs.diffuse_map, pbs.uv_diffuse_map);
        let under = if self.colour_map.is_some() { Colour::WHITE } else { pbs.background_diffuse };
        self.colour =
            std::array::from_fn(|at| gamma_encoded(pbs.diffuse[at] * under.rgb()[at] * scattered));
        self.normal_map = map("normal", &pbs.normal_map, pbs.uv_normal_map);
        self.emission_map = map("emissive", &pbs.emissive_map, pbs.uv_emissive_map);
        let is_map_alone = pbs.emissive == BLACK && self.emission_map.is_some();
        self.emission = if is_map_alone { [1.0; 3] } else { pbs.emissive.map(gamma_encoded) };
        if pbs.lightmap {
            (self.emission, self.emission_map) = (BLACK, None);
        }
        if pbs.transparency_mode != TransparencyMode::None {
            self.opacity = pbs.transparency;
        }
        let has_details = pbs
            .details
            .iter()
            .any(|detail| detail.detail_map.is_some() || detail.detail_normal_map.is_some());
        self.lose_each([
            (has_details, "the detail layers"),
            (pbs.lightmap, "the `lightmap`"),
            (pbs.brdf != Brdf::Default, "`brdf`"),
            (pbs.clear_coat.value != 0.0, "`clear_coat`"),
            (!pbs.receive_shadows, "`receive_shadows`"),
            (self.normal_map.is_some() && pbs.normal_value != 1.0, "the `value` of `normal`"),
            (
                pbs.metalness.is_some() && pbs.specular != [1.0; 3],
                "`specular` combined with `metalness`",
            ),
            (pbs.transparency_mode == TransparencyMode::Refractive, "refraction"),
            (pbs.reflection_map.is_some(), "`reflection_map`"),
            (pbs.diffuse_map_grayscale, "`diffuse_map_grayscale`"),
            (
                pbs.transparency_mode == TransparencyMode::Transparent,
                "the full highlights of `transparency_mode transparent`",
            ),
        ]);
    }

    fn read_unlit(&mut self, datablock: &Datablock, unlit: &'a Unlit) {
        let colour = unlit.diffuse.unwrap_or(Colour::WHITE);
        (self.is_unlit, self.colour, self.opacity) =
            (true, colour.rgb().map(gamma_encoded), colour.alpha());
        let Some(layer) = unlit.diffuse_maps.first() else { return };
        let slot = UNLIT_SLOTS.get(usize::from(layer.layer)).copied().unwrap_or_default();
        let placement = match datablock.texture_slot(slot).and_then(TextureSlot::animate) {
            Some(rows) => Placement::of_matrix(&std::array::from_fn(|at| rows[at / 4][at % 4])),
            None => Some(Placement::NONE),
        };
        let map = sampled(&layer.texture, layer.uv, datablock.sampler(slot));
        self.colour_map =
            map.map(|map| Map { placement: placement.unwrap_or(map.placement), ..map });
        self.lose_each([
            (unlit.diffuse_maps.len() > 1, "the layers above the first"),
            (placement.is_none(), "a skewed `animate`"),
        ]);
    }

    fn read_blending(&mut self, datablock: &Datablock) {
        use BlendFactor::{One, OneMinusSrcAlpha, SrcAlpha, Zero};
        use CompareFunction::{AlwaysPass, Greater, GreaterEqual};
        let (test, blend) = (datablock.alpha_test, datablock.blendblock.scene_blend);
        // Ogre-Next discards the pixels for which the comparison is true, and the threshold is its
        // left operand.
        let is_cut = matches!(test.func, Greater | GreaterEqual) && !test.shadow_caster_only;
        let is_fading = datablock
            .pbs
            .as_ref()
            .is_some_and(|pbs| pbs.transparency_mode != TransparencyMode::None);
        let is_blended = (blend.src, blend.dest) != (One, Zero);
        self.coverage = match (is_blended, is_cut) {
            (true, _) => Coverage::Blended,
            (false, true) => Coverage::Cutout(test.threshold),
            (false, false) => Coverage::Opaque,
        };
        if self.coverage == Coverage::Opaque {
            self.opacity = 1.0;
        }
        self.uses_map_alpha = datablock.pbs.as_ref().is_none_or(|pbs| pbs.alpha_from_textures);
        let is_usual_blend = (is_fading && blend.dest == OneMinusSrcAlpha)
            || (blend.src, blend.dest) == (SrcAlpha, OneMinusSrcAlpha);
        let is_tested = test.func != AlwaysPass && !test.shadow_caster_only;
        self.lose_each([
            (is_blended && !is_usual_blend, "a `scene_blend` other than `alpha_blend`"),
            (is_tested && (is_blended || !is_cut), "an `alpha_test` that is not a plain cut-out"),
        ]);
    }
}

/// Returns the map for an image and its sampler, or `None` if the image's name is empty.
fn sampled(image: &str, uv_set: u8, sampler: Samplerblock) -> Option<Map<'_>> {
    let Samplerblock { min, mag, mip, u, v, border, .. } = sampler;
    (!image.is_empty()).then(|| Map {
        coordinate_set: uv_set.into(),
        addressing: [u, v],
        border,
        filtering: Filtering { min, mag, mip },
        ..Map::plain(image)
    })
}

/// Converts a colour component from linear to sRGB.
pub(crate) fn gamma_encoded(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(2.4_f32.recip()) - 0.055 }
}
