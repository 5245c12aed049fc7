//! The parameters of a physically based datablock.

use super::parameters::{self, LayerBlendMode, UV_SET, split, take_real, take_uv_set};
use crate::compiler::model::prelude::*;

/// Declares [`Pbs`], with six rows for each detail layer.
macro_rules! with_detail_layers { ($($layer:literal)*) => { pastey::paste! { model! {
    /// The parameters of an `hlms NAME pbs` block. If a parameter is set twice, the first line
    /// wins.
    pub struct Pbs("hlms", loose) in NEXT {
        properties {
            /// The colour under the detail layers, if there is no `diffuse_map`.
            background_diffuse: Colour = Colour::WHITE, read: |pbs, args| {
                pbs.background_diffuse = parameters::colour(args, Colour::WHITE);
                Ok(())
            };
            /// How much red, green and blue light the surface scatters.
            diffuse: ([f32; 3]) = [1.0; 3], read: |pbs, args| read_rgb(&mut pbs.diffuse, args);
            /// The tint of the highlights.
            specular: ([f32; 3]) = [1.0; 3], read: |pbs, args| read_rgb(&mut pbs.specular, args);
            /// The light that the surface emits.
            emissive: ([f32; 3]), read: |pbs, args| read_rgb(&mut pbs.emissive, args);
            /// The roughness, from near 0 for a mirror up to 1.
            roughness: f32 = 1.0, read: |pbs, args| {
                [pbs.roughness] = parameters::vector(args, [0.1]);
                Ok(())
            };
            /// How much light the surface reflects when it is seen head-on. This is either one
            /// value, or one each for red, green and blue.
            fresnel_coeff: [f32] = vec![FRESNEL], read: read_coefficients, shape: ONE_OR_THREE;
            /// The opacity, from 0 to 1. Setting this, `alpha_from_textures` or `transparency_mode`
            /// overrides `scene_blend`.
            transparency: f32 = 1.0, read: |pbs, args| {
                [pbs.transparency] = parameters::vector(args, [1.0]);
                pbs.imply_transparency(args);
                Ok(())
            };
            /// Whether the alpha of the images affects the opacity.
            alpha_from_textures: bool = true, read: |pbs, args| {
                pbs.imply_transparency(args);
                pbs.alpha_from_textures = args.next()?;
                args.ignore_rest();
                Ok(())
            };
            /// How transparency is applied, which decides whether highlights fade too. It defaults
            /// to `transparent` if `transparency` or `alpha_from_textures` is set.
            transparency_mode: TransparencyMode = TransparencyMode::None, read: |pbs, args| {
                pbs.imply_transparency(args);
                read_transparency_mode(&mut pbs.transparency_mode, args)
            }, shape: MODES_OF_SCRIPTS;
            /// The image that gives the surface its colour.
            diffuse_map: (Option<Link>) => mentions(ResourceKind::Texture);
            /// The UV set of `diffuse_map`.
            uv_diffuse_map: u8,
                read: |pbs, args| read_uv_set(&mut pbs.uv_diffuse_map, args), shape: UV_SET;
            /// Whether the red channel of `diffuse_map` is used for all three colour channels.
            diffuse_map_grayscale: bool;
            /// The normal map.
            normal_map: (Option<Link>) => mentions(ResourceKind::Texture);
            /// The UV set of `normal_map`.
            uv_normal_map: u8,
                read: |pbs, args| read_uv_set(&mut pbs.uv_normal_map, args), shape: UV_SET;
            /// The image that tints the highlights.
            specular_map: (Option<Link>) => mentions(ResourceKind::Texture);
            /// The UV set of `specular_map`.
            uv_specular_map: u8,
                read: |pbs, args| read_uv_set(&mut pbs.uv_specular_map, args), shape: UV_SET;
            /// The image that scales the roughness.
            roughness_map: (Option<Link>) => mentions(ResourceKind::Texture);
            /// The UV set of `roughness_map`.
            uv_roughness_map: u8,
                read: |pbs, args| read_uv_set(&mut pbs.uv_roughness_map, args), shape: UV_SET;
            /// The image whose channels are the weights of the four detail layers.
            detail_weight_map: (Option<Link>) => mentions(ResourceKind::Texture);
            /// The UV set of `detail_weight_map`.
            uv_detail_weight_map: u8,
                read: |pbs, args| read_uv_set(&mut pbs.uv_detail_weight_map, args), shape: UV_SET;
            /// The image that scales `emissive`.
            emissive_map: (Option<Link>) => mentions(ResourceKind::Texture);
            /// The cube map that the surface reflects.
            reflection_map: (Option<Link>) => mentions(ResourceKind::Texture);
        }
        rows {
            /// Sets `fresnel_coeff` from an index of refraction.
            fresnel, read: read_index_of_refraction, write: |_, _| (), shape: ONE_OR_THREE
                => shorthand();
        $(
            /// The image of a detail layer. The keyword's last digit selects the layer.
            [<detail_map $layer>], read: read_detail, write: write_detail, clear: clear_detail,
                shape: Link::SHAPE => mentions(ResourceKind::Texture);
            /// The UV set of a detail layer's image. The keyword's last digit selects the layer.
            [<uv_detail_map $layer>], read: read_detail, write: write_detail, clear: clear_detail,
                shape: UV_SET;
            /// The normal map of a detail layer. The keyword's last digit selects the layer.
            [<detail_normal_map $layer>],
                read: read_detail, write: write_detail, clear: clear_detail,
                shape: Link::SHAPE => mentions(ResourceKind::Texture);
            /// The UV set of a detail layer's normal map. The keyword's last digit selects the
            /// layer.
            [<uv_detail_normal_map $layer>],
                read: read_detail, write: write_detail, clear: clear_detail,
                shape: UV_SET;
            /// The blend mode of a detail layer. The keyword's last digit selects the layer.
            [<detail_blend_mode $layer>],
                read: read_detail, write: write_detail, clear: clear_detail,
                shape: LayerBlendMode::SHAPE;
            /// The UV offset and scale of a detail layer. The keyword's last digit selects the
            /// layer.
            [<detail_offset_scale $layer>],
                read: read_detail, write: write_detail, clear: clear_detail,
                shape: <[f32; 4]>::SHAPE;
        )*
        }
        data {
            /// The detail layers. A layer's index is the digit at the end of its keywords.
            details: (&[DetailLayer; 4]);
            /// How `specular_map` and `fresnel_coeff` are interpreted. Only JSON can set this field
            /// and the fields after it.
            workflow: Workflow = Workflow::SpecularOgre;
            /// The reflectance model.
            brdf: Brdf = Brdf::Default;
            /// Whether the backs of triangles are lit like their fronts.
            two_sided: bool;
            /// Whether shadows fall on the surface.
            receive_shadows: bool = true;
            /// The metalness, in the `metallic` workflow. It is the first value of `fresnel_coeff`.
            metalness: (Option<f32>);
            /// The clear coat over the surface.
            clear_coat: ClearCoat;
            /// The strength of `normal_map`.
            normal_value: f32 = 1.0;
            /// The strength of each detail layer's image.
            detail_diffuse_values: ([f32; 4]) = [1.0; 4];
            /// The strength of each detail layer's normal map.
            detail_normal_values: ([f32; 4]) = [1.0; 4];
            /// The UV set of `emissive_map`.
            uv_emissive_map: u8;
            /// Whether `emissive_map` is baked light, which is multiplied by the diffuse colour.
            lightmap: bool;
            /// Numbers for the application's own shader pieces.
            user_values: ([[f32; 4]; 3]);
            #[json(skip)]
            has_transparency: {Transient<bool>};
        }
    }
}}}}

with_detail_layers!(0 1 2 3);

words! {
    /// How a [`Pbs`] datablock applies transparency.
    pub enum TransparencyMode {
        None = "none", Transparent = "transparent", Fade = "fade", Refractive = "refractive",
    }
}

words! {
    @bare
    /// How a [`Pbs`] datablock specifies its reflectance.
    pub enum Workflow {
        SpecularOgre = "specular_ogre", SpecularFresnel = "specular_fresnel", Metallic = "metallic",
    }
}

words! {
    @bare
    /// The reflectance model of a [`Pbs`] datablock.
    pub enum Brdf {
        Default = "default", CookTorrance = "cook_torrance", BlinnPhong = "blinn_phong",
        DefaultUncorrelated = "default_uncorrelated",
        DefaultSeparateDiffuseFresnel = "default_separate_diffuse_fresnel",
        CookTorranceSeparateDiffuseFresnel = "cook_torrance_separate_diffuse_fresnel",
        BlinnPhongSeparateDiffuseFresnel = "blinn_phong_separate_diffuse_fresnel",
        BlinnPhongLegacyMath = "blinn_phong_legacy_math",
        BlinnPhongFullLegacy = "blinn_phong_full_legacy",
    }
}

record! {
    /// A thin, clear layer over the surface of a [`Pbs`] datablock.
    #[derive(Copy)]
    pub struct ClearCoat {
        /// The strength of the coat, from 0 to 1.
        value: f32;
        /// The roughness of the coat.
        roughness: f32;
    }

    /// One of the layers that are drawn over a [`Pbs`] datablock's own images.
    pub struct DetailLayer {
        /// The layer's image.
        detail_map: (Option<Link>);
        /// The UV set of the image.
        uv_detail_map: u8;
        /// The layer's normal map.
        detail_normal_map: (Option<Link>);
        /// The UV set of the normal map.
        uv_detail_normal_map: u8;
        /// How the layer is blended with the layers below it.
        detail_blend_mode: LayerBlendMode = LayerBlendMode::NormalNonPremul;
        /// The offset and then the scale of the layer's UVs.
        detail_offset_scale: ([f32; 4]) = [0.0, 0.0, 1.0, 1.0];
    }
}

const FRESNEL: f32 = 0.818;
const MODES_OF_SCRIPTS: Shape = Words(TransparencyMode::WORDS.split_at(3).0);
const ONE_OR_THREE: Shape = Choice(&[f32::SHAPE, <[f32; 3]>::SHAPE]);

impl Pbs {
    fn imply_transparency(&mut self, args: &Args<'_>) {
        if args.in_script() && !std::mem::replace(&mut self.has_transparency.0, true) {
            self.transparency_mode = TransparencyMode::Transparent;
        }
    }

    /// Returns whether a script needs a transparency line to reproduce these values.
    pub(crate) fn needs_transparency(&self) -> bool {
        self.transparency != 1.0
            || !self.alpha_from_textures
            || self.transparency_mode != TransparencyMode::None
    }

    /// Returns the image of the slot at this index in [`PBS_SLOTS`](super::keys::PBS_SLOTS), and
    /// the slot's UV set if it has one.
    pub(crate) fn slot_mut(&mut self, slot: usize) -> (&mut Option<Link>, Option<&mut u8>) {
        let (image, uv_set) = match slot {
            0 => (&mut self.diffuse_map, &mut self.uv_diffuse_map),
            1 => (&mut self.normal_map, &mut self.uv_normal_map),
            2 => (&mut self.specular_map, &mut self.uv_specular_map),
            3 => (&mut self.roughness_map, &mut self.uv_roughness_map),
            4 => (&mut self.detail_weight_map, &mut self.uv_detail_weight_map),
            5..=8 => {
                let layer = &mut self.details[slot - 5];
                (&mut layer.detail_map, &mut layer.uv_detail_map)
            }
            9..=12 => {
                let layer = &mut self.details[slot - 9];
                (&mut layer.detail_normal_map, &mut layer.uv_detail_normal_map)
            }
            13 => (&mut self.emissive_map, &mut self.uv_emissive_map),
            _ => return (&mut self.reflection_map, None),
        };
        (image, Some(uv_set))
    }

    /// Returns the main normal map, or else the first normal map of a detail layer.
    pub(crate) fn any_normal_map(&self) -> Option<&Link> {
        let of_details = self.details.iter().flat_map(|layer| &layer.detail_normal_map);
        self.normal_map.iter().chain(of_details).next()
    }

    /// Returns how much light a surface with this index of refraction reflects head-on.
    pub(crate) fn fresnel_of_index(index: f32) -> f32 {
        ((1.0 - index) / (1.0 + index)).powi(2)
    }

    pub(super) fn image_links(&self) -> impl Iterator<Item = &Link> {
        let Self { diffuse_map, normal_map, specular_map, roughness_map, emissive_map, .. } = self;
        let own = [diffuse_map, normal_map, specular_map, roughness_map, emissive_map];
        let details =
            self.details.iter().flat_map(|layer| [&layer.detail_map, &layer.detail_normal_map]);
        let rest = [&self.detail_weight_map, &self.reflection_map];
        own.into_iter().chain(rest).chain(details).flatten()
    }
}

fn read_transparency_mode(mode: &mut TransparencyMode, args: &mut Args<'_>) -> Step {
    if args.in_script() && args.peek() == Some(TransparencyMode::Refractive.as_str()) {
        args.warn(code::IGNORED_VALUE, Some(0), &|| {
            let help = "only a `.material.json` can set it, as `\"mode\": \"Refractive\"`";
            ("an `hlms` block cannot be `refractive`".to_owned(), help.to_owned())
        });
        return Ok(());
    }
    let word = args.word(&MODES_OF_SCRIPTS)?;
    *mode = TransparencyMode::from_word(word).ok_or_else(|| args.invalid(&MODES_OF_SCRIPTS))?;
    args.ignore_rest();
    Ok(())
}

fn read_rgb(field: &mut [f32; 3], args: &mut Args<'_>) -> Step {
    *field = parameters::vector(args, [1.0; 3]);
    Ok(())
}

fn read_uv_set(field: &mut u8, args: &mut Args<'_>) -> Step {
    *field = take_uv_set(args)?;
    args.ignore_rest();
    Ok(())
}

/// Reads three values if the statement has exactly three, and otherwise only the first. An invalid
/// value becomes `otherwise`.
fn take_one_or_three(args: &mut Args<'_>, otherwise: f32) -> Vec<f32> {
    split(args, |args| {
        let count = if args.len() == 3 { 3 } else { args.len().min(1) };
        let values =
            Vec::from_iter((0..count).map(|_| take_real(args, false).unwrap_or(otherwise)));
        args.ignore_rest();
        values
    })
}

fn read_coefficients(pbs: &mut Pbs, args: &mut Args<'_>) -> Step {
    let values = take_one_or_three(args, 1.0);
    let replaced = values.len().min(pbs.fresnel_coeff.len());
    pbs.fresnel_coeff.splice(..replaced, values);
    Ok(())
}

fn read_index_of_refraction(pbs: &mut Pbs, args: &mut Args<'_>) -> Step {
    let indices = take_one_or_three(args, FRESNEL);
    if !indices.is_empty() {
        pbs.fresnel_coeff = indices.into_iter().map(Pbs::fresnel_of_index).collect();
    }
    Ok(())
}

/// Splits a detail layer's keyword into its stem and the layer's index, which is the last digit.
fn split_keyword(keyword: &str) -> (&str, usize) {
    let (field, digit) = keyword.split_at(keyword.len() - 1);
    (field, digit.parse().unwrap_or(0))
}

fn read_detail(pbs: &mut Pbs, args: &mut Args<'_>) -> Step {
    let (field, index) = split_keyword(args.keyword());
    let layer = &mut pbs.details[index];
    match field {
        "detail_map" => args.assign(&mut layer.detail_map),
        "uv_detail_map" => read_uv_set(&mut layer.uv_detail_map, args),
        "detail_normal_map" => args.assign(&mut layer.detail_normal_map),
        "uv_detail_normal_map" => read_uv_set(&mut layer.uv_detail_normal_map, args),
        "detail_blend_mode" => {
            let is_given =
                |known: &&&str| matches!(args.words(), [word] if word.eq_ignore_ascii_case(known));
            let known = LayerBlendMode::WORDS.iter().find(is_given);
            match known.and_then(|word| LayerBlendMode::from_word(word)) {
                Some(mode) if args.in_script() => layer.detail_blend_mode = mode,
                _ => layer.detail_blend_mode = args.whole()?,
            }
            Ok(())
        }
        _ => {
            layer.detail_offset_scale = parameters::vector(args, layer.detail_offset_scale);
            Ok(())
        }
    }
}

fn write_detail(pbs: &Pbs, lines: &mut Lines) {
    let (field, index) = split_keyword(lines.keyword());
    let layer = &pbs.details[index];
    match field {
        "detail_map" => lines.put(&layer.detail_map),
        "uv_detail_map" => lines.put(&layer.uv_detail_map),
        "detail_normal_map" => lines.put(&layer.detail_normal_map),
        "uv_detail_normal_map" => lines.put(&layer.uv_detail_normal_map),
        "detail_blend_mode" => lines.put(&layer.detail_blend_mode),
        _ => lines.put(&layer.detail_offset_scale),
    };
}

fn clear_detail(pbs: &mut Pbs, keyword: &str) {
    match split_keyword(keyword) {
        ("detail_map", index) => pbs.details[index].detail_map = None,
        ("detail_normal_map", index) => pbs.details[index].detail_normal_map = None,
        _ => {}
    }
}
