//! The words to which OGRE's compiler gives an id.

use std::fmt;

use crate::Dialect;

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
    table: u8,
    index: u16,
}

const TABLES: [(&[&str], Option<Dialect>); 3] =
    [(COMMON, None), (SINCE_1_10, Some(Dialect::V14)), (REMOVED, Some(Dialect::V1_10))];

impl Keyword {
    /// The id of `word`, if any dialect knows it.
    pub fn of(word: &str) -> Option<Self> {
        TABLES.iter().zip(0..).find_map(|((words, _), table)| {
            Some(Self { table, index: words.binary_search(&word).ok()? as u16 })
        })
    }

    /// The word.
    pub fn as_str(self) -> &'static str {
        TABLES[usize::from(self.table)].0[usize::from(self.index)]
    }

    pub(crate) fn is_known(word: &str, dialect: Dialect) -> bool {
        Self::of(word).is_some_and(|keyword| {
            TABLES[usize::from(keyword.table)].1.is_none_or(|only| only == dialect)
        })
    }
}

impl fmt::Debug for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Keyword").field(&self.as_str()).finish()
    }
}

/// Known to both dialects. Each table is sorted.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "1d", "2d", "2darray", "3d", "add", "add_signed", "add_smooth", "affector", "alpha",
    "alpha_blend", "alpha_op_ex", "alpha_rejection", "alpha_to_coverage", "always_fail",
    "always_pass", "ambient", "anim_texture", "anisotropic", "anticlockwise", "back", "bilinear",
    "blend_current_alpha", "blend_diffuse_alpha", "blend_diffuse_colour", "blend_manual",
    "blend_texture_alpha", "border", "buffers", "camera_far_corners_view_space",
    "camera_far_corners_world_space", "chain_scope", "check", "clamp", "clear", "clockwise",
    "colour", "colour_blend", "colour_op", "colour_op_ex", "colour_op_multipass_fallback",
    "colour_value", "colour_write", "combinedUVW", "comp_func", "compare_func", "compare_test",
    "compositor", "compositor_logic", "compute", "compute_program", "compute_program_ref",
    "content_type", "cubic", "cubic_normal", "cubic_reflection", "cubic_texture", "cull_hardware",
    "cull_software", "decal", "decrement", "decrement_wrap", "default_params", "depth",
    "depth_bias", "depth_check", "depth_fail_op", "depth_func", "depth_pool", "depth_value",
    "depth_write", "dest_alpha", "dest_colour", "diffuse", "directional", "dotproduct", "emissive",
    "emitter", "env_map", "equal", "exclude", "exp", "exp2", "fail_op", "false", "filtering",
    "first_render_queue", "flat", "fog_override", "fragment_program", "fragment_program_ref",
    "front", "gamma", "geometry", "geometry_program", "geometry_program_ref", "global_scope",
    "gouraud", "gpu_device_rule", "gpu_vendor_rule", "greater", "greater_equal", "identifier",
    "illumination_stage", "include", "increment", "increment_wrap", "input", "inverse_sawtooth",
    "invert", "iteration", "iteration_depth_bias", "keep", "last_render_queue", "less",
    "less_equal", "light_clip_planes", "light_mask", "light_scissor", "lighting", "linear",
    "local_scope", "lod_bias", "lod_distances", "lod_index", "lod_strategy", "lod_values", "mask",
    "material", "material_scheme", "max", "max_anisotropy", "max_lights", "min", "mipmap_bias",
    "mirror", "modulate", "modulate_x2", "modulate_x4", "named", "no", "no_fsaa", "none",
    "not_equal", "off", "on", "once", "once_per_light", "one", "one_minus_dest_alpha",
    "one_minus_dest_colour", "one_minus_src_alpha", "one_minus_src_colour", "only_initial",
    "param_indexed", "param_indexed_auto", "param_named", "param_named_auto", "particle_system",
    "pass", "pass_op", "per_light", "per_n_lights", "phong", "planar", "point", "point_size",
    "point_size_attenuation", "point_size_max", "point_size_min", "point_sprites", "points",
    "polygon_mode", "polygon_mode_overrideable", "pooled", "previous", "quad_normals",
    "receive_shadows", "ref_value", "render_quad", "render_scene", "replace", "reverse_subtract",
    "rotate", "rotate_anim", "rtshader_system", "sawtooth", "scale", "scale_x", "scale_y",
    "scene_blend", "scene_blend_op", "scheme", "scroll", "scroll_anim", "scroll_x", "scroll_y",
    "separateUV", "separate_scene_blend", "separate_scene_blend_op", "set_texture_alias", "shading",
    "shadow", "shadow_caster_fragment_program_ref", "shadow_caster_material",
    "shadow_caster_vertex_program_ref", "shadow_receiver_fragment_program_ref",
    "shadow_receiver_material", "shadow_receiver_vertex_program_ref", "shadows",
    "shared_param_named", "shared_params", "shared_params_ref", "sine", "solid", "source",
    "source1", "source2", "specular", "spherical", "spot", "square", "src_alpha", "src_colour",
    "src_current", "src_diffuse", "src_manual", "src_specular", "src_texture", "start_light",
    "stencil", "stencil_value", "subtract", "syntax", "target", "target_height",
    "target_height_scaled", "target_output", "target_width", "target_width_scaled", "technique",
    "tessellation_domain", "tessellation_domain_program", "tessellation_domain_program_ref",
    "tessellation_hull", "tessellation_hull_program", "tessellation_hull_program_ref",
    "tex_address_mode", "tex_border_colour", "tex_coord_set", "texture", "texture_alias",
    "texture_ref", "texture_source", "texture_unit", "transform", "transparency_casts_shadows",
    "transparent_sorting", "triangle", "trilinear", "true", "two_sided", "unlimited",
    "vertex_program", "vertex_program_ref", "vertexcolour", "visibility_mask", "wave_xform",
    "wireframe", "wrap", "yes", "zero",
];

/// Known to 14 only.
#[rustfmt::skip]
const SINCE_1_10: &[&str] = &[
    "2d_array", "2d_ms", "align_to_face", "auto", "camera", "container", "element", "font", "fsaa",
    "line_width", "mesh_program", "mesh_program_ref", "overlay", "overlay_element", "render_custom",
    "sampler", "sampler_ref", "task_program", "task_program_ref", "template", "thread_groups",
    "unordered_access_mip", "use_linear_colours",
];

/// Known to 1.10 only.
#[rustfmt::skip]
const REMOVED: &[&str] = &[
    "binding_type", "fragment", "normalise_normals", "read_back_as_texture", "subroutine", "vertex",
];

#[cfg(test)]
mod tests {
    use super::TABLES;

    #[test]
    fn tables_are_sorted_for_binary_search() {
        assert!(TABLES.iter().all(|(words, _)| words.is_sorted()));
    }
}
