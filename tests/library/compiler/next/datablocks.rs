//! What Ogre-Next passes over in a datablock, and the types that an application adds.

use ogre_script::Translator;
use ogre_script::resolve::Object;
use ogre_script::translate::Context;
use ogre_script::{Dialect, Properties};
use pretty_assertions::assert_eq;

use super::{assert_fixes, compile};
use crate::{NONE, faults, group};

#[test]
fn each_silent_mistake_is_a_warning_with_its_fix() {
    for (wrong, right, code) in [
        ("roughnes 0.5", "roughness 0.5", "unknown-property"),
        ("cull_hardware none", "cull_mode none", "unknown-property"),
        ("colour_write off", "channel_mask none", "unknown-property"),
        ("transparency_mode fad", "transparency_mode fade", "ignored-value"),
        ("alpha_test greter 0.5", "alpha_test greater 0.5", "dropped-definition"),
        ("uv_diffuse_map 9", "uv_diffuse_map 0", "dropped-definition"),
    ] {
        let script = |line| format!("hlms A pbs {{;{line};}}");
        let compiled = compile(&script(wrong));
        assert_eq!(faults(compiled.diagnostics()), [format!("warning {code} 2")], "{wrong}");
        assert_eq!(compiled.datablock("A").is_none(), code == "dropped-definition");
        assert_fixes(&script(wrong), &script(right));
    }
}

#[test]
fn a_base_beats_its_child_until_the_fix_makes_a_variable() {
    let text = "abstract hlms Base pbs;{;roughness 0.5;};hlms A pbs : Base;{;roughness 0.1;}";
    let mended = "abstract hlms Base pbs;{;set $roughness 0.5;roughness $roughness;};\
                  hlms A pbs : Base;{;set $roughness 0.1;}";
    let roughness = |text| compile(text).datablock("A").unwrap().get("roughness").unwrap();
    assert_eq!(faults(compile(text).diagnostics()), ["warning overridden-setting 7"]);
    assert_fixes(text, mended);
    assert_eq!([roughness(text), roughness(mended)], ["0.5", "0.1"]);
}

#[test]
fn transparency_replaces_the_blending_wherever_it_stands() {
    let compiled = compile("hlms A pbs {;transparency 0.5;scene_blend add;}");
    assert_eq!(faults(compiled.diagnostics()), ["warning overridden-setting 3"]);
    assert_eq!(
        compiled.datablock("A").unwrap().get("scene_blend").unwrap(),
        "one one_minus_src_alpha"
    );
}

#[test]
fn what_the_engine_rejects_is_an_error() {
    for (line, code) in [("depth_write maybe", "invalid-value"), ("roughness", "unknown-property")]
    {
        let compiled = compile(&format!("hlms A pbs {{;{line};}}"));
        assert_eq!(faults(compiled.diagnostics()), [format!("error {code} 2")]);
    }
}

struct LineCount;

impl Translator for LineCount {
    type Output = usize;

    fn translate(&self, object: Object<'_>, _: &mut Context<'_>) -> Option<usize> {
        Some(object.properties().count())
    }
}

const OWN_TYPES: &str = "hlms Hill Terra { height 4 \n steep on }
hlms Rock pbs { }
compositor_node N { in 0 a \n target a { pass custom Gui { font big } \n pass clear { } } }
particle_system P { material Hill }";

#[test]
fn an_applications_own_types_are_translated_by_key() {
    let builder = group(&[("a.material", OWN_TYPES)]).dialect(Dialect::Next);
    let checked = builder
        .translator("hlms Terra", LineCount)
        .translator("pass custom Gui", LineCount)
        .build()
        .check();
    assert_eq!(faults(checked.diagnostics()), NONE);
    assert_eq!(checked.custom::<usize>().collect::<Vec<_>>(), [&2, &1]);
    assert_eq!(checked.datablocks().count(), 1);
    assert_eq!(checked.compositor_node("N").unwrap().contents().targets()[0].passes().len(), 2);
}

#[test]
fn without_a_translator_they_are_kept_as_written() {
    let compiled = compile(OWN_TYPES);
    assert_eq!(faults(compiled.diagnostics()), ["error invalid-value 1"]);
    assert_eq!(compiled.untyped()[0].children()[1].keyword(), "steep");
    let node = compiled.compositor_node("N").unwrap();
    assert_eq!(node.contents().targets()[0].passes()[0].unknown()[0].keyword(), "font");
}

#[test]
fn a_setting_that_only_json_has_is_pointed_there() {
    for (line, key) in [
        ("tex_address_mode wrap", "`sampler`"),
        ("metalness 0.5", "`metalness.value`"),
        ("two_sided true", "`two_sided`"),
        ("clear_coat_roughness 0.1", "`clear_coat.roughness`"),
        ("scissor_test on", "`macroblock.scissor_test`"),
        ("transparency_mode refractive", "Refractive"),
    ] {
        let compiled = compile(&format!("hlms A pbs {{;{line};}}"));
        let [warning] = compiled.diagnostics() else { panic!("{compiled:?}") };
        let help = warning.help().unwrap();
        assert!(help.contains(".material.json") && help.contains(key), "{line}: {help}");
    }
}
