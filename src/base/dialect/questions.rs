//! Every behaviour in which the versions of OGRE differ, as a question that each version answers.

/// Turns each question into a method of `Dialect`. After a dialect is added, the crate does not
/// compile until every question has an answer for it.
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
    /// Does a brace or colon that is parsed as a value have empty text?
    punctuation_is_blank { v14: true, v1_10: false, next: false }
    /// Is a property without a value an error?
    rejects_bare_property { v14: true, v1_10: false, next: false }
    /// Is it an error to import an object that the file lacks, or a file that has no objects?
    rejects_failed_import { v14: true, v1_10: false, next: false }
    /// Are fonts and overlays read by the script compiler, rather than by line-based parsers?
    compiles_fonts_and_overlays { v14: true, v1_10: false, next: false }
    /// Are the elements inside an overlay kept apart from templates, so that they have their own
    /// namespace and cannot be inherited from?
    keeps_templates_apart { v14: false, v1_10: true, next: true }
    /// Is the value of a font's `type` case-insensitive?
    font_type_ignores_case { v14: false, v1_10: true, next: true }
    /// Is a font's colour anti-aliased unless its script says otherwise?
    antialiases_font_colour { v14: true, v1_10: false, next: false }
    /// Should deprecated syntax get a warning?
    reports_deprecations { v14: true, v1_10: false, next: false }
    /// Are a texture's options stored on the image, and so shared by every unit that uses it?
    shares_texture_options { v14: true, v1_10: false, next: false }
    /// Are texture aliases matched against a unit's name, rather than against a separate field?
    alias_is_unit_name { v14: true, v1_10: false, next: false }
    /// Is every `cubic_texture` a single cube map, whatever its last word says?
    cube_maps_are_combined { v14: true, v1_10: false, next: false }
    /// Is a word that only starts with a number, such as the frame `2.png`, accepted as a count?
    counts_are_prefixes { v14: true, v1_10: false, next: false }
    /// Is the quadratic term of `point_size_attenuation` ignored?
    drops_quadratic_attenuation { v14: true, v1_10: false, next: false }
    /// Are the extra, missing and unknown arguments that 1.10 ignores reported as errors?
    checks_arguments_strictly { v14: true, v1_10: false, next: false }
    /// Is a program that is declared inside a pass also bound to that pass?
    binds_inline_programs { v14: true, v1_10: false, next: false }
    /// Are `shadow_*_program_ref` blocks moved to a generated shadow material?
    moves_shadow_programs { v14: true, v1_10: false, next: false }
    /// Are the `world_*_array` constants reported under their `bone_*` names?
    names_constants_after_bones { v14: true, v1_10: false, next: false }
    /// Can a named child override an unnamed child of the base by position?
    pairs_named_by_position { v14: false, v1_10: true, next: true }
    /// Is a quoted import target truncated to four characters?
    cuts_quoted_import_target { v14: false, v1_10: true, next: false }
    /// Does a `pass` take a type instead of a name anywhere in a compositor, not only in a target?
    any_compositor_pass_is_unnamed { v14: false, v1_10: true, next: true }
    /// Is an invalid word in a list replaced by a default, rather than making the whole line
    /// invalid?
    substitutes_bad_words { v14: false, v1_10: true, next: true }
    /// Does an invalid shorthand in `separate_scene_blend` cause the rest of the pass to be
    /// skipped?
    bad_separate_blend_ends_pass { v14: false, v1_10: true, next: true }
    /// Is a material without a name still built after the error is reported?
    builds_nameless_material { v14: false, v1_10: true, next: true }
    /// Does the version have compute passes, cube and array targets, and particle texture sheets?
    has_newer_effects { v14: true, v1_10: false, next: false }
    /// Can the images of a cube's faces end in `_px`, `_nx` and so on, as well as in `_fr`, `_bk`
    /// and so on?
    names_faces_by_axis_too { v14: true, v1_10: false, next: false }
    /// If two locations in a group have a file of the same name, does the later location win?
    later_location_wins { v14: false, v1_10: true, next: true }
    /// Does the usual build find a file in a subfolder of a zip by its file name alone?
    indexes_zips_by_file_name { v14: false, v1_10: true, next: true }
    /// Is a `Zip=` location that does not exist skipped, like a missing folder?
    skips_missing_zip { v14: true, v1_10: false, next: false }
    /// Is `lod_distances` reported as an error, although it is applied?
    rejects_lod_distances { v14: false, v1_10: true, next: true }
    /// Does a `combinedUVW` cube map use only the first of its six image names?
    combined_cube_has_one_image { v14: false, v1_10: true, next: true }
    /// Does a `content_type` other than `named` remove the unit's image?
    content_type_drops_image { v14: false, v1_10: true, next: true }
    /// Must a shared parameter be given either all of its values or none?
    shared_params_need_all_values { v14: false, v1_10: true, next: true }
    /// Can a parameter have the type `subroutine`?
    has_subroutines { v14: false, v1_10: true, next: true }
    /// Does the usual build prevent a resource group from using the resources of other groups?
    isolates_groups { v14: true, v1_10: false, next: false }
    /// Does OGRE expand a shader's includes itself, in every language and even in inactive
    /// branches?
    pastes_every_include { v14: true, v1_10: false, next: false }
    /// Does OGRE define `__VERSION__` and the `OGRE_` macros for a GLSL shader?
    defines_glsl_macros { v14: true, v1_10: false, next: false }
    /// Does OGRE's GLSL preprocessor support token pasting with `##`?
    pastes_glsl_words { v14: true, v1_10: false, next: false }
    /// Does OGRE's GLSL preprocessor skip the remaining branches of a conditional once it has taken
    /// a branch?
    takes_one_glsl_branch { v14: true, v1_10: false, next: false }
    /// Does OGRE's GLSL preprocessor leave the name of a function-like macro unchanged when it is
    /// used without arguments?
    keeps_uncalled_glsl_macros { v14: true, v1_10: false, next: false }
    /// Does a shader that fails to compile make its technique unsupported, so that OGRE falls back
    /// to another technique?
    drops_failed_programs { v14: true, v1_10: false, next: false }
    /// Does GL3Plus link each stage separately when it loads, and query the driver for the
    /// uniforms?
    links_stages_apart { v14: true, v1_10: false, next: false }
    /// Does this crate have the full list of the shader headers that ship with the version?
    has_known_shader_headers { v14: true, v1_10: false, next: false }
    /// Does the uniform scanner of legacy GL recognise `bool` and the types of GLSL 1.30 and later?
    scans_newer_glsl_types { v14: true, v1_10: false, next: false }
    /// Does `name[i]` match a uniform only if OGRE has listed that exact array element?
    lists_array_elements { v14: false, v1_10: true, next: true }
    /// Does the uniform scanner drop the names that follow a uniform with a default value?
    stops_at_uniform_default { v14: true, v1_10: false, next: false }
    /// Can a program's header list several languages, and use an instruction set as a language?
    has_language_lists { v14: true, v1_10: false, next: false }
    /// Does a unified program use its last supported delegate, rather than its first?
    last_delegate_wins { v14: false, v1_10: true, next: true }
    /// Is an HLSL program unsupported unless it names a supported `target`?
    hlsl_needs_target { v14: false, v1_10: true, next: true }
    /// Do many builds read images with FreeImage, while others use stb_image?
    often_has_freeimage { v14: false, v1_10: true, next: true }
    /// Does the usual build read ASTC images?
    reads_astc_images { v14: true, v1_10: false, next: false }
    /// Does the usual build read KTX and PKM images?
    reads_etc_images { v14: true, v1_10: true, next: false }
    /// Is an image's codec chosen by the file's content, regardless of its extension?
    finds_codec_by_content { v14: false, v1_10: false, next: true }
    /// Can a mesh hold half floats and 10-bit integers?
    has_packed_vertices { v14: true, v1_10: false, next: true }
    /// Does a track hold its last keyframe, rather than interpolate back towards its first?
    #[cfg(feature = "export")]
    holds_last_keyframe { v14: true, v1_10: false, next: false }
    /// Do a submesh's texture aliases change its material?
    applies_mesh_aliases { v14: false, v1_10: true, next: false }
    /// Is the version known to reject a skeleton that has more than 256 bones?
    limits_bones { v14: true, v1_10: true, next: false }
    /// Does `check` know which pixel formats the version's DDS codec accepts?
    knows_dds_formats { v14: true, v1_10: true, next: false }
    /// Do point sizes, line widths and texture arrays each require a capability of the render
    /// system?
    checks_pass_capabilities { v14: true, v1_10: false, next: false }
    /// Does the Vulkan back end lack geometry, tessellation and compute programs?
    vulkan_lacks_stages { v14: true, v1_10: true, next: false }
    /// Is a character that the font lacks drawn as `?`, rather than left out?
    substitutes_glyphs { v14: true, v1_10: false, next: false }
    /// Does `check` know the keywords of the version's `rtshader_system` blocks?
    knows_shader_system_words { v14: true, v1_10: false, next: false }
    /// Does a `lighting_stage normal_map` replace an earlier one, rather than add a texture unit?
    replaces_normal_maps { v14: false, v1_10: true, next: true }
    /// Does the version render with datablocks, compositor nodes and workspaces?
    has_datablocks { v14: false, v1_10: false, next: true }
    /// Is any prefix of `import` or `set` accepted as that keyword?
    abbreviates_keywords { v14: false, v1_10: false, next: true }
    /// Is an unmatched `}` an error?
    counts_braces { v14: true, v1_10: true, next: false }
    /// Is an import of a file that does not exist an error?
    rejects_missing_import { v14: true, v1_10: false, next: true }
    /// Should there be a warning when OGRE 14 and 1.10 would pair an object's children with those
    /// of its base differently?
    warns_of_pairing { v14: true, v1_10: true, next: false }
    /// Can a child of a base in a `.compositor` file be overridden twice without an error?
    overrides_passes_freely { v14: false, v1_10: false, next: true }
    /// Is an integer decimal even if it starts with `0` or `0x`?
    reads_only_decimals { v14: false, v1_10: false, next: true }
    /// Does each blending property of a pass change only its own setting, and no related one?
    keeps_blending_in_blocks { v14: false, v1_10: false, next: true }
    /// Is anisotropy a real number, and does `compare_func` also enable the comparison?
    keeps_sampling_in_blocks { v14: false, v1_10: false, next: true }
    /// Can a `texture` line request a pixel format, or unlimited mipmaps?
    converts_images { v14: true, v1_10: true, next: false }
    /// Can a compute program be in a high-level language?
    has_compute_programs { v14: true, v1_10: true, next: false }
    /// Can a mesh be in one of the formats that Ogre-Next 2.1 introduced?
    reads_v2_meshes { v14: false, v1_10: false, next: true }
    /// Must a material be defined before the particle system or overlay element that uses it?
    requires_materials { v14: true, v1_10: true, next: false }
    /// Can a number that OGRE passes on as a string, such as a particle parameter, start with `+`?
    converts_plus_sign { v14: true, v1_10: true, next: false }
    /// Is an emitter's `up` vector derived from its direction and the x axis whenever possible?
    turns_up_about_x { v14: false, v1_10: false, next: true }
    /// Does the version have the legacy GL render system, with its own uniform scanner?
    has_legacy_gl { v14: true, v1_10: true, next: false }
    /// When a value is passed on as a string, does a vector ignore extra numbers, and does a colour
    /// keep the components before the first invalid one?
    converts_leading_numbers { v14: false, v1_10: false, next: true }
    /// Is `uint` in `shared_params` misread as a malformed `int` type?
    shared_params_lack_unsigned { v14: false, v1_10: false, next: true }
    /// Should a `matrix4x4` with too few values get a warning that the rest are never set?
    warns_of_short_matrices { v14: false, v1_10: false, next: true }
    /// Does importing a missing file discard every script that imports it, directly or indirectly?
    loses_importers { v14: false, v1_10: false, next: true }
    /// Does the version read OITD images?
    reads_oitd_images { v14: false, v1_10: false, next: true }
    /// Does the Vulkan back end use the languages `glslvk` and `hlslvk`?
    has_vulkan_languages { v14: false, v1_10: false, next: true }
    /// Does a GLSL program have a setting that makes OGRE expand its includes?
    can_enable_includes { v14: false, v1_10: false, next: true }
    /// Does every program have the settings that were introduced with the HLMS?
    has_hlms_programs { v14: false, v1_10: false, next: true }
    /// If the version lacks a class, is that because the class was removed, rather than added
    /// later?
    has_dropped_classes { v14: false, v1_10: false, next: true }
}
