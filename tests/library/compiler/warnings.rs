//! Where OGRE silently does something else than the text says.

use ogre_script::Dialect;
use pretty_assertions::assert_eq;

use crate::{NONE, compile, faults, in_pass, in_unit};

fn emitter(lines: &str) -> String {
    format!("particle_system P {{ emitter Box {{\n{lines}\n}} }}")
}

#[test]
fn each_surprise_gets_one_warning() {
    let cases = [
        (in_pass("alpha_rejection greater 0.5"), "misread-number 2"),
        (in_pass("alpha_rejection greater 300"), "misread-number 2"),
        (in_pass("max_lights 010"), "misread-number 2"),
        (in_pass("light_mask 0x10000"), "misread-number 2"),
        (in_pass("point_size_attenuation on 1 0 2"), "ignored-value 2"),
        (in_pass("depth_bias 1 steep"), "ignored-value 2"),
        (in_pass("alpha_to_coverage on\nalpha_rejection greater 9"), "overridden-setting 3"),
        (in_pass("\"note\" lighting off"), "ignored-text 2"),
        (in_unit("colour_op_ex add src_manual src_manual 1 0 0 0 1 0"), "ignored-value 2"),
        (in_unit("anim_texture 1.png 2.png 3.png 9"), "misread-number 2"),
        (in_unit("transform 1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\nscale 2 2"), "overridden-setting 3"),
        (
            format!("sampler S {{ }} {}", in_unit("sampler_ref S\nfiltering none")),
            "overridden-setting 3",
        ),
        ("material M { technique {\ngpu_vendor_rule exclude ati } }".to_owned(), "ignored-value 2"),
        ("material Old Wall { }".to_owned(), "ignored-value 1"),
        ("technique T { }".to_owned(), "top-level-stray 1"),
        (
            "particle_system P { billboard_type oriented_self\nrenderer billboard }".to_owned(),
            "overridden-setting 2",
        ),
        (emitter("direction 0 1"), "ignored-value 2"),
        (emitter("emission_rate lots"), "ignored-value 2"),
        (
            "overlay_element E TextArea { char_height 16\nmetrics_mode pixels }".to_owned(),
            "overridden-setting 2",
        ),
        ("overlay_element E Panel {\nvisible off }".to_owned(), "ignored-value 2"),
        (
            "compositor C { technique { target_output { pass clear {\ncheck on } } } }".to_owned(),
            "ignored-value 2",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(faults(compile(&text).diagnostics()), [format!("warning {expected}")], "{text}");
    }
}

#[test]
fn harmless_oddities_get_none() {
    let cases = [
        in_pass("diffuse 0.5f 0.5f, 1;"),
        in_pass("max_lights 4.0"),
        in_pass("set $on off lighting $on"),
        "material M { } ;".to_owned(),
        "technique T { }\nmaterial M { technique : T { } }".to_owned(),
        "vertex_program V glsl { source v\ndefault_params { param_named a float2 1 2 0 0 } }"
            .to_owned(),
        emitter("direction \"0 1 0\""),
    ];
    for text in cases {
        assert_eq!(faults(compile(&text).diagnostics()), NONE, "{text}");
    }
}

#[test]
fn what_only_14_rejects_is_a_warning_in_1_10() {
    let old = ogre_script::Compiler::builder().dialect(Dialect::V1_10).build();
    for text in [
        in_pass("lighting"),
        in_unit("texture a.png sharp"),
        "\nimport * from nowhere.material".to_owned(),
    ] {
        let severities = [compile(&text), old.compile_source(text.as_str())].map(|compiled| {
            compiled.diagnostics().iter().map(|fault| fault.is_error()).collect::<Vec<_>>()
        });
        assert_eq!(severities, [[true], [false]], "{text}");
    }
}
