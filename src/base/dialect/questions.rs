//! Every question on which the versions of OGRE disagree. `answers.rs` has the answers.

/// Makes each question a field of [`Answers`], and a method of `Dialect` that reads the field.
macro_rules! questions {
    ($($(#[$doc:meta])* $question:ident,)*) => {
        pub(super) struct Answers {
            $(pub(super) $question: bool,)*
        }

        impl super::Dialect {$(
            $(#[$doc])*
            #[inline]
            pub(crate) fn $question(self) -> bool {
                self.answers().$question
            }
        )*}
    };
}

questions! {
    /// Is `$` by itself a word rather than a variable?
    lone_dollar_is_word,
    /// Does `pass $x` name the pass `$x`, rather than give it a header value?
    variable_can_be_name,
    /// Does a brace or colon that ends up as a value lose its text?
    punctuation_is_blank,
    /// Is a property without a value an error?
    rejects_bare_property,
    /// Is an import's missing target, or an import of a file with no objects, an error?
    rejects_failed_import,
    /// Do fonts and overlays go through the script compiler, and not through line parsers?
    compiles_fonts_and_overlays,
    /// Are an overlay's elements apart from templates, with names of their own and no heirs?
    keeps_templates_apart,
    /// Does a font's `type` count in any letter case?
    font_type_ignores_case,
    /// Is a font's colour anti-aliased unless its script says otherwise?
    antialiases_font_colour,
    /// Are deprecated forms worth a warning?
    reports_deprecations,
    /// Do a texture's options belong to the image, and so to every unit that shows it?
    shares_texture_options,
    /// Do texture aliases match a unit's name rather than a field of their own?
    alias_is_unit_name,
    /// Is every `cubic_texture` one cube map, whatever its last word?
    cube_maps_are_combined,
    /// Does a word that only starts with a number, such as the frame `2.png`, pass for a count?
    counts_are_prefixes,
    /// Is the quadratic term of `point_size_attenuation` left unread?
    drops_quadratic_attenuation,
    /// Are surplus, missing and unknown arguments errors where 1.10 passes over them?
    checks_arguments_strictly,
    /// Is a program that is declared inside a pass also bound to it?
    binds_inline_programs,
    /// Do `shadow_*_program_ref` blocks go to a generated shadow material?
    moves_shadow_programs,
    /// Are the `world_*_array` constants reported under their `bone_*` names?
    names_constants_after_bones,
    /// Does a named child override an unnamed base child by position?
    pairs_named_by_position,
    /// Is a quoted import target cut to four characters?
    cuts_quoted_import_target,
    /// Is a `pass` unnamed anywhere in a compositor, not only in a target?
    any_compositor_pass_is_unnamed,
    /// Does a bad word in a list of words give way to a default, rather than void the line?
    substitutes_bad_words,
    /// Does a bad shorthand in `separate_scene_blend` end the pass?
    bad_separate_blend_ends_pass,
    /// Is a material without a name built, as well as reported?
    builds_nameless_material,
    /// Are there compute passes, cube and array targets, and texture sheets for particles?
    has_newer_effects,
    /// May a cube's faces end in `_px`, `_nx` and so on, as well as in `_fr`, `_bk` and so on?
    names_faces_by_axis_too,
    /// Of two locations in one group that have a file of one name, does the later win?
    later_location_wins,
    /// Does the usual build know a file in a zip's subfolder by its file name alone?
    indexes_zips_by_file_name,
    /// Is a `Zip=` location that does not exist passed over, as a missing folder is?
    skips_missing_zip,
    /// Is `lod_distances` reported as an error, although it is applied?
    rejects_lod_distances,
    /// Does a cube that is `combinedUVW` use only the first of six names?
    combined_cube_has_one_image,
    /// Does a `content_type` other than `named` remove the unit's image?
    content_type_drops_image,
    /// Must a shared parameter have all of its values, if it has any?
    shared_params_need_all_values,
    /// Can a parameter have the type `subroutine`?
    has_subroutines,
    /// Does the usual build keep a resource group from seeing the others?
    isolates_groups,
    /// Does OGRE paste each shader's includes itself, whatever the language and the branch?
    pastes_every_include,
    /// Does a GLSL shader get `__VERSION__` and the `OGRE_` macros?
    defines_glsl_macros,
    /// Does `##` join two words in OGRE's preprocessor for GLSL?
    pastes_glsl_words,
    /// Does the scan for uniforms on legacy GL know `bool` and the types of GLSL 1.30 and later?
    scans_newer_glsl_types,
    /// Does `name[i]` find a uniform only if OGRE has listed that very element?
    lists_array_elements,
    /// Does the scan for uniforms drop the names after one that has a default value?
    stops_at_uniform_default,
    /// Can a program's header offer several languages, and an instruction set as one?
    has_language_lists,
    /// Does a unified program take the last delegate that is supported, and not the first?
    last_delegate_wins,
    /// Is an HLSL program unsupported unless it names a supported `target`?
    hlsl_needs_target,
    /// Do many builds read images with FreeImage, and others with stb_image?
    often_has_freeimage,
    /// Does the usual build read ASTC images?
    reads_astc_images,
    /// Can a mesh hold half floats and 10-bit integers?
    has_packed_vertices,
    /// Do a submesh's texture aliases change its material?
    applies_mesh_aliases,
    /// Are the words of `rtshader_system` blocks the ones that `check` knows?
    knows_shader_system_words,
    /// Are datablocks, compositor nodes and workspaces what it draws with?
    has_datablocks,
    /// Is any beginning of `import` or `set` that keyword?
    abbreviates_keywords,
    /// Is a `}` that closes nothing an error?
    counts_braces,
    /// Is an import of a file that does not exist an error?
    rejects_missing_import,
    /// Is it worth a warning where 14 and 1.10 pair children differently?
    warns_of_pairing,
    /// May a child of a base in a `.compositor` file be overridden twice?
    overrides_passes_freely,
    /// Is an integer decimal even if it starts with `0` or `0x`?
    reads_only_decimals,
    /// Does a line about a pass's blending set only what it names?
    keeps_blending_in_blocks,
    /// Is anisotropy a real number, and does `compare_func` switch comparing on?
    keeps_sampling_in_blocks,
    /// Can a `texture` line ask for a pixel format, or for every mipmap?
    converts_images,
    /// Can a compute program be in a high-level language?
    has_compute_programs,
    /// Can a mesh be in one of the formats that came with version 2.1?
    reads_v2_meshes,
    /// Must a material be defined before the particle system or element that names it?
    requires_materials,
    /// Can a number that is passed on as text, as a particle's are, start with `+`?
    converts_plus_sign,
    /// Is an emitter's `up` made from its direction and the x axis, wherever that can be done?
    turns_up_about_x,
    /// Is there a render system for legacy GL, with its own scan for uniforms?
    has_legacy_gl,
    /// Is a vector that is passed on as text read as far as it is needed, and a colour as far as
    /// it is right?
    converts_leading_numbers,
    /// Is `uint` mistaken for a bad `int` in `shared_params`?
    shared_params_lack_unsigned,
    /// Is it worth a warning that the rest of a `matrix4x4` with too few values is never set?
    warns_of_short_matrices,
    /// Does an import of a missing file lose every script that leads to it?
    loses_importers,
    /// Does it read OITD images?
    reads_oitd_images,
    /// Are `glslvk` and `hlslvk` the languages of its Vulkan back end?
    has_vulkan_languages,
    /// Does a GLSL program have a switch that has its includes pasted in?
    can_enable_includes,
    /// Does every program have the settings that came with the HLMS?
    has_hlms_programs,
    /// Is a class that it lacks one that it dropped, and not one that came later?
    has_dropped_classes,
}
