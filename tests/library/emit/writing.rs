//! Models back to scripts.

use ogre_script::model::*;
use ogre_script::{Compiler, Dialect, Properties, write};
use pretty_assertions::assert_eq;

use crate::compiler::conformance::{VALID_SETS, compile_set};
use crate::{compile, in_pass, in_unit};

fn one_line(script: &str) -> String {
    script.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_conformance_definition_reads_back_the_same() {
    for (set, dialect) in VALID_SETS {
        let original = compile_set(set, dialect);
        // A script for 1.10 cannot hold overlays at all.
        let is_writable = |definition: &&Definition| {
            dialect == Dialect::V14 || definition.kind() != ResourceKind::OverlayElement
        };
        let definitions = original.definitions().iter().filter(is_writable);
        let (script, warnings) = write::script(definitions.clone(), dialect);
        let again = Compiler::builder().dialect(dialect).build().compile_source(script.as_str());
        let is_excused = |definition: &Definition| {
            warnings.iter().any(|warning| Some(warning.span()) == definition.span())
        };
        for definition in definitions.filter(|definition| !is_excused(definition)) {
            // Compared as text, since NaN is not equal to itself.
            let found =
                again.definitions().iter().filter(|other| other.name() == definition.name());
            assert!(
                found.clone().any(|other| format!("{other:?}") == format!("{definition:?}")),
                "{definition:#?}\n{:#?}",
                found.collect::<Vec<_>>()
            );
        }
        assert!(warnings.len() * 100 <= original.definitions().len(), "{set}: {warnings:#?}");
    }
}

#[test]
fn lengths_that_were_set_before_the_metrics_mode_are_written_before_it() {
    let compiled = compile(
        "overlay_element T TextArea { char_height 0\nmetrics_mode relative_aspect_adjusted\n}",
    );
    let (script, warnings) = write::script(compiled.definitions(), Dialect::V14);
    assert_eq!((compile(&script).definitions(), warnings), (compiled.definitions(), vec![]));
}

#[test]
fn two_sets_of_options_for_one_image_are_warned_about_where_they_are_shared() {
    let text = in_pass("texture_unit { texture a.dds }\ntexture_unit { texture a.dds cubic }");
    let compiled = Compiler::builder().dialect(Dialect::V1_10).build().compile_source(&*text);
    assert_eq!(write::script(compiled.definitions(), Dialect::V14).1.len(), 1);
    assert_eq!(write::script(compiled.definitions(), Dialect::V1_10).1, []);
}

#[test]
fn defaults_are_left_out() {
    let compiled = compile(&in_pass(
        "ambient 1 1 1 1\nlighting on\nscene_blend src_alpha one_minus_src_alpha",
    ));
    assert_eq!(
        one_line(&write::script(compiled.definitions(), Dialect::V14).0),
        "material M { technique { pass { scene_blend alpha_blend } } }"
    );
}

#[test]
fn names_are_quoted_and_escaped_where_they_must_be() {
    for name in [
        "plain/name",
        "two words",
        "a:b",
        "{x}",
        "$cash",
        "//path",
        "\"hi\" there",
        "line\nbreak",
        "dir\\file name",
    ] {
        let mut material = Material::default();
        material.set_name(name);
        let (script, warnings) = write::script(&[material.into()], Dialect::V14);
        assert_eq!((crate::names(&compile(&script)), warnings), (vec![name], vec![]), "{script}");
    }
}

#[test]
fn a_name_that_no_quote_can_hold_is_changed_with_a_warning() {
    let mut material = Material::default();
    material.set_name("two words\\");
    let (script, warnings) = write::script(&[material.into()], Dialect::V14);
    assert_eq!(
        (one_line(&script).as_str(), warnings[0].code()),
        ("material \"two words/\" { }", "inexpressible")
    );
}

#[test]
fn what_a_dialect_lacks_is_left_out_with_a_warning() {
    let compiled = compile(&format!(
        "sampler S {{ filtering none }}\n{}",
        in_pass("line_width 3\ntexture_unit { sampler_ref S }")
    ));
    let (script, warnings) = write::script(compiled.definitions(), Dialect::V1_10);
    assert_eq!(
        one_line(&script),
        "material M { technique { pass { texture_unit { filtering none } } } }"
    );
    assert_eq!(
        warnings.iter().map(|warning| warning.message()).collect::<Vec<_>>(),
        [
            "a script for OGRE 1.10 cannot express the `sampler` block of the sampler `S`",
            "a script for OGRE 1.10 cannot express the `line_width` of the material `M`",
            "a script for OGRE 1.10 cannot express the `sampler_ref` of the material `M`",
        ]
    );
}

#[test]
fn each_dialect_gets_its_own_spelling() {
    let compiled = compile(&in_unit("texture layers.dds 2d_array\ncomp_func less"));
    let (script, warnings) = write::script(compiled.definitions(), Dialect::V1_10);
    assert!(one_line(&script).contains("texture layers.dds 2darray compare_func less"), "{script}");
    assert_eq!(warnings, []);
}

#[test]
fn a_value_that_ogre_would_misread_is_warned_about() {
    let mut definitions = compile(&in_pass("")).into_definitions();
    let Definition::Material(material) = &mut definitions[0] else { panic!("no material") };
    material.passes_mut().for_each(|pass| pass.set("point_size_attenuation", "on 1 2 3").unwrap());
    assert_eq!(write::script(&definitions, Dialect::V14).1.len(), 1);
    assert_eq!(write::script(&definitions, Dialect::V1_10).1, []);
}

#[test]
fn a_name_that_is_written_twice_is_warned_about() {
    let definitions = compile("material M { }").into_definitions();
    let (_, warnings) = write::script(definitions.iter().chain(&definitions), Dialect::V14);
    assert_eq!(crate::faults(&warnings), ["warning inexpressible 1"]);
}

#[test]
fn cube_faces_keep_the_options_of_an_earlier_texture_in_1_10() {
    let compiler = Compiler::builder().dialect(Dialect::V1_10).build();
    let compiled =
        compiler.compile_source(&*in_unit("texture a gamma\ncubic_texture a.png separateUV"));
    let (script, _) = write::script(compiled.definitions(), Dialect::V1_10);
    assert!(crate::first_unit(&compiled, "M").texture().unwrap().gamma());
    assert_eq!(compiler.compile_source(&*script).definitions(), compiled.definitions());
}
