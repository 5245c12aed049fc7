//! Converts a material of OGRE 1.x to a datablock.
//!
//! Colours and images come from the material's surface. Depth, culling and blending come straight
//! from its pass, since a datablock has the same settings.

use crate::compiler::dictionary::Link;
use crate::compiler::model::next::keys::UNLIT_SLOTS;
use crate::compiler::model::next::{
    AlphaTest, Blendblock, Datablock, LAST_UV_SET, Macroblock, Pbs, Samplerblock, TextureSlot,
    TransparencyMode, Unlit, UnlitLayer, Workflow,
};
use crate::compiler::model::{
    AddressMode, BlendFactor, Colour, CompareFunction, Filtering, Material, Pass,
};
use crate::emit::export::number::{linear, tidy};
use crate::emit::export::session::Session;
use crate::inspect::surface::{Coverage, Map, Metal, Placement, Rgb, Surface};

/// The share of light that paint, wood and stone reflect head-on. A datablock's default value would
/// make it a mirror.
const FRESNEL_OF_NON_METALS: f32 = 0.04;

/// The settings that a [`Surface`] reports as lost, but that a datablock can hold.
const CARRIED_OVER: [&str; 12] = [
    "a `scene_blend` other than `alpha_blend`",
    "`alpha_to_coverage`",
    "`colour_write`",
    "`cull_hardware anticlockwise`",
    "`depth_bias`",
    "`depth_check`",
    "`depth_func`",
    "`depth_write`",
    "`polygon_mode`",
    "`receive_shadows`",
    "`scene_blend_op`",
    "`tex_border_colour`",
];

pub(super) fn convert(
    session: &mut Session<'_>,
    material: &Material,
    mut surface: Surface<'_>,
) -> Datablock {
    surface.lost.retain(|setting| !CARRIED_OVER.contains(&setting.as_str()));
    session.accept(&surface);
    let pass = material.base_pass();
    let mut converter = Converter { session, surface: &surface, textures: Vec::new() };
    let (type_name, pbs, unlit) = match surface.is_unlit {
        true => ("unlit", None, Some(converter.unlit(pass))),
        false => ("pbs", Some(converter.pbs(material)), None),
    };
    Datablock {
        name: surface.name.into(),
        type_name,
        alpha_test: alpha_test(&surface),
        macroblock: converter.macroblock(pass),
        blendblock: blendblock(pass),
        pbs,
        unlit,
        textures: converter.textures,
        ..Datablock::default()
    }
}

struct Converter<'a, 'c> {
    session: &'a mut Session<'c>,
    surface: &'a Surface<'a>,
    textures: Vec<TextureSlot>,
}

impl Converter<'_, '_> {
    fn lose(&mut self, is_lost: bool, setting: &str) {
        self.session.lose(self.surface, &[(is_lost, setting)]);
    }

    fn macroblock(&mut self, pass: &Pass) -> Macroblock {
        // `depth_func equal` needs the depth of an earlier pass. Alone, it would draw nothing.
        let needs_earlier_pass = pass.depth_func() == CompareFunction::Equal;
        self.lose(needs_earlier_pass, "`depth_func equal`");
        let defaults = Macroblock::default();
        Macroblock {
            depth_check: pass.depth_check(),
            depth_write: pass.depth_write(),
            depth_func: if needs_earlier_pass {
                defaults.depth_func
            } else {
                Some(pass.depth_func())
            },
            depth_bias: pass.depth_bias(),
            cull_mode: pass.cull_hardware(),
            polygon_mode: pass.polygon_mode(),
            ..defaults
        }
    }

    fn unlit(&mut self, pass: &Pass) -> Unlit {
        use BlendFactor::{OneMinusSrcAlpha, SrcAlpha};
        let surface = self.surface;
        let [red, green, blue] = linear_colour(surface.colour);
        let colour = Colour::new(red, green, blue, rounded(surface.opacity.clamp(0.0, 1.0)));
        let layer = surface.colour_map.map(|map| {
            let factors = [pass.scene_blend().src(), pass.scene_blend().dest()];
            let needs_alpha = matches!(surface.coverage, Coverage::Cutout(_))
                || factors.iter().any(|factor| matches!(factor, SrcAlpha | OneMinusSrcAlpha));
            let setting = "an `alpha_op_ex` that ignores the image's alpha";
            self.lose(needs_alpha && !surface.uses_map_alpha, setting);
            let animate = (map.placement != Placement::NONE).then(|| matrix(map.placement));
            let uv = self.sample(UNLIT_SLOTS[0], &map, animate);
            UnlitLayer { texture: map.image.into(), uv, ..UnlitLayer::default() }
        });
        Unlit {
            diffuse: Some(colour).filter(|&colour| colour != Colour::WHITE),
            diffuse_maps: Vec::from_iter(layer),
        }
    }

    fn pbs(&mut self, material: &Material) -> Pbs {
        let surface = self.surface;
        self.lose(surface.has_own_ambient(), "an `ambient` that differs from `diffuse`");
        let strength = surface.emission.into_iter().fold(1.0, f32::max);
        let mut pbs = Pbs {
            diffuse: linear_colour(surface.colour),
            specular: linear_colour(surface.specular),
            emissive: surface.emission.map(|value| rounded(linear(value / strength) * strength)),
            roughness: rounded(surface.roughness()),
            fresnel_coeff: vec![FRESNEL_OF_NON_METALS],
            receive_shadows: material.receive_shadows(),
            ..Pbs::default()
        };
        if surface.coverage == Coverage::Blended {
            pbs.transparency = rounded(surface.opacity.clamp(0.0, 1.0));
            pbs.transparency_mode = TransparencyMode::Fade;
            pbs.alpha_from_textures = surface.uses_map_alpha || surface.colour_map.is_none();
        }
        (pbs.diffuse_map, pbs.uv_diffuse_map) = self.lit_image("diffuse", surface.colour_map);
        (pbs.normal_map, pbs.uv_normal_map) = self.lit_image("normal", surface.normal_map);
        (pbs.emissive_map, pbs.uv_emissive_map) = self.lit_image("emissive", surface.emission_map);
        surface.metal.into_iter().for_each(|metal| self.metal(metal, &mut pbs));
        pbs
    }

    fn metal(&mut self, metal: Metal<'_>, pbs: &mut Pbs) {
        let mut metalness = rounded(metal.metalness);
        if let Some(map) = metal.map {
            match &self.session.split_metal_image(self.surface, map) {
                Some([of_roughness, of_metalness]) => {
                    (pbs.roughness_map, pbs.uv_roughness_map) =
                        self.lit_image("roughness", Some(Map { image: of_roughness, ..map }));
                    (pbs.specular_map, pbs.uv_specular_map) =
                        self.lit_image("specular", Some(Map { image: of_metalness, ..map }));
                }
                // The factor is 1 when there is an image, so without the image the whole surface
                // would be metal.
                None => metalness = 0.0,
            }
        }
        (pbs.workflow, pbs.specular) = (Workflow::Metallic, Colour::WHITE.rgb());
        (pbs.metalness, pbs.fresnel_coeff) = (Some(metalness), vec![metalness]);
    }

    /// Returns the image and the UV set for a slot of a PBS datablock, and records its sampler.
    fn lit_image(&mut self, slot: &str, map: Option<Map<'_>>) -> (Option<Link>, u8) {
        let Some(map) = map else { return (None, 0) };
        let setting = "the `scale`, `scroll` or `rotate` of a lit texture";
        self.lose(map.placement != Placement::NONE, setting);
        (Some(map.image.into()), self.sample(slot, &map, None))
    }

    /// Records how the slot is sampled, and returns its UV set.
    fn sample(&mut self, slot: &str, map: &Map<'_>, animate: Option<[[f32; 4]; 4]>) -> u8 {
        let ([u, v], Filtering { min, mag, mip }) = (map.addressing, map.filtering);
        let mut sampler = Samplerblock { min, mag, mip, u, v, w: u, ..Samplerblock::default() };
        if map.addressing.contains(&AddressMode::Border) {
            sampler.border = map.border;
        }
        self.textures.push(TextureSlot { slot: slot.into(), alias: None, sampler, animate });
        let uv_set = u8::try_from(map.coordinate_set).ok().filter(|&set| set <= LAST_UV_SET);
        self.lose(uv_set.is_none(), "a `tex_coord_set` above 7");
        uv_set.unwrap_or(0)
    }
}

fn blendblock(pass: &Pass) -> Blendblock {
    let written = "rgba".chars().zip(pass.colour_write()).filter(|(_, is_written)| *is_written);
    let mut block = Blendblock {
        scene_blend: pass.scene_blend(),
        scene_blend_op: pass.scene_blend_op(),
        channel_mask: written.map(|(letter, _)| letter).collect(),
        alpha_to_coverage: pass.alpha_to_coverage(),
        separate_blend: false,
    };
    block.separate_blend = block.has_separate_alpha();
    block
}

/// Converts the surface's cutout to an alpha test. Ogre-Next discards the pixels for which the
/// comparison is true, and the threshold is its left operand.
fn alpha_test(surface: &Surface<'_>) -> AlphaTest {
    let Coverage::Cutout(least) = surface.coverage else { return AlphaTest::default() };
    // A lit datablock that is not blended takes its alpha from the image alone.
    let opacity = if surface.is_unlit { 1.0 } else { surface.opacity.max(f32::EPSILON) };
    let threshold = rounded(least / opacity);
    AlphaTest { func: CompareFunction::Greater, threshold, shadow_caster_only: false }
}

fn matrix(
    Placement { scale: [width, height], rotation, offset: [u, v] }: Placement,
) -> [[f32; 4]; 4] {
    let (sin, cos) = rotation.sin_cos();
    [
        [cos * width, -sin * height, 0.0, u].map(rounded),
        [sin * width, cos * height, 0.0, v].map(rounded),
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]
}

/// Converts a surface's sRGB colour to the linear colour that a datablock uses.
fn linear_colour(colour: Rgb) -> Rgb {
    colour.map(|value| rounded(linear(value)))
}

fn rounded(value: f32) -> f32 {
    tidy(value) as f32
}
