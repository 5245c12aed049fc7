//! The words to which OGRE's compiler gives an id.
//!
//! Class words come from the table of classes. The others are listed here, because OGRE's list is
//! its own: it has most words of materials and compositors, and none of particles or overlays. A
//! test in `model` holds the list against the rows.

use std::fmt;

use crate::Dialect;
use crate::class::Class;
use crate::dialect::{Dialects, EVERY_DIALECT, OGRE_1_10, OGRE_14};

/// The id of a word that OGRE knows, such as `material`, `ambient` or `on`.
///
/// ```
/// use ogre_script::ast::Keyword;
///
/// assert_eq!(Keyword::of("ambient").map(Keyword::as_str), Some("ambient"));
/// assert_eq!(Keyword::of("Ambient"), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Keyword {
    word: &'static str,
}

/// Each list is sorted.
pub(crate) const LISTS: [(&[&str], Dialects); 3] =
    [(COMMON, EVERY_DIALECT), (ONLY_IN_14, OGRE_14), (ONLY_IN_1_10, OGRE_1_10)];

impl Keyword {
    /// The id of `word`, if any dialect knows it.
    pub fn of(word: &str) -> Option<Self> {
        let (keyword, _) = Self::with_dialects(word)?;
        Some(keyword)
    }

    /// The word.
    pub fn as_str(self) -> &'static str {
        self.word
    }

    pub(crate) fn is_known(word: &str, dialect: Dialect) -> bool {
        Self::with_dialects(word).is_some_and(|(_, dialects)| dialects.contains(dialect))
    }

    fn with_dialects(word: &str) -> Option<(Self, Dialects)> {
        for (words, dialects) in LISTS {
            if let Ok(index) = words.binary_search(&word) {
                return Some((Self { word: words[index] }, dialects));
            }
        }
        let class_word = Class::WORDS.iter().find(|known| **known == word)?;
        Some((Self { word: class_word }, Class::of(word).dialects()))
    }
}

impl fmt::Debug for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Keyword").field(&self.as_str()).finish()
    }
}

#[rustfmt::skip]
const COMMON: &[&str] = &[
    "1d", "2d", "2darray", "3d", "add", "add_signed", "add_smooth", "alpha", "alpha_blend",
    "alpha_op_ex", "alpha_rejection", "alpha_to_coverage", "always_fail", "always_pass", "ambient",
    "anim_texture", "anisotropic", "anticlockwise", "back", "bilinear", "blend_current_alpha",
    "blend_diffuse_alpha", "blend_diffuse_colour", "blend_manual", "blend_texture_alpha", "border",
    "buffers", "camera_far_corners_view_space", "camera_far_corners_world_space", "chain_scope",
    "check", "clamp", "clear", "clockwise", "colour", "colour_blend", "colour_op", "colour_op_ex",
    "colour_op_multipass_fallback", "colour_value", "colour_write", "combinedUVW", "comp_func",
    "compare_func", "compare_test", "compositor_logic", "compute", "content_type", "cubic",
    "cubic_normal", "cubic_reflection", "cubic_texture", "cull_hardware", "cull_software", "decal",
    "decrement", "decrement_wrap", "depth", "depth_bias", "depth_check", "depth_fail_op",
    "depth_func", "depth_pool", "depth_value", "depth_write", "dest_alpha", "dest_colour",
    "diffuse", "directional", "dotproduct", "emissive", "env_map", "equal", "exclude", "exp",
    "exp2", "fail_op", "false", "filtering", "first_render_queue", "flat", "fog_override", "front",
    "gamma", "geometry", "global_scope", "gouraud", "gpu_device_rule", "gpu_vendor_rule", "greater",
    "greater_equal", "identifier", "illumination_stage", "include", "increment", "increment_wrap",
    "input", "inverse_sawtooth", "invert", "iteration", "iteration_depth_bias", "keep",
    "last_render_queue", "less", "less_equal", "light_clip_planes", "light_mask", "light_scissor",
    "lighting", "linear", "local_scope", "lod_bias", "lod_distances", "lod_index", "lod_strategy",
    "lod_values", "mask", "material_scheme", "max", "max_anisotropy", "max_lights", "min",
    "mipmap_bias", "mirror", "modulate", "modulate_x2", "modulate_x4", "named", "no", "no_fsaa",
    "none", "not_equal", "off", "on", "once", "once_per_light", "one", "one_minus_dest_alpha",
    "one_minus_dest_colour", "one_minus_src_alpha", "one_minus_src_colour", "only_initial",
    "param_indexed", "param_indexed_auto", "param_named", "param_named_auto", "pass_op",
    "per_light", "per_n_lights", "phong", "planar", "point", "point_size", "point_size_attenuation",
    "point_size_max", "point_size_min", "point_sprites", "points", "polygon_mode",
    "polygon_mode_overrideable", "pooled", "previous", "quad_normals", "receive_shadows",
    "ref_value", "render_quad", "render_scene", "replace", "reverse_subtract", "rotate",
    "rotate_anim", "sawtooth", "scale", "scale_x", "scale_y", "scene_blend", "scene_blend_op",
    "scheme", "scroll", "scroll_anim", "scroll_x", "scroll_y", "separateUV", "separate_scene_blend",
    "separate_scene_blend_op", "set_texture_alias", "shading", "shadow", "shadow_caster_material",
    "shadow_receiver_material", "shadows", "shared_param_named", "shared_params_ref", "sine",
    "solid", "source", "source1", "source2", "specular", "spherical", "spot", "square", "src_alpha",
    "src_colour", "src_current", "src_diffuse", "src_manual", "src_specular", "src_texture",
    "start_light", "stencil", "stencil_value", "subtract", "syntax", "target_height",
    "target_height_scaled", "target_width", "target_width_scaled", "tessellation_domain",
    "tessellation_hull", "tex_address_mode", "tex_border_colour", "tex_coord_set", "texture",
    "texture_alias", "texture_ref", "transform", "transparency_casts_shadows",
    "transparent_sorting", "triangle", "trilinear", "true", "two_sided", "unlimited",
    "vertexcolour", "visibility_mask", "wave_xform", "wireframe", "wrap", "yes", "zero",
];

#[rustfmt::skip]
const ONLY_IN_14: &[&str] = &[
    "2d_array", "2d_ms", "align_to_face", "auto", "camera", "fsaa", "line_width", "render_custom",
    "sampler_ref", "thread_groups", "unordered_access_mip", "use_linear_colours",
];

#[rustfmt::skip]
const ONLY_IN_1_10: &[&str] = &[
    "binding_type", "fragment", "normalise_normals", "read_back_as_texture", "subroutine", "vertex",
];
