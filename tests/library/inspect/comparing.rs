//! Two projects, compared by what they compile to.

use ogre_script::{Compiler, Dialect, compare};
use pretty_assertions::assert_eq;

use crate::{NONE, compile, in_pass, in_unit};

fn differences(old: &str, new: &str) -> Vec<String> {
    let found = compare::differences(&compile(old), &compile(new));
    found.iter().map(|it| format!("{it}: {}", it.names().join(" "))).collect()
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
        .map(|it| Compiler::builder().dialect(it).build().compile_source(script));
    let found = compare::differences(&old, &new);
    assert!(!found.is_empty() && found.iter().all(|it| it.names() == ["B"]), "{found:?}");
}
