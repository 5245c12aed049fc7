//! What a `.material.json` compiles to. The expected values are those of Ogre-Next 2.3.3.

use ogre_script::model::next::{Comparison, Datablock, TransparencyMode, Workflow};
use ogre_script::model::{AddressMode, CullHardware};
use ogre_script::{Dialect, Limits, Properties, compare, write};
use pretty_assertions::assert_eq;

use super::{JSON_FILE, compile, compile_json, project};
use crate::{NONE, faults, group, names};

const BLOCKS: &str = r#"
    "samplers": { "Tiled": { "u": "wrap", "max_anisotropic": 0, "compare_function": "never" } },
    "macroblocks": {
        "Wire": { "polygon_mode": "wireframe", "cull_mode": "anticlockwise" },
        "Decal": { "depth_function": "disabled", "depth_bias_constant": 2, "depth_clamp": true } },
    "blendblocks": { "Add": { "dst_blend_factor": "one", "alpha_to_coverage": true } }"#;

fn datablock(kind: &str, members: &str) -> Datablock {
    let compiled =
        compile_json(&format!(r#"{{ "{kind}": {{ "A": {{ {members} }} }}, {BLOCKS} }}"#));
    compiled.datablock("A").unwrap().clone()
}

#[test]
fn both_forms_of_a_datablock_compile_to_the_same() {
    let json = compile_json(
        r#"{ "macroblocks": { "M": { "depth_write": false, "depth_function": "always",
                 "depth_bias_constant": 1, "depth_bias_slope_scale": 2, "cull_mode": "none" } },
             "blendblocks": { "B": { "separate_blend": true, "src_blend_factor": "dst_colour",
                 "blend_operation": "max", "blendmask": "rg" } },
             "pbs": { "Lit": { "macroblock": "M", "alpha_test": ["greater", 0.25, true],
                 "diffuse": { "value": [1, 0.5, 0], "texture": "a.png", "uv": 1,
                    "grayscale": true },
                 "roughness": { "value": 0.5 }, "fresnel": { "mode": "ior", "value": 3 },
                 "transparency": { "value": 0.5, "mode": "Fade" },
                 "detail_diffuse2": { "texture": "b.png", "mode": "Add", "scale": [4, 8] } } },
             "unlit": { "Flat": { "blendblock": "B", "diffuse": [1, 0, 0],
                 "diffuse_map1": { "texture": "a.png", "uv": 2, "blendmode": "Screen" } } } }"#,
    );
    let script = compile(
        "hlms Lit pbs {;depth_write off;depth_func always_pass;depth_bias 1 2;cull_mode none;\
         alpha_test greater 0.25 true;diffuse 1 0.5 0;diffuse_map a.png;uv_diffuse_map 1;\
         diffuse_map_grayscale true;roughness 0.5;fresnel_coeff 0.25;transparency 0.5;\
         transparency_mode fade;detail_map2 b.png;detail_blend_mode2 Add;\
         detail_offset_scale2 0 0 4 8;};\
         hlms Flat unlit {;scene_blend modulate;scene_blend_op max;channel_mask rg;\
         diffuse 1 0 0 1;diffuse_map1 a.png 2 Screen;}",
    );
    assert_eq!(faults(&[json.diagnostics(), script.diagnostics()].concat()), NONE);
    assert_eq!(names(&json), ["Lit", "Flat"]);
    assert_eq!(compare::differences(&json, &script), []);
    assert_eq!(write::script(json.definitions(), Dialect::Next).1, []);
}

#[test]
fn a_datablock_and_its_images_have_their_places() {
    let compiled =
        compile_json("{ \"pbs\": {\n\"A\": { \"normal\": {\n\"texture\": \"n.png\" } } } }");
    let definition = &compiled.definitions()[0];
    let spans = definition.references().filter_map(|image| image.span()).chain(definition.span());
    let places = Vec::from_iter(spans.map(|span| format!("{span} {}", span.text())));
    assert_eq!(places, ["a.material.json:3:13 n.png", "a.material.json:2:2 A"]);
}

#[test]
fn an_image_has_the_sampler_that_it_names_or_else_one_that_clamps() {
    let lit = datablock(
        "pbs",
        r#""normal": { "texture": "n.png" },
           "diffuse": { "texture": "a.png", "sampler": "Tiled" }"#,
    );
    assert_eq!(
        Vec::from_iter(lit.textures().iter().map(|texture| texture.slot())),
        ["diffuse", "normal"]
    );
    let (tiled, plain) = (lit.sampler("diffuse"), lit.sampler("normal"));
    assert_eq!(
        [tiled.u(), tiled.v(), plain.u()],
        [AddressMode::Wrap, AddressMode::Clamp, AddressMode::Clamp]
    );
    assert_eq!((tiled.max_anisotropic(), tiled.compare_function()), (1.0, Comparison::Never));
}

#[test]
fn shadows_follow_the_first_block_unless_a_second_is_named() {
    let one = datablock("unlit", r#""macroblock": "Decal", "blendblock": "Add""#);
    assert_eq!((one.macroblock().depth_func(), one.macroblock().depth_clamp()), (None, true));
    assert_eq!(one.shadow_macroblock(), Some(one.macroblock()));
    assert_eq!(one.shadow_blendblock().unwrap().get("scene_blend").unwrap(), "add");
    assert!(one.blendblock().alpha_to_coverage());
    assert!(!one.shadow_blendblock().unwrap().alpha_to_coverage());
    let two = datablock("unlit", r#""macroblock": ["Decal", "Wire"]"#);
    assert_eq!(two.shadow_macroblock().unwrap().get("polygon_mode").unwrap(), "wireframe");
}

#[test]
fn two_sided_leaves_shadows_only_their_culling() {
    let lit = datablock("pbs", r#""macroblock": ["Decal", "Wire"], "two_sided": true"#);
    let shadows = lit.shadow_macroblock().unwrap();
    assert_eq!(lit.macroblock().cull_mode(), CullHardware::None);
    assert_eq!((shadows.cull_mode(), shadows.depth_clamp()), (CullHardware::Anticlockwise, true));
}

#[test]
fn transparency_changes_the_blocks_unless_a_blendblock_is_named() {
    let with = |mode: &str, more: &str| {
        let lit = datablock("pbs", &format!(r#""transparency": {{ "mode": "{mode}" }} {more}"#));
        (lit.get("scene_blend").unwrap(), lit.macroblock().depth_write())
    };
    assert_eq!(with("Fade", ""), ("alpha_blend".into(), true));
    assert_eq!(with("Refractive", ""), ("one zero".into(), false));
    assert_eq!(with("Refractive", r#", "blendblock": "Add""#), ("add".into(), true));
    assert_eq!(with("Fade", r#", "blendblock": "Nowhere""#), ("one zero".into(), true));
}

#[test]
fn metalness_wins_the_image_and_the_value_that_it_shares() {
    let lit = datablock(
        "pbs",
        r#""metallness": { "value": 0.25, "texture": "m.png" }, "workflow": "metallic",
           "fresnel": { "value": 0.5, "texture": "f.png" }, "specular": { "texture": "s.png" }"#,
    );
    let pbs = lit.pbs().unwrap();
    assert_eq!((pbs.workflow(), pbs.metalness()), (Workflow::Metallic, Some(0.25)));
    assert_eq!((pbs.specular_map(), pbs.fresnel_coeff()), (Some("m.png"), &[0.25][..]));
}

#[test]
fn what_is_short_or_unknown_gives_what_the_engine_takes() {
    let lit = datablock(
        "pbs",
        r#""diffuse": { "value": [0.5], "background": [0.5], "uv": 257 }, "alpha_test": ["over"],
           "transparency": { "mode": "fade" }, "roughness": { "value": 0.2 }, "roughness": {},
           "detail_diffuse0": { "scale": [4, 4] }, "detail_normal0": { "offset": [1, 1] }"#,
    );
    let keywords =
        "diffuse background_diffuse uv_diffuse_map alpha_test roughness detail_offset_scale0";
    assert_eq!(
        Vec::from_iter(keywords.split(' ').map(|keyword| lit.get(keyword).unwrap())),
        ["0.5 0 0", "0.5 1 1", "1", "less 0.5", "0.2", "1 1 1 1"]
    );
    assert_eq!(lit.pbs().unwrap().transparency_mode(), TransparencyMode::None);
}

#[test]
fn an_alias_stands_for_its_first_image_in_every_later_file() {
    let json = |name: &str, texture: &str| {
        format!(r#"{{ "pbs": {{ "{name}": {{ "diffuse": {{ "texture": {texture} }} }} }} }}"#)
    };
    let compiled = project(&[
        ("a.material.json", &json("A", r#"["moss.png", "Moss"]"#)),
        ("b.material.json", &json("B", r#""Moss""#)),
        ("c.material.json", &json("C", r#"["other.png", "rock.png"]"#)),
        ("z.material", "hlms Z pbs { diffuse_map rock.png }"),
    ])
    .compile();
    let images = compiled.datablocks().map(|lit| lit.get("diffuse_map").unwrap());
    assert_eq!(Vec::from_iter(images), ["rock.png", "moss.png", "moss.png", "rock.png"]);
    assert_eq!(compiled.datablock("B").unwrap().textures()[0].alias(), Some("Moss"));
    assert_eq!(faults(compiled.diagnostics()), ["warning overridden-setting 1"]);
}

#[test]
fn json_loads_after_the_scripts_and_the_first_datablock_of_a_name_counts() {
    let json = "{ \"pbs\": { \"A\": {},\n\"B\": {} },\n\"unlit\": { \"B\": {} },\n\
                \"Terra\": { \"A\": {} } }";
    let checked = project(&[(JSON_FILE, json), ("z.material", "hlms A unlit { }")]).check();
    assert_eq!(
        faults(checked.diagnostics()),
        [
            "error duplicate-definition 1",
            "error duplicate-definition 3",
            "warning duplicate-definition 4"
        ]
    );
    assert_eq!(
        ["A", "B"].map(|name| checked.datablock(name).unwrap().type_name()),
        ["unlit", "pbs"]
    );
}

#[test]
fn other_sections_are_kept_as_written_and_their_images_are_followed() {
    let json = r#"{"Terra": {"Hill": {"detail0": {"diffuse_map": "grass.png", "scale": [4, 8]}}},
        "compute": { "Blur": { "textures": [{ "texture": "noise.png" }] } } }"#;
    let particles = "particle_system P { material Hill }\nparticle_system Q { material Blur }";
    let checked = project(&[(JSON_FILE, json), ("a.particle", particles)]).check();
    let [hill, blur] = checked.untyped() else { panic!("{checked:?}") };
    assert_eq!(
        (hill.keyword(), hill.name(), hill.values().next()),
        ("hlms", Some("Hill"), Some("Terra"))
    );
    assert_eq!(Vec::from_iter(hill.children()[0].children()[1].values()), ["4", "8"]);
    assert_eq!((blur.keyword(), blur.name()), ("compute", Some("Blur")));
    assert_eq!(
        faults(checked.diagnostics()),
        ["error missing-file 1", "error missing-file 2", "error undefined-reference 2"]
    );
    let needed = checked.dependencies_of("P").unwrap();
    assert!(needed.iter().any(|dependency| dependency.name() == "grass.png"), "{needed:?}");
}

#[test]
fn an_included_file_defines_its_datablocks_and_is_not_reported_on() {
    let library = [("lib.material.json", r#"{ "pbs": { "Shared": { "difuse": {} }, } }"#)];
    let compiler = group(&[("a.particle", "particle_system P { material Shared }")])
        .include(ogre_script::loader::Memory::from_iter(library))
        .dialect(Dialect::Next);
    let checked = compiler.build().check();
    assert_eq!((faults(checked.diagnostics()), names(&checked)), (vec![], vec!["P"]));
}

#[test]
fn only_ogre_next_reads_json_and_another_letter_case_is_warned_of() {
    let json = r#"{ "pbs": { "A": {} } }"#;
    assert_eq!(names(&group(&[(JSON_FILE, json)]).build().compile()), NONE);
    let compiled = project(&[("A.Material.JSON", json)]).compile();
    assert_eq!(names(&compiled), ["A"]);
    assert_eq!(faults(compiled.diagnostics()), ["warning unportable-name 1"]);
}

#[test]
fn json_is_held_to_the_limits() {
    let limited = |text: &str| {
        let limits = Limits::default().with_memory(1 << 20);
        group(&[(JSON_FILE, text)]).dialect(Dialect::Next).limits(limits).build().compile()
    };
    let datablocks = |count| {
        let members = Vec::from_iter((0..count).map(|number| format!("\"{number}\":{{}}")));
        format!("{{\"pbs\":{{{}}}}}", members.join(","))
    };
    assert_eq!(limited(&datablocks(50)).datablocks().count(), 50);
    // The first is refused for its datablocks, the second for its tree, the third for its depth.
    for text in [datablocks(1000), format!("[{}0]", "0,".repeat(50_000)), "[".repeat(1000)] {
        assert_eq!(faults(limited(&text).diagnostics()), ["error limit-exceeded 1"]);
    }
}

#[test]
fn a_section_of_blocks_may_have_a_comment_and_a_huge_number_is_reported() {
    let compiled = compile_json(
        r#"{ "macroblocks": { "//": "A note." },
             "pbs": { "A": { "roughness": { "value": 1e39 } } } }"#,
    );
    assert_eq!(faults(compiled.diagnostics()), ["warning ignored-value 2"]);
}
