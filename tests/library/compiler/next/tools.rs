//! `rename`, `explain` and `diff`.

use ogre_script::compare;
use pretty_assertions::assert_eq;

use super::{compile, project};
use crate::revised;

/// Each `@` in the files stands for the name.
#[track_caller]
fn assert_renames(kind: &str, files: &[(&str, &str)]) {
    let old: Vec<_> = files.iter().map(|(name, text)| (*name, text.replace('@', "Old"))).collect();
    let borrowed: Vec<_> = old.iter().map(|(name, text)| (*name, text.as_str())).collect();
    let revision = project(&borrowed).rename(kind.parse().unwrap(), "Old", "Newer").unwrap();
    for ((name, text), (_, before)) in files.iter().zip(&old) {
        assert_eq!(revised(&revision, name, before), text.replace('@', "Newer"));
    }
}

#[test]
fn each_kind_is_renamed_with_its_uses() {
    let node = |pass| format!("compositor_node N {{ in 0 Old \n target Old {{ pass {pass} }} }}");
    for (kind, text) in [
        ("datablock", format!("hlms @ unlit {{ }}\n{}", node("render_quad { hlms @ }"))),
        (
            "shadow_node",
            format!("compositor_node_shadow @ {{ }}\n{}", node("render_scene { shadows @ reuse }")),
        ),
        (
            "texture",
            "hlms A pbs { detail_map2 @ }\nhlms B unlit { diffuse_map3 1 @ Add }".to_owned(),
        ),
        ("workspace", "workspace @ { }".to_owned()),
        (
            "compositor_node",
            "compositor_node @ { in 0 a \n out 0 a }
             workspace W { alias Twin @ \n connect_output @ 0 \n connect @ 0 Twin 0 }"
                .to_owned(),
        ),
    ] {
        assert_renames(kind, &[("a.compositor", &text)]);
    }
}

#[test]
fn a_name_in_json_is_renamed_too() {
    let json = r#"{ "pbs": { "@": { "diffuse": { "texture": "a.png" } } } }"#;
    assert_renames(
        "material",
        &[("a.material.json", json), ("a.particle", "particle_system P { material @ }")],
    );
    let json = r#"{ "pbs": { "A": { "diffuse": { "texture": "@" } } } }"#;
    assert_renames("texture", &[("a.material.json", json)]);
}

#[test]
fn explain_names_the_first_line_of_a_parameter_and_the_block_of_a_target() {
    let text = "abstract hlms Base pbs { roughness 0.5 }
hlms A pbs : Base { roughness 0.1 }
compositor_node_shadow A { texture a 8 8 PFG_D32_FLOAT \n shadow_map 0 a light 0
shadow_map_target_type spot { shadow_map 0 0 {
pass render_scene { load { depth clear } } } } }";
    let told = project(&[("a.compositor", text)]).explain("A");
    let told: String = told.iter().map(ToString::to_string).collect();
    let lines_with = |part| told.lines().filter(|line| line.contains(part)).collect::<Vec<_>>();
    assert!(lines_with("roughness 0.5")[0].contains("a.compositor:1"), "{told}");
    assert_eq!(lines_with("depth clear").len(), 2, "{told}");
    assert!(lines_with("depth clear").iter().all(|line| line.contains("a.compositor:6")), "{told}");
    assert_eq!(lines_with("store"), [""; 0]);
}

#[test]
fn diff_sees_through_shorthands() {
    let node =
        |line| compile(&format!("compositor_node N {{ target {{ pass clear {{ {line} }} }} }}"));
    let (short, long) = (node("depth_value 0.5"), node("load { clear_depth 0.5 }"));
    assert_eq!(compare::differences(&short, &long), []);
    assert_eq!(
        compare::differences(&short, &node(""))[0].to_string(),
        "`clear_depth` changed from `0.5` to `1` in 1 compositor_node"
    );
}

#[test]
fn explain_lists_what_uses_a_datablock() {
    let told = project(&[("a.material", "hlms A pbs { }\nhlms Heir pbs : A { }")]).explain("A");
    let told = told[0].to_string();
    assert!(told.contains("Heir") && told.contains("a.material:2"), "{told}");
}
