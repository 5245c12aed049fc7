//! What `check` finds in scripts that compile cleanly: the shader system's words, compositors'
//! textures, aliases, and abstract objects that nothing uses.

use ogre_script::Dialect;
use ogre_script::diagnostic::Levels;
use pretty_assertions::assert_eq;

use crate::{NONE, faults, group, in_pass, in_unit, told};

fn check(name: &str, text: &str) -> Vec<String> {
    told(&group(&[(name, text)]).allow_missing("*.png").build().check())
}

fn in_shader_system(line: &str) -> String {
    check("a.material", &in_pass(&format!("rtshader_system {{ {line}\n}}"))).concat()
}

#[test]
fn the_shader_system_takes_its_own_lines() {
    for line in [
        "lighting_stage per_pixel two_sided normalised",
        "lighting_stage normal_map a.png parallax",
        "lighting_stage metal_roughness texture a.png",
        "lighting_stage gbuffer normal_viewdepth diffuse_specular",
        "light_count 2",
        "transform_stage instanced 1",
        "hardware_skinning 24 2 dual_quaternion true false",
        "shadow_mapping filter pcf16 light_count 2",
        "triplanarTexturing 0.05 0.2 2 a.png b.png c.png",
        "image_based_lighting texture a.png luminance 4",
    ] {
        assert_eq!(in_shader_system(line), "", "{line}");
    }
    let unit = in_unit(
        "rtshader_system { layered_blend soft_light\nnormal_map parallax height_scale 0.1 }",
    );
    assert_eq!(check("a.material", &unit), NONE);
}

#[test]
fn the_shader_system_rejects_other_lines() {
    for (line, words) in [
        ("lighting_stage bumps.jpg tangent_space 0", "`per_pixel` or `normal_map`"),
        ("lighting_stage per_pixle", "did you mean `per_pixel`?"),
        ("lighting_stage normal_map", "missing-value"),
        ("lighting_stage normal_map a.png tangent", "rejects `tangent`"),
        ("lihgting_stage ffp", "did you mean `lighting_stage`?"),
        ("layered_blend add", "belongs in the block of a `texture_unit`"),
        ("hardware_skinning 24 5", "1 to 4 weights"),
        ("shadow_mapping filter", "needs more values"),
        ("shadow_mapping filtre pcf4", "rejects `filtre`"),
        ("light_count 1 0 0", "deprecated"),
    ] {
        assert!(in_shader_system(line).contains(words), "{line}: {}", in_shader_system(line));
    }
    let own_stage = in_pass("rtshader_system { my_stage on }");
    assert_eq!(
        told(&group(&[("a.material", &own_stage)]).allow_missing("my_*").build().check()),
        NONE
    );
    assert_eq!(
        told(&group(&[("a.material", &own_stage)]).dialect(Dialect::V1_10).build().check()),
        NONE
    );
}

#[test]
fn a_compositor_names_only_textures_that_exist() {
    let text = "compositor First { technique {
        texture shared 8 8 PF_R8G8B8 chain_scope
        texture own 8 8 PF_R8G8B8
    } }
    compositor Second { technique {
        texture scene 8 8 PF_R8G8B8
        texture_ref a First shared
        texture_ref b First own
        texture_ref c First shraed
        target scen { }
        target a { pass render_quad {
            input 0 scene
            input 1 sceen
        } }
    } }";
    let said = check("a.compositor", text);
    let said: Vec<_> = said.iter().map(|line| line.replace(" undefined-reference:", "")).collect();
    let throws =
        "so OGRE throws an exception when the compositor is enabled; did you mean `scene`?";
    assert_eq!(
        said,
        [
            "a.compositor:8 the texture `own` is local to the compositor `First`; give it \
             `chain_scope` or `global_scope` there"
                .to_owned(),
            "a.compositor:9 the compositor `First` has no texture `shraed`; did you mean `shared`?"
                .into(),
            format!("a.compositor:10 the technique has no texture `scen`, {throws}"),
            format!("a.compositor:13 the technique has no texture `sceen`, {throws}"),
        ]
    );
}

#[test]
fn an_alias_is_reported_if_no_material_that_has_the_line_has_its_unit() {
    let text = "material Base { set_texture_alias Paint a.png }
        material Tank : Base { technique { pass { texture_unit Paint { } } } }
        material Jeep : Tank { set_texture_alias paint b.png }";
    for dialect in [Dialect::V14, Dialect::V1_10] {
        let builder = group(&[("a.material", text)]).dialect(dialect).allow_missing("*.png");
        assert_eq!(
            told(&builder.levels(Levels::default().allow("deprecated")).build().check()),
            ["a.material:3 unmatched-alias: no texture unit of `Jeep` has the alias `paint`; \
              did you mean `Paint`?"]
        );
    }
}

#[test]
fn mistakes_in_an_unused_abstract_object_are_warnings_unless_an_heir_could_mend_them() {
    let text = "abstract pass Later {
        lighting of
        diffuse $tint
        ambeint 1 1 1
        vertex_program_ref NotYet { }
    }
    abstract vertex_program Shader glsl { }
    abstract pass Used { depth_write of }
    abstract pass Heir : Used { }
    material M { technique { pass : Used { } } }";
    let compiler =
        group(&[("a.material", text), ("a.compositor", "abstract pass P { material M }")]).build();
    assert_eq!(
        faults(compiler.check().diagnostics()),
        ["warning invalid-value 2", "warning unknown-property 4", "error invalid-value 8"]
    );
    assert_eq!(faults(compiler.compile().diagnostics()), ["error invalid-value 8"]);
}
