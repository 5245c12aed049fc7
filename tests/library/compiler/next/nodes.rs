//! Nodes, passes and workspaces.

use pretty_assertions::assert_eq;

use super::{assert_fixes, compile, project};
use crate::faults;

#[test]
fn the_spellings_of_2_1_are_errors_whose_fix_is_their_successor() {
    for (old, new) in [
        ("texture t 8 8 PF_R8G8B8A8 gamma", "texture t 8 8 PFG_RGBA8_UNORM_SRGB"),
        ("texture t 8 8 PF_FLOAT16_RGB no_gamma no_fsaa", "texture t 8 8 PFG_RGBA16_FLOAT"),
        ("texture t 8 8 PF_R16G16_SINT fsaa 4", "texture t 8 8 PFG_RG16_SINT msaa 4"),
        (
            "target { pass clear {;discard_only true;} }",
            "target { pass clear {;load { all dont_care };} }",
        ),
        (
            "target { pass render_scene { last_render_queue 9 } }",
            "target { pass render_scene { rq_last 9 } }",
        ),
    ] {
        let script = |line| format!("compositor_node N {{;{line};}}");
        assert!(compile(&script(old)).has_errors(), "{old}");
        assert_fixes(&script(old), &script(new));
    }
}

#[test]
fn a_miscount_ends_one_reading_of_a_pass_and_not_the_other() {
    let compiled = compile(
        "compositor_node N { target { pass render_quad {;material a b;\
         use_quad yes;identifier 7;} } }",
    );
    assert_eq!(faults(compiled.diagnostics()), ["error too-many-values 2"]);
    let pass = &compiled.compositor_node("N").unwrap().contents().targets()[0].passes()[0];
    assert_eq!((pass.quad().unwrap().use_quad(), pass.identifier()), (false, 7));
}

#[test]
fn a_mask_is_hexadecimal_without_its_prefix() {
    let compiled = compile("compositor_node N { target { pass clear { execution_mask 10 } } }");
    assert_eq!(faults(compiled.diagnostics()), ["warning misread-number 1"]);
    let pass = &compiled.compositor_node("N").unwrap().contents().targets()[0].passes()[0];
    assert_eq!(pass.execution_mask(), 16);
}

#[test]
fn a_shadow_node_has_a_target_for_each_map_that_a_block_lists() {
    let compiled = compile(
        "compositor_node_shadow S { texture a 8 8 PFG_D32_FLOAT;shadow_map 0 a light 0;\
         shadow_map 1 a light 1;shadow_map_target_type spot {;\
         shadow_map 1 0 2 { pass render_scene { } } } }",
    );
    assert_eq!(faults(compiled.diagnostics()), ["error invalid-value 5"]);
    let targets = compiled.shadow_node("S").unwrap().contents().targets();
    let maps: Vec<_> = targets.iter().map(|target| target.passes()[0].shadow_map()).collect();
    assert_eq!(maps, [Some(1), Some(0)]);
}

#[test]
fn a_node_that_loads_later_is_named_with_its_file() {
    let compiled = project(&[
        ("a.compositor", "workspace W { connect_output N 0 }"),
        ("b.compositor", "compositor_node N { in 0 window }"),
    ])
    .compile();
    let [error] = compiled.diagnostics() else { panic!("{compiled:?}") };
    assert_eq!(error.message(), "the compositor_node `N` is defined only later, in `b.compositor`");
}
