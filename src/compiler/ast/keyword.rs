//! The keywords that OGRE's compiler maps to numeric ids.
//!
//! Class words come from the table of classes. The other keywords are listed here, because OGRE's
//! list follows no rule: it has most of the words for materials and compositors, and none for
//! particles or overlays. A test in `model` compares this list with the rows.

use crate::Dialect;
use crate::base::class::Class;
use crate::base::dialect::{CLASSIC, Dialects, EVERY_DIALECT, NEXT, OGRE_1_10, OGRE_14};

/// The lists of keywords, each with the dialects that have them. Every list must stay sorted.
pub(crate) const LISTS: [(&[&str], Dialects); 7] = [
    (COMMON, EVERY_DIALECT),
    (NOT_IN_NEXT, CLASSIC),
    (NOT_IN_1_10, OGRE_14.and(NEXT)),
    (NOT_IN_14, OGRE_1_10.and(NEXT)),
    (ONLY_IN_14, OGRE_14),
    (ONLY_IN_1_10, OGRE_1_10),
    (ONLY_IN_NEXT, NEXT),
];

/// Returns `true` if OGRE has an id for the word, as it has for `material`, `ambient` and `on`.
pub(crate) fn is_keyword(word: &str, dialect: Dialect) -> bool {
    let class = Class::of(word);
    // A word that is a class in one dialect can be a value in another.
    (class != Class::Other && class.dialects().contains(dialect))
        || LISTS.iter().any(|(words, dialects)| {
            dialects.contains(dialect) && words.binary_search(&word).is_ok()
        })
}

pub(crate) fn is_keyword_in_any_dialect(word: &str) -> bool {
    Dialect::ALL.into_iter().any(|dialect| is_keyword(word, dialect))
}

#[rustfmt::skip]
const COMMON: &[&str] = &[
    "1d", "2d", "2darray", "3d", "add", "add_signed", "add_smooth", "alpha", "alpha_blend",
    "alpha_op_ex", "alpha_rejection", "alpha_to_coverage", "always_fail", "always_pass", "ambient",
    "anim_texture", "anisotropic", "anticlockwise", "back", "bilinear", "blend_current_alpha",
    "blend_diffuse_alpha", "blend_diffuse_colour", "blend_manual", "blend_texture_alpha", "border",
    "buffers", "camera_far_corners_view_space", "camera_far_corners_world_space", "check", "clamp",
    "clear", "clockwise", "colour", "colour_blend", "colour_op", "colour_op_ex",
    "colour_op_multipass_fallback", "colour_value", "colour_write", "combinedUVW", "comp_func",
    "compare_func", "compute", "content_type", "cubic", "cubic_normal", "cubic_reflection",
    "cubic_texture", "cull_hardware", "decrement", "decrement_wrap", "depth", "depth_bias",
    "depth_check", "depth_fail_op", "depth_func", "depth_pool", "depth_value", "depth_write",
    "dest_alpha", "dest_colour", "diffuse", "directional", "dotproduct", "emissive", "env_map",
    "equal", "exclude", "exp", "exp2", "fail_op", "false", "filtering", "flat", "fog_override",
    "front", "gamma", "geometry", "gouraud", "gpu_device_rule", "gpu_vendor_rule", "greater",
    "greater_equal", "identifier", "include", "increment", "increment_wrap", "input",
    "inverse_sawtooth", "invert", "iteration", "iteration_depth_bias", "keep", "less", "less_equal",
    "light_clip_planes", "light_mask", "light_scissor", "linear", "lod_bias", "lod_distances",
    "lod_index", "lod_strategy", "lod_values", "mask", "material_scheme", "max", "max_anisotropy",
    "max_lights", "min", "mipmap_bias", "mirror", "modulate", "modulate_x2", "modulate_x4", "named",
    "no", "no_fsaa", "none", "not_equal", "off", "on", "once", "once_per_light", "one",
    "one_minus_dest_alpha", "one_minus_dest_colour", "one_minus_src_alpha", "one_minus_src_colour",
    "param_indexed", "param_indexed_auto", "param_named", "param_named_auto", "pass_op",
    "per_light", "per_n_lights", "phong", "planar", "point", "point_size", "point_size_attenuation",
    "point_size_max", "point_size_min", "point_sprites", "points", "polygon_mode",
    "polygon_mode_overrideable", "quad_normals", "receive_shadows", "ref_value", "render_quad",
    "render_scene", "replace", "reverse_subtract", "rotate", "rotate_anim", "sawtooth", "scale",
    "scale_x", "scale_y", "scene_blend", "scene_blend_op", "scheme", "scroll", "scroll_anim",
    "scroll_x", "scroll_y", "separateUV", "separate_scene_blend", "separate_scene_blend_op",
    "set_texture_alias", "shading", "shadow", "shadow_caster_material", "shadows",
    "shared_param_named", "shared_params_ref", "sine", "solid", "source", "source1", "source2",
    "specular", "spherical", "spot", "square", "src_alpha", "src_colour", "src_current",
    "src_diffuse", "src_manual", "src_specular", "src_texture", "start_light", "stencil",
    "stencil_value", "subtract", "syntax", "target_height", "target_height_scaled", "target_width",
    "target_width_scaled", "tessellation_domain", "tessellation_hull", "tex_address_mode",
    "tex_border_colour", "tex_coord_set", "texture", "texture_alias", "transform",
    "transparency_casts_shadows", "triangle", "trilinear", "true", "unlimited", "vertexcolour",
    "visibility_mask", "wave_xform", "wireframe", "wrap", "yes", "zero",
];

#[rustfmt::skip]
const NOT_IN_NEXT: &[&str] = &[
    "chain_scope", "compare_test", "compositor_logic", "cull_software", "decal",
    "first_render_queue", "global_scope", "illumination_stage", "last_render_queue", "lighting",
    "local_scope", "only_initial", "pooled", "previous", "shadow_receiver_material", "texture_ref",
    "transparent_sorting", "two_sided",
];

#[rustfmt::skip]
const NOT_IN_1_10: &[&str] = &[
    "2d_array", "camera", "fsaa",
];

#[rustfmt::skip]
const NOT_IN_14: &[&str] = &[
    "binding_type", "fragment", "subroutine", "vertex",
];

#[rustfmt::skip]
const ONLY_IN_14: &[&str] = &[
    "2d_ms", "align_to_face", "auto", "line_width", "render_custom", "sampler_ref", "thread_groups",
    "unordered_access_mip", "use_linear_colours",
];

#[rustfmt::skip]
const ONLY_IN_1_10: &[&str] = &[
    "normalise_normals", "read_back_as_texture",
];

#[rustfmt::skip]
const ONLY_IN_NEXT: &[&str] = &[
    "alias", "all", "all_layers", "allow_write_after_write", "api_default", "automatic_batching",
    "bake_lighting_only", "bind_uav", "buffer", "camera_cubemap_reorient", "camera_direction",
    "camera_far_corners_view_space_normalized", "camera_far_corners_view_space_normalized_lh",
    "camera_far_corners_world_space_centered", "channel_mask", "clear_colour",
    "clear_colour_reverse_depth_aware", "clear_depth", "clear_stencil", "compositor", "compute_hq",
    "connect", "connect_buffer", "connect_buffer_external", "connect_external", "connect_output",
    "constant_bias_scale", "cubemap", "cubemap_array", "cull_camera", "cull_mode",
    "cull_reuse_data", "custom_id", "depth_copy", "depth_format", "depth_read_only",
    "depth_stencil", "depth_texture", "enable_forwardplus", "execution_mask", "explicit_resolve",
    "expose", "flush_command_buffers", "flush_command_buffers_after_shadow_node",
    "force_mipmap_fallback", "gauss_deviation", "gen_normals_gbuffer", "in", "in_buffer",
    "instanced_stereo", "is_prepass", "job", "keep_content", "kernel_radius", "light",
    "light_visibility_mask", "lod_camera", "lod_update_list", "mip", "mipmap", "mipmap_method",
    "mipmaps", "msaa", "msaa_auto", "no_automipmaps", "non_tilers_only", "normal_offset_bias",
    "num_initial", "num_splits", "num_stable_splits", "out", "out_buffer", "output", "overlays",
    "profiling_id", "pssm_lambda", "pssm_split_blend", "pssm_split_fade", "pssm_split_padding",
    "read", "read_mask", "reinterpretable", "resolve", "resolve_mip", "resolve_mipmap", "rq_first",
    "rq_last", "samples_per_iteration", "samples_single_iteration_fallback",
    "shadow_map_full_viewport", "skip_load_store_semantics", "slice", "split", "starting_slot",
    "stencil_read_only", "target_format", "target_level_barrier", "target_orientation_mode", "uav",
    "uav_buffer", "uav_external", "use_prepass", "use_quad", "use_refractions", "uses_uav", "uv",
    "uv_baking", "uv_baking_offset", "viewport", "viewport_modifier_mask",
    "warn_if_rtv_was_flushed", "write",
];
