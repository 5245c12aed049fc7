//! Datablocks, and the materials of OGRE 1.x, as a `.material.json`.

use ogre_script::export::{self, Export};
use ogre_script::loader::Directory;
use ogre_script::model::AddressMode;
use ogre_script::model::next::Datablock;
use ogre_script::{Compilation, Compiler, Dialect, Properties, compare};
use pretty_assertions::assert_eq;
use serde_json::json;

use crate::exporting::{Project, json, messages, text};
use crate::{NONE, faults, fixture, group};

fn in_next(files: &[(&str, &str)]) -> Compilation {
    group(files).dialect(Dialect::Next).build().compile()
}

fn written(compiled: &Compilation) -> Export {
    export::datablocks(compiled, "all.material.json")
}

fn read_back(export: &Export) -> Compilation {
    let compiled = in_next(&[("all.material.json", text(export))]);
    assert_eq!(faults(compiled.diagnostics()), NONE, "{}", text(export));
    compiled
}

/// The datablock for a material of one pass, and what is said to be lost.
fn converted(body: &str) -> (Datablock, Vec<String>) {
    let export = written(&Project::of_pass(body).compile());
    let lost = messages(&export).into_iter().map(String::from).collect();
    (read_back(&export).datablock("M").unwrap().clone(), lost)
}

fn settings(datablock: &Datablock, keywords: &str) -> String {
    Vec::from_iter(keywords.split(' ').map(|keyword| datablock.get(keyword).unwrap())).join("; ")
}

#[test]
fn datablocks_from_scripts_and_from_json_are_read_back_the_same() {
    let [scripts, json] =
        ["conformance/next", "conformance/next-json"].map(|set| Directory::open(fixture(set)));
    let compiler = Compiler::builder().loader(scripts.unwrap()).loader(json.unwrap());
    let original = compiler.dialect(Dialect::Next).build().compile();
    let again = read_back(&written(&original));
    let mut differences = compare::differences(&original, &again);
    differences.retain(|difference| difference.kind() == "datablock");
    assert_eq!(differences, []);
    let in_json = original.datablocks().filter(|datablock| datablock.shadow_macroblock().is_some());
    assert!(in_json.clone().count() > 5);
    in_json.for_each(|datablock| assert_eq!(Some(datablock), again.datablock(datablock.name())));
}

#[test]
fn only_what_differs_from_the_defaults_is_written_and_blocks_are_shared() {
    let script = "hlms A pbs { cull_mode none }\nhlms \"B \\\"2\\\"\" unlit { cull_mode none }\n\
                  hlms A unlit { }\nmaterial Low { }";
    let export = written(&in_next(&[("a.material", script)]));
    let expected = json!({
        "macroblocks": { "macroblock1": { "cull_mode": "none" } },
        "pbs": { "A": { "macroblock": "macroblock1" } },
        "unlit": { "B \"2\"": { "macroblock": "macroblock1" } },
    });
    assert_eq!((json(&export), export.material_count()), (expected, 2));
}

#[test]
fn other_sections_are_taken_along_with_their_blocks_and_the_rest_is_reported() {
    let terrain = r#"{ "samplers": { "Idle": {}, "Tiled": { "u": "wrap" } },
        "Terra": { "Hill": { "diffuse": { "sampler": "Tiled", "value": [1, 0.5, 0] } } },
        "compute": { "Blur": { "textures": [{ "sampler": "Tiled" }] } },
        "pbs": { "Tree": { "wind": true } } }"#;
    let export =
        written(&in_next(&[("a.material.json", terrain), ("a.material", "hlms Bay Ocean { }")]));
    let expected = json!({
        "samplers": { "sampler1": { "u": "wrap" } },
        "Terra": { "Hill": { "diffuse": { "sampler": "sampler1", "value": [1, 0.5, 0] } } },
        "compute": { "Blur": { "textures": [{ "sampler": "sampler1" }] } },
        "pbs": { "Tree": {} },
    });
    assert_eq!(json(&export), expected);
    assert_eq!(
        messages(&export),
        [
            "Ogre-Next's JSON loses an `hlms` block of the application's own type from `Bay`",
            "Ogre-Next's JSON loses the unknown setting `wind` from `Tree`",
        ]
    );
}

#[test]
fn grayscale_is_lost_without_an_image() {
    let export = written(&in_next(&[("a.material", "hlms A pbs { diffuse_map_grayscale on }")]));
    assert_eq!(json(&export), json!({ "pbs": { "A": {} } }));
    assert_eq!(
        messages(&export),
        ["Ogre-Next's JSON loses `diffuse_map_grayscale` without an image from `A`"]
    );
}

#[test]
fn more_blocks_than_the_engine_holds_are_an_error() {
    let script = String::from_iter(
        (1..=32).map(|bias| format!("hlms M{bias} pbs {{ depth_bias {bias} }}\n")),
    );
    let export = written(&in_next(&[("a.material", &script)]));
    assert_eq!(faults(export.diagnostics()), ["error inexpressible 1"]);
}

#[test]
fn old_materials_in_the_dialect_next_get_a_warning() {
    let export = written(&in_next(&[("a.material", "material Old { }")]));
    assert_eq!(
        (text(&export), faults(export.diagnostics())),
        ("{}\n", vec!["warning lost-setting 1".into()])
    );
}

#[test]
fn a_lit_material_becomes_pbs_with_linear_colours() {
    let (lit, lost) = converted(
        "diffuse 1 0.5 0;specular 1 1 1 30;alpha_rejection greater_equal 51;cull_hardware none;\
         texture_unit {;texture a.png;tex_coord_set 1;tex_address_mode mirror;}",
    );
    assert_eq!(
        settings(
            &lit,
            "diffuse roughness fresnel_coeff alpha_test cull_mode diffuse_map uv_diffuse_map"
        ),
        "1 0.214041 0; 0.5; 0.04; greater 0.2; none; a.png; 1"
    );
    assert_eq!((lit.sampler("diffuse").u(), lost), (AddressMode::Mirror, vec![]));
}

#[test]
fn blending_and_depth_are_carried_over_exactly() {
    let (glow, lost) = converted(
        "lighting off;scene_blend add;scene_blend_op max;depth_write off;depth_check off;\
         depth_bias 2;depth_func greater;polygon_mode points;cull_hardware anticlockwise;\
         colour_write on on off on;alpha_to_coverage on",
    );
    assert_eq!((glow.type_name(), lost), ("unlit", vec![]));
    assert_eq!(settings(&glow, "scene_blend scene_blend_op channel_mask"), "add; max; rga");
    assert_eq!(
        settings(&glow, "depth_write depth_check depth_bias depth_func polygon_mode cull_mode"),
        "off; off; 2; greater; points; anticlockwise"
    );
    let (glass, _) = converted("diffuse 1 1 1 0.25;scene_blend alpha_blend");
    assert_eq!(
        settings(&glass, "transparency transparency_mode scene_blend"),
        "0.25; fade; alpha_blend"
    );
}

#[test]
fn only_an_unlit_image_can_be_scaled() {
    let unit = "texture_unit {;texture a.png;scale 0.5 0.25;}";
    let (flat, lost) = converted(&format!("lighting off;{unit}"));
    assert_eq!(
        flat.textures()[0].animate().unwrap()[..2],
        [[2.0, 0.0, 0.0, -0.5], [0.0, 4.0, 0.0, -1.5]]
    );
    assert_eq!(lost, NONE);
    assert_eq!(
        converted(&format!("{unit};fog_override true")).1,
        [
            "Ogre-Next's JSON loses `fog_override` from `M`",
            "Ogre-Next's JSON loses the `scale`, `scroll` or `rotate` of a lit texture from `M`",
        ]
    );
}

#[test]
fn an_image_of_roughness_and_metalness_is_split() {
    let project =
        Project::of_pass("rtshader_system {;lighting_stage metal_roughness texture a.png;}");
    let export = export::datablocks(&project.compile(), project.path("out/all.material.json"));
    let levels = export.attachments().map(|(path, png)| {
        (path.to_owned(), image::load_from_memory(png).unwrap().to_luma8()[(0, 0)].0)
    });
    assert_eq!(
        Vec::from_iter(levels),
        [(project.path("out/a_metalness.png"), [30]), (project.path("out/a_roughness.png"), [20])]
    );
    let metal = &json(&export)["pbs"]["M"];
    assert_eq!(metal["workflow"], "metallic");
    assert_eq!(metal["metalness"]["texture"], "a_metalness.png");
    assert_eq!(metal["roughness"]["texture"], "a_roughness.png");
}
