//! Every question on which the versions of OGRE disagree, with each version's answer.

/// Makes each question a method of `Dialect`. A new dialect does not compile until it has answered
/// them all.
macro_rules! questions {
    ($(
        $(#[$doc:meta])*
        $question:ident { v14: $v14:literal, v1_10: $v1_10:literal, next: $next:literal }
    )*) => {
        impl super::Dialect {$(
            $(#[$doc])*
            pub(crate) fn $question(self) -> bool {
                match self {
                    Self::V14 => $v14,
                    Self::V1_10 => $v1_10,
                    Self::Next => $next,
                }
            }
        )*}
    };
}

questions! {
    /// Is `$` by itself a word rather than a variable?
    lone_dollar_is_word { v14: true, v1_10: false, next: false }
    /// Does `pass $x` name the pass `$x`, rather than give it a header value?
    variable_can_be_name { v14: true, v1_10: false, next: false }
    /// Does a brace or colon that ends up as a value lose its text?
    punctuation_is_blank { v14: true, v1_10: false, next: false }
    /// Is a property without a value an error?
    rejects_bare_property { v14: true, v1_10: false, next: false }
    /// Is an import's missing target, or an import of a file with no objects, an error?
    rejects_failed_import { v14: true, v1_10: false, next: false }
    /// Do fonts and overlays go through the script compiler, and not through line parsers?
    compiles_fonts_and_overlays { v14: true, v1_10: false, next: false }
    /// Are an overlay's elements apart from templates, with names of their own and no heirs?
    keeps_templates_apart { v14: false, v1_10: true, next: true }
    /// Does a font's `type` count in any letter case?
    font_type_ignores_case { v14: false, v1_10: true, next: true }
    /// Is a font's colour anti-aliased unless its script says otherwise?
    antialiases_font_colour { v14: true, v1_10: false, next: false }
    /// Are deprecated forms worth a warning?
    reports_deprecations { v14: true, v1_10: false, next: false }
    /// Do a texture's options belong to the image, and so to every unit that shows it?
    shares_texture_options { v14: true, v1_10: false, next: false }
    /// Do texture aliases match a unit's name rather than a field of their own?
    alias_is_unit_name { v14: true, v1_10: false, next: false }
    /// Is every `cubic_texture` one cube map, whatever its last word?
    cube_maps_are_combined { v14: true, v1_10: false, next: false }
    /// Does a word that only starts with a number, such as the frame `2.png`, pass for a count?
    counts_are_prefixes { v14: true, v1_10: false, next: false }
    /// Is the quadratic term of `point_size_attenuation` left unread?
    drops_quadratic_attenuation { v14: true, v1_10: false, next: false }
    /// Are surplus, missing and unknown arguments errors where 1.10 passes over them?
    checks_arguments_strictly { v14: true, v1_10: false, next: false }
    /// Is a program that is declared inside a pass also bound to it?
    binds_inline_programs { v14: true, v1_10: false, next: false }
    /// Do `shadow_*_program_ref` blocks go to a generated shadow material?
    moves_shadow_programs { v14: true, v1_10: false, next: false }
    /// Are the `world_*_array` constants reported under their `bone_*` names?
    names_constants_after_bones { v14: true, v1_10: false, next: false }
    /// Does a named child override an unnamed base child by position?
    pairs_named_by_position { v14: false, v1_10: true, next: true }
    /// Is a quoted import target cut to four characters?
    cuts_quoted_import_target { v14: false, v1_10: true, next: false }
    /// Is a `pass` unnamed anywhere in a compositor, not only in a target?
    any_compositor_pass_is_unnamed { v14: false, v1_10: true, next: true }
    /// Does a bad word in a list of words give way to a default, rather than void the line?
    substitutes_bad_words { v14: false, v1_10: true, next: true }
    /// Does a bad shorthand in `separate_scene_blend` end the pass?
    bad_separate_blend_ends_pass { v14: false, v1_10: true, next: true }
    /// Is a material without a name built, as well as reported?
    builds_nameless_material { v14: false, v1_10: true, next: true }
    /// Are there compute passes, cube and array targets, and texture sheets for particles?
    has_newer_effects { v14: true, v1_10: false, next: false }
    /// May a cube's faces end in `_px`, `_nx` and so on, as well as in `_fr`, `_bk` and so on?
    names_faces_by_axis_too { v14: true, v1_10: false, next: false }
    /// Of two locations in one group that have a file of one name, does the later win?
    later_location_wins { v14: false, v1_10: true, next: true }
    /// Does the usual build know a file in a zip's subfolder by its file name alone?
    indexes_zips_by_file_name { v14: false, v1_10: true, next: true }
    /// Is a `Zip=` location that does not exist passed over, as a missing folder is?
    skips_missing_zip { v14: true, v1_10: false, next: false }
    /// Is `lod_distances` reported as an error, although it is applied?
    rejects_lod_distances { v14: false, v1_10: true, next: true }
    /// Does a cube that is `combinedUVW` use only the first of six names?
    combined_cube_has_one_image { v14: false, v1_10: true, next: true }
    /// Does a `content_type` other than `named` remove the unit's image?
    content_type_drops_image { v14: false, v1_10: true, next: true }
    /// Must a shared parameter have all of its values, if it has any?
    shared_params_need_all_values { v14: false, v1_10: true, next: true }
    /// Can a parameter have the type `subroutine`?
    has_subroutines { v14: false, v1_10: true, next: true }
    /// Does the usual build keep a resource group from seeing the others?
    isolates_groups { v14: true, v1_10: false, next: false }
    /// Does OGRE paste each shader's includes itself, whatever the language and the branch?
    pastes_every_include { v14: true, v1_10: false, next: false }
    /// Does a GLSL shader get `__VERSION__` and the `OGRE_` macros?
    defines_glsl_macros { v14: true, v1_10: false, next: false }
    /// Does `##` join two words in OGRE's preprocessor for GLSL?
    pastes_glsl_words { v14: true, v1_10: false, next: false }
    /// Does that preprocessor pass over the other branches of a conditional once it has taken one?
    takes_one_glsl_branch { v14: true, v1_10: false, next: false }
    /// Does that preprocessor leave a macro's name alone if it needs arguments and has none?
    keeps_uncalled_glsl_macros { v14: true, v1_10: false, next: false }
    /// Does a program whose shader fails make its technique unsupported, so that another is used?
    drops_failed_programs { v14: true, v1_10: false, next: false }
    /// Does GL3Plus link each stage by itself as it loads, and ask the driver for the uniforms?
    links_stages_apart { v14: true, v1_10: false, next: false }
    /// Do we have the full list of the shader headers that come with it?
    has_known_shader_headers { v14: true, v1_10: false, next: false }
    /// Does the scan for uniforms on legacy GL know `bool` and the types of GLSL 1.30 and later?
    scans_newer_glsl_types { v14: true, v1_10: false, next: false }
    /// Does `name[i]` find a uniform only if OGRE has listed that very element?
    lists_array_elements { v14: false, v1_10: true, next: true }
    /// Does the scan for uniforms drop the names after one that has a default value?
    stops_at_uniform_default { v14: true, v1_10: false, next: false }
    /// Can a program's header offer several languages, and an instruction set as one?
    has_language_lists { v14: true, v1_10: false, next: false }
    /// Does a unified program take the last delegate that is supported, and not the first?
    last_delegate_wins { v14: false, v1_10: true, next: true }
    /// Is an HLSL program unsupported unless it names a supported `target`?
    hlsl_needs_target { v14: false, v1_10: true, next: true }
    /// Do many builds read images with FreeImage, and others with stb_image?
    often_has_freeimage { v14: false, v1_10: true, next: true }
    /// Does the usual build read ASTC images?
    reads_astc_images { v14: true, v1_10: false, next: false }
    /// Does the usual build read KTX and PKM images?
    reads_etc_images { v14: true, v1_10: true, next: false }
    /// Does an image go to the codec that knows its content, whatever its extension says?
    finds_codec_by_content { v14: false, v1_10: false, next: true }
    /// Can a mesh hold half floats and 10-bit integers?
    has_packed_vertices { v14: true, v1_10: false, next: true }
    /// Do a submesh's texture aliases change its material?
    applies_mesh_aliases { v14: false, v1_10: true, next: false }
    /// Is a skeleton known to be refused if it has more than 256 bones?
    limits_bones { v14: true, v1_10: true, next: false }
    /// Are the pixel formats that its DDS codec takes the ones that `check` knows?
    knows_dds_formats { v14: true, v1_10: true, next: false }
    /// Do a point's size, a line's width and an array of images each need the render system's
    /// support?
    checks_pass_capabilities { v14: true, v1_10: false, next: false }
    /// Does its Vulkan back end lack geometry, tessellation and compute programs?
    vulkan_lacks_stages { v14: true, v1_10: true, next: false }
    /// Is a `?` drawn for a letter that the font lacks, rather than nothing?
    substitutes_glyphs { v14: true, v1_10: false, next: false }
    /// Are the words of `rtshader_system` blocks the ones that `check` knows?
    knows_shader_system_words { v14: true, v1_10: false, next: false }
    /// Are datablocks, compositor nodes and workspaces what it draws with?
    has_datablocks { v14: false, v1_10: false, next: true }
    /// Is any beginning of `import` or `set` that keyword?
    abbreviates_keywords { v14: false, v1_10: false, next: true }
    /// Is a `}` that closes nothing an error?
    counts_braces { v14: true, v1_10: true, next: false }
    /// Is an import of a file that does not exist an error?
    rejects_missing_import { v14: true, v1_10: false, next: true }
    /// Is it worth a warning where 14 and 1.10 pair children differently?
    warns_of_pairing { v14: true, v1_10: true, next: false }
    /// May a child of a base in a `.compositor` file be overridden twice?
    overrides_passes_freely { v14: false, v1_10: false, next: true }
    /// Is an integer decimal even if it starts with `0` or `0x`?
    reads_only_decimals { v14: false, v1_10: false, next: true }
    /// Does a line about a pass's blending set only what it names?
    keeps_blending_in_blocks { v14: false, v1_10: false, next: true }
    /// Is anisotropy a real number, and does `compare_func` switch comparing on?
    keeps_sampling_in_blocks { v14: false, v1_10: false, next: true }
    /// Can a `texture` line ask for a pixel format, or for every mipmap?
    converts_images { v14: true, v1_10: true, next: false }
    /// Can a compute program be in a high-level language?
    has_compute_programs { v14: true, v1_10: true, next: false }
    /// Can a mesh be in one of the formats that came with version 2.1?
    reads_v2_meshes { v14: false, v1_10: false, next: true }
    /// Must a material be defined before the particle system or element that names it?
    requires_materials { v14: true, v1_10: true, next: false }
    /// Can a number that is passed on as text, as a particle's are, start with `+`?
    converts_plus_sign { v14: true, v1_10: true, next: false }
    /// Is an emitter's `up` made from its direction and the x axis, wherever that can be done?
    turns_up_about_x { v14: false, v1_10: false, next: true }
    /// Is there a render system for legacy GL, with its own scan for uniforms?
    has_legacy_gl { v14: true, v1_10: true, next: false }
    /// Is a vector that is passed on as text read as far as it is needed, and a colour as far as
    /// it is right?
    converts_leading_numbers { v14: false, v1_10: false, next: true }
    /// Is `uint` mistaken for a bad `int` in `shared_params`?
    shared_params_lack_unsigned { v14: false, v1_10: false, next: true }
    /// Is it worth a warning that the rest of a `matrix4x4` with too few values is never set?
    warns_of_short_matrices { v14: false, v1_10: false, next: true }
    /// Does an import of a missing file lose every script that leads to it?
    loses_importers { v14: false, v1_10: false, next: true }
    /// Does it read OITD images?
    reads_oitd_images { v14: false, v1_10: false, next: true }
    /// Are `glslvk` and `hlslvk` the languages of its Vulkan back end?
    has_vulkan_languages { v14: false, v1_10: false, next: true }
    /// Does a GLSL program have a switch that has its includes pasted in?
    can_enable_includes { v14: false, v1_10: false, next: true }
    /// Does every program have the settings that came with the HLMS?
    has_hlms_programs { v14: false, v1_10: false, next: true }
    /// Is a class that it lacks one that it dropped, and not one that came later?
    has_dropped_classes { v14: false, v1_10: false, next: true }
}
