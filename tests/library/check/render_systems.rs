//! Materials that a render system cannot draw.

use ogre_script::diagnostic::Levels;
use ogre_script::pipeline::{Plugin, RenderSystem};
use ogre_script::{CompilerBuilder, Dialect};
use pretty_assertions::assert_eq;

use crate::{group, told};

const SYSTEMS: [&str; 7] = ["gl", "gl3plus", "gles2", "d3d9", "d3d11", "metal", "vulkan"];
const BOTH: &str = "pass { vertex_program_ref V { }\nfragment_program_ref F { } }";

/// `V` and `F` have this header and these settings. Their shader is made at run time.
fn project(header: &str, settings: &str, techniques: &[&str]) -> CompilerBuilder {
    let programs = [("vertex", "V"), ("fragment", "F")].map(|(stage, name)| {
        format!("{stage}_program {name} {header} {{ source s\n{settings}\n}}\n")
    });
    let techniques: String =
        techniques.iter().map(|body| format!("technique {{ {body} }}\n")).collect();
    group(&[
        ("a.program", &programs.concat()),
        ("a.material", &format!("material M {{\n{techniques}}}")),
    ])
    .allow_missing("s")
    .levels(Levels::default().allow("deprecated"))
}

fn drawn_on(project: impl Fn() -> CompilerBuilder) -> String {
    let draws = |name: &&str| {
        told(&project().render_system(name.parse().unwrap()).build().check()).is_empty()
    };
    SYSTEMS.into_iter().filter(draws).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_language_and_profile_has_its_render_systems() {
    for (header, settings, systems) in [
        ("glsl", "", "gl gl3plus"),
        ("glsl", "syntax glsl150", "gl3plus"),
        ("glsl glsles hlsl glslang", "", "gl gl3plus gles2 d3d9 d3d11 vulkan"),
        ("hlsl", "target vs_5_0", "d3d11"),
        ("cg", "profiles ps_2_0 arbfp1", "gl d3d9 d3d11"),
        ("cg", "profiles glslf", "gl gl3plus"),
        ("cg", "", ""),
        ("asm", "syntax arbfp1", "gl"),
        ("metal", "", "metal"),
    ] {
        assert_eq!(drawn_on(|| project(header, settings, &[BOTH])), systems, "{header} {settings}");
    }
    assert_eq!(drawn_on(|| project("hlsl glsl", "", &[BOTH]).dialect(Dialect::V1_10)), "");
}

#[test]
fn the_warning_names_the_program_and_what_it_is_in() {
    let lens = project("cg", "profiles ps_2_0", &[BOTH]).render_system(RenderSystem::Gl);
    assert_eq!(
        told(&lens.build().check()),
        ["a.material:1 no-supported-technique: `M` has no technique that gl supports, so it is \
            drawn blank: the program `V` is written in `cg` with `profiles ps_2_0`; add a \
            technique, or a delegate, that gl supports"]
    );
}

#[test]
fn cg_counts_as_loaded_until_the_plugins_are_named() {
    let cg = || project("cg", "profiles arbvp1", &[BOTH]);
    assert_eq!(drawn_on(cg), "gl");
    assert_eq!(drawn_on(|| cg().plugin(Plugin::Rtss)), "");
    assert_eq!(drawn_on(|| cg().plugin(Plugin::Rtss).plugin(Plugin::Cg)), "gl");
}

#[test]
fn a_pass_without_programs_needs_fixed_function_or_the_shader_system() {
    let fixed = || project("glsl", "", &["pass { }"]);
    assert_eq!(drawn_on(fixed), "gl d3d9");
    assert_eq!(drawn_on(|| fixed().plugin(Plugin::Rtss)), SYSTEMS.join(" "));
    let said = told(&fixed().render_system(RenderSystem::Vulkan).build().check()).concat();
    assert!(said.contains("no-fixed-function: `M` has a pass with no programs"), "{said}");
    // A fallback that is not drawn does no harm.
    assert_eq!(drawn_on(|| project("glsl", "", &[BOTH, "pass { }"])), "gl gl3plus d3d9");
    assert_eq!(drawn_on(|| project("glsl", "", &["pass { fragment_program_ref F { } }"])), "gl");
}

#[test]
fn a_unified_program_needs_one_delegate_and_may_lead_back_to_itself() {
    let programs = "fragment_program Dx hlsl { source s }
        fragment_program F unified { delegate F\ndelegate Dx }
        material M { technique { pass { fragment_program_ref F { } } } }";
    let project = || group(&[("a.material", programs)]).allow_missing("s");
    assert_eq!(crate::faults(project().build().check().diagnostics()), ["error delegate-cycle 2"]);
    assert_eq!(drawn_on(|| project().levels(Levels::default().allow("delegate-cycle"))), "d3d9");
}

#[test]
fn some_settings_need_the_render_systems_support() {
    let with = |lines: &str| {
        let pass = format!("pass {{\n{lines}\n}}");
        project("glsl", "", &[&pass]).plugin(Plugin::Rtss)
    };
    assert_eq!(drawn_on(|| with("line_width 0.5")), "gl gl3plus gles2");
    assert_eq!(drawn_on(|| with("point_size 8")), "gl gl3plus gles2 d3d9 metal vulkan");
    assert_eq!(drawn_on(|| with("point_size 8").dialect(Dialect::V1_10)), SYSTEMS.join(" "));
    let array = "texture_unit { texture s 2d_array }";
    assert_eq!(drawn_on(|| with(array)), "gl gl3plus gles2 d3d11 metal vulkan");
}

#[test]
fn each_stage_has_its_render_systems() {
    const LANGUAGES: &str = "glsl glsles hlsl metal glslang";
    for (stage, systems) in [
        ("geometry", "gl gl3plus d3d11"),
        ("tessellation_hull", "gl3plus d3d11"),
        ("compute", "gl3plus d3d11 metal"),
        ("mesh", "gl3plus vulkan"),
    ] {
        let stages = ["vertex", "fragment", stage];
        let programs =
            stages.map(|stage| format!("{stage}_program {stage} {LANGUAGES} {{ source s }}\n"));
        let uses = stages.map(|stage| format!("{stage}_program_ref {stage} {{ }}\n"));
        let script = programs.concat() + &crate::in_pass(&uses.concat());
        assert_eq!(drawn_on(|| group(&[("a.material", &script)]).allow_missing("s")), systems);
    }
}

#[test]
fn a_choice_of_delegate_does_not_depend_on_which_material_comes_first() {
    let programs = "fragment_program Dx hlsl { source s }
        fragment_program A unified { delegate B\ndelegate Dx }
        fragment_program B unified { delegate A }
        material First { technique { pass { fragment_program_ref A { } } } }
        material M { technique { pass { fragment_program_ref B { } } } }";
    let project = || group(&[("a.material", programs)]).allow_missing("s");
    assert_eq!(drawn_on(|| project().levels(Levels::default().allow("delegate-cycle"))), "d3d9");
}
