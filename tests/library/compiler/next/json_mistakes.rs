//! What Ogre-Next skips or refuses in a `.material.json`.

use ogre_script::mend::Fixes;
use pretty_assertions::assert_eq;

use super::{JSON_FILE, compile_json, project};
use crate::{NONE, faults, names, revised};

/// In `members`, a single quotation mark stands for a double one.
fn in_pbs(members: &str) -> String {
    let blocks = "'samplers': { 'Tiled': {} }";
    format!("{{ {blocks}, 'pbs': {{ 'A': {{\n{members}\n}} }} }}").replace('\'', "\"")
}

fn fixed(text: &str, fixes: Fixes) -> String {
    let files = [(JSON_FILE, text), ("a.png", crate::IMAGE)];
    revised(&project(&files).fix(fixes), JSON_FILE, text)
}

#[test]
fn each_silent_mistake_is_a_warning_with_its_fix() {
    for (wrong, right, code) in [
        ("'difuse': {}", "'diffuse': {}", "unknown-property"),
        ("'Roughness': {}", "'roughness': {}", "unknown-property"),
        ("'normal': { 'textur': 'a.png' }", "'normal': { 'texture': 'a.png' }", "unknown-property"),
        ("'workflow': 'metalic'", "'workflow': 'metallic'", "ignored-value"),
        (
            "'transparency': { 'mode': 'fade' }",
            "'transparency': { 'mode': 'Fade' }",
            "ignored-value",
        ),
        ("'alpha_test': ['always_fail']", "'alpha_test': ['never']", "ignored-value"),
        ("'alpha_test': 'greater'", "'alpha_test': ['greater']", "ignored-value"),
        ("'roughness': 0.2", "'roughness': { 'value': 0.2 }", "ignored-value"),
        ("'normal': 'a.png'", "'normal': { 'texture': 'a.png' }", "ignored-value"),
        ("'roughness': { 'value': '0.2' }", "'roughness': { 'value': 0.2 }", "ignored-value"),
        ("'specular': { 'value': 1 }", "'specular': { 'value': [1, 1, 1] }", "ignored-value"),
        ("'two_sided': 1", "'two_sided': true", "ignored-value"),
        ("'normal': { 'uv': 1.0 }", "'normal': { 'uv': 1 }", "ignored-value"),
        (
            "'normal': { 'sampler': 'Tield' }",
            "'normal': { 'sampler': 'Tiled' }",
            "undefined-reference",
        ),
    ] {
        let (wrong, right) = (in_pbs(wrong), in_pbs(right));
        assert_eq!(
            faults(compile_json(&wrong).diagnostics()),
            [format!("warning {code} 2")],
            "{wrong}"
        );
        assert_eq!(fixed(&wrong, Fixes::Safe), wrong);
        assert_eq!(fixed(&wrong, Fixes::SafeAndUnsafe), right);
    }
}

#[test]
fn what_has_no_effect_is_a_warning_that_says_what_to_do() {
    for (members, help) in [
        ("'diffuse_map': 'a.png'", "`texture` within `diffuse`"),
        ("'cull_mode': 'none'", "`macroblocks`"),
        ("'macroblock': 'Elsewhere'", "this file's `macroblocks`"),
        ("'metalness': { 'value': 1 }", "\"workflow\": \"metallic\""),
        ("'diffuse': { 'grayscale': true }", "add `texture`"),
        ("'diffuse': { 'value': [1, 1] }", "uses 0"),
        ("'fresnel': { 'value': [0.1, 0.2, 0.3] }", "`coloured`"),
        ("'brdf': 'default', 'brdf': 'blinn_phong'", "remove one"),
        ("'specular': { 'texture': 'a' }, 'fresnel': { 'texture': 'b' }", "remove one"),
        (
            "'detail_diffuse1': { 'scale': [2, 2] }, 'detail_normal1': {}",
            "give both the same values",
        ),
    ] {
        let compiled = compile_json(&in_pbs(members));
        let [warning] = compiled.diagnostics() else { panic!("{members}: {compiled:?}") };
        assert!(!warning.is_error() && warning.help().unwrap().contains(help), "{warning:?}");
    }
}

#[test]
fn remarks_and_an_opaque_alpha_are_no_mistakes() {
    let members =
        "'//': 'Old.', '#two_sided': true, 'comment': 1, 'specular': { 'value': [1, 1, 1, 1] }";
    assert_eq!(faults(compile_json(&in_pbs(members)).diagnostics()), NONE);
}

#[test]
fn a_misspelt_key_is_not_made_into_a_repeat() {
    let text = in_pbs("'difuse': { 'value': [0, 0, 0] }, 'diffuse': {}");
    assert_eq!(fixed(&text, Fixes::SafeAndUnsafe), text);
}

#[test]
fn a_section_that_is_misnamed_defines_nothing() {
    let section = |name| format!("{{ \"{name}\": {{ \"A\": {{}} }} }}");
    for (wrong, right) in [("PBS", "pbs"), ("Unlit", "unlit"), ("sampler", "samplers")] {
        let compiled = compile_json(&section(wrong));
        assert_eq!(faults(compiled.diagnostics()), ["warning unknown-class 1"]);
        assert!(compiled.definitions().is_empty() && compiled.untyped().is_empty());
        assert_eq!(fixed(&section(wrong), Fixes::SafeAndUnsafe), section(right));
    }
    let outside = compile_json(r#"{ "Brick": { "diffuse": {} } }"#);
    assert!(outside.diagnostics()[0].help().unwrap().contains("within `pbs`"));
}

#[test]
fn blocks_have_their_mistakes_too() {
    let text = r#"{ "macroblocks": { "M": { "depth_func": "less" }, "N": { "depth_check": 0 } },
        "blendblocks": { "B": { "src_blend_factor": "dest_colour" } } }"#;
    let mended =
        text.replace("_func", "_function").replace(": 0", ": false").replace("dest_", "dst_");
    assert_eq!(fixed(text, Fixes::SafeAndUnsafe), mended);
    let idle = r#"{ "samplers": { "S": { "max_anisotropic": 8 } },
        "blendblocks": { "B": { "src_alpha_blend_factor": "zero" },
        "C": {}, "C": {} },
        "samplers": {} }"#;
    let expected =
        ["ignored-value 1", "ignored-value 2", "overridden-setting 3", "overridden-setting 4"];
    assert_eq!(
        faults(compile_json(idle).diagnostics()),
        expected.map(|fault| format!("warning {fault}"))
    );
}

#[test]
fn what_loses_the_file_is_an_error_with_a_fix_and_the_datablocks_are_kept() {
    let clean = "{ \"pbs\": {\r\n\"A\": { \"own\": [1] },\r\n\"B\": {} } }";
    for (text, fault, fixes) in [
        (format!("\u{feff}{clean}"), "byte-order-mark 1", Fixes::Safe),
        (clean.replace("{} }", "{}, }"), "invalid-json 3", Fixes::Safe),
        (clean.replace("[1]", "[1,]"), "invalid-json 2", Fixes::Safe),
        (clean.replace("},", "}"), "invalid-json 2", Fixes::Safe),
        (clean.replace(": {} ", ":\u{a0}{} "), "invalid-json 3", Fixes::Safe),
        (clean.replace("},", "}, // The first."), "invalid-json 2", Fixes::SafeAndUnsafe),
        (
            clean.replace("\"B", "/* The\r\nsecond. */\r\n\"B"),
            "invalid-json 3",
            Fixes::SafeAndUnsafe,
        ),
    ] {
        let compiled = compile_json(&text);
        let errors =
            faults(compiled.diagnostics()).into_iter().filter(|told| told.starts_with("error"));
        assert_eq!(Vec::from_iter(errors), [format!("error {fault}")], "{text}");
        assert_eq!(names(&compiled), ["A", "B"]);
        assert_eq!(fixed(&text, fixes), clean);
        assert_eq!(fixed(&text, Fixes::Safe) == clean, fixes == Fixes::Safe, "{text}");
    }
}

#[test]
fn what_makes_the_engine_throw_is_an_error() {
    for (members, code) in [
        ("'diffuse': { 'uv': 8 }", "invalid-value"),
        ("'reflection': { 'uv': 0 }", "invalid-value"),
        ("'shadow_const_bias': 1e400", "invalid-json"),
        ("'#': [01]", "invalid-json"),
        ("'shadow_const_bias': .5", "unreadable-file"),
    ] {
        let text = in_pbs(members);
        assert_eq!(faults(compile_json(&text).diagnostics()), [format!("error {code} 2")]);
        assert_eq!(fixed(&text, Fixes::Safe), text);
    }
    for text in ["", "[]", "{"] {
        assert_eq!(faults(compile_json(text).diagnostics()), ["error unreadable-file 1"]);
    }
}

#[test]
fn more_blocks_than_the_engine_holds_are_an_error() {
    let macroblocks = |count| {
        let block = |number| format!("\"{number}\": {{ \"depth_bias_constant\": {number} }}");
        let blocks = Vec::from_iter((1..=count).map(block)).join(",\n");
        faults(compile_json(&format!("{{ \"macroblocks\": {{ {blocks} }} }}")).diagnostics())
    };
    assert_eq!(macroblocks(31), NONE);
    assert_eq!(macroblocks(40), ["error invalid-value 32"]);
}
