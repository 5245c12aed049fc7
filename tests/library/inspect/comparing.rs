//! Two projects, compared by what they compile to.

use ogre_script::{Compiler, Dialect, compare};
use pretty_assertions::assert_eq;

use crate::{NONE, compile, in_pass, in_unit};

fn differences(old: &str, new: &str) -> Vec<String> {
    let found = compare::differences(&compile(old), &compile(new));
    found
        .iter()
        .map(|difference| format!("{difference}: {}", difference.names().join(" ")))
        .collect()
}

#[test]
fn layout_order_and_a_move_into_a_base_are_no_change() {
    let old = format!("{}\nmaterial N {{ }}", in_pass("lighting off\nscene_blend one one"));
    let new =
        "material N {} // first\nabstract pass P { scene_blend add\nlighting $l\ndepth_check on }
        material M { set $l off\ntechnique { pass : P { } } }";
    assert_eq!(differences(&old, new), NONE);
}

#[test]
fn settings_blocks_and_definitions_come_go_and_change() {
    let program = |name, value| {
        in_pass(&format!(
            "vertex_program_ref {name} {{ param_named a float \
         {value}\nparam_named b float 0 }}"
        ))
    };
    assert_eq!(
        differences(&program("P", 1), &program("Q", 2)),
        [
            "`vertex_program_ref` changed from `P` to `Q` in 1 material: M",
            "`param_named a` changed from `float 1` to `float 2` in 1 material: M",
        ]
    );
    assert_eq!(
        differences(&in_pass(""), &in_unit("")),
        ["`texture_unit { }` was added in 1 material: M"]
    );
    assert_eq!(
        differences(&in_unit("texture a.png"), &in_unit("")),
        ["`texture a.png` was removed in 1 material: M"]
    );
    assert_eq!(
        differences("material A { }\nmaterial B { }", "font A { }"),
        ["2 materials were removed: A B", "1 font was added: A"]
    );
    assert_eq!(
        differences("hlms H pbs { a 1 }", "hlms H pbs { a 2 }"),
        ["`a` changed from `1` to `2` in 1 hlms: H"]
    );
}

#[test]
fn two_dialects_differ_only_where_their_results_do() {
    let script = "material A { technique { pass { texture_unit Skin { texture a.png } } } }
        material B : A { technique { pass Main { } } }";
    let [old, new] = [Dialect::V1_10, Dialect::V14]
        .map(|dialect| Compiler::builder().dialect(dialect).build().compile_source(script));
    let found = compare::differences(&old, &new);
    assert!(
        !found.is_empty() && found.iter().all(|difference| difference.names() == ["B"]),
        "{found:?}"
    );
}

#[test]
fn a_block_within_a_plug_ins_block_is_compared() {
    let video = |loops| in_unit(&format!("texture_source video {{ options {{ loop {loops}\n}} }}"));
    assert_eq!(
        differences(&video(1), &video(2)),
        ["`loop` changed from `1` to `2` in 1 material: M"]
    );
}

#[test]
fn a_second_definition_and_an_import_that_loses_its_file_are_load_faults() {
    let twice = differences("material A { }", "material A { }\nmaterial A { }");
    assert!(twice.concat().contains("duplicate-definition"), "{twice:?}");
    let next =
        |text| crate::group(&[("a.material", text)]).dialect(Dialect::Next).build().compile();
    let (old, new) = (next("material A { }"), next("import * from b.material\nmaterial A { }"));
    assert_eq!(compare::differences(&old, &new).len(), 1);
}

#[test]
fn the_order_of_an_overlay_s_elements_counts() {
    let overlay = |names: &[&str]| {
        let elements = names.iter().map(|name| format!("overlay_element {name} Panel {{ }}\n"));
        format!("overlay O {{ {} }}", elements.collect::<String>())
    };
    assert_eq!(
        differences(&overlay(&["A", "B"]), &overlay(&["B", "A"])),
        ["`element order` changed from `A, B` to `B, A` in 1 overlay: O"]
    );
    assert_eq!(differences(&overlay(&["A", "B"]), &overlay(&["A", "C", "B"])).len(), 1);
}
