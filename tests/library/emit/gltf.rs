//! The reduction to a surface, as glTF shows it.

use ogre_script::export::{self, Export};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::exporting::{self, Project, messages};

fn export(project: &Project) -> Export {
    export::gltf(&project.compile(), project.path("out.gltf"))
}

fn document(pass: &str) -> Value {
    exporting::json(&export(&Project::of_pass(pass)))
}

fn material(pass: &str) -> Value {
    document(pass)["materials"][0].take()
}

fn base_colour(pass: &str) -> Value {
    material(pass)["pbrMetallicRoughness"]["baseColorFactor"].take()
}

fn transform(unit: &str) -> Value {
    let mut material = material(&format!("texture_unit {{; texture a.png; {unit}; }}"));
    material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"]
        .take()
}

#[test]
fn a_lit_pass_is_a_dielectric_with_linear_factors() {
    assert_eq!(
        material(
            "diffuse 0.8 0.4 0.2; specular 0.5 0.5 0.25 30; emissive 0.1 0 0; cull_hardware none"
        ),
        json!({
            "name": "M",
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.603827, 0.132868, 0.0331048, 1.0],
                "metallicFactor": 0.0, "roughnessFactor": 0.5,
            },
            "emissiveFactor": [0.0100228, 0.0, 0.0],
            "doubleSided": true,
            "extensions": {
                "KHR_materials_specular": {
                    "specularColorFactor": [0.214041, 0.214041, 0.0508761],
                },
            },
        })
    );
}

#[test]
fn no_materials_leave_no_empty_lists() {
    let document = exporting::json(&export(&Project::new()));
    assert_eq!(document, json!({ "asset": { "version": "2.0", "generator": "ogre-script" } }));
}

#[test]
fn manual_sources_give_the_colour_and_the_alpha() {
    let material = material(
        "scene_blend alpha_blend; lighting off; texture_unit {
            colour_op_ex source1 src_manual src_current 1 0 0
            alpha_op_ex source1 src_manual src_current 0.5; }",
    );
    assert_eq!(material["pbrMetallicRoughness"]["baseColorFactor"], json!([1.0, 0.0, 0.0, 0.5]));
    assert_eq!(material["alphaMode"], "BLEND");
    assert_eq!(material["extensions"], json!({ "KHR_materials_unlit": {} }));
}

#[test]
fn layer_operations_are_evaluated() {
    for (operation, red) in [
        ("modulate src_manual src_current 0.5 0 0", 0.0331048),
        ("modulate_x2 src_manual src_current 0.75 0 0", 0.318547),
        ("blend_manual src_current src_manual 0.25 0 0 0", 0.0100228),
        ("source2 src_current src_manual 0.3 0 0", 0.073239),
    ] {
        let pass = format!("diffuse 0.4 0 0; texture_unit {{; colour_op_ex {operation}; }}");
        assert_eq!(base_colour(&pass), json!([red, 0.0, 0.0, 1.0]), "{operation}");
    }
}

#[test]
fn a_decal_is_not_darkened_by_what_it_covers() {
    let pass = "diffuse 0.1 0.1 0.1; texture_unit {; texture a.png; colour_op alpha_blend; }";
    assert_eq!(base_colour(pass), json!([1.0, 1.0, 1.0, 1.0]));
}

#[test]
fn what_ogre_ignores_is_ignored() {
    assert_eq!(base_colour("diffuse 1 0 0 0.5"), json!([1.0, 0.0, 0.0, 1.0]));
    assert_eq!(base_colour("diffuse 1 0 0; lighting off"), json!([1.0, 1.0, 1.0, 1.0]));
}

#[test]
fn alpha_rejection_is_a_mask() {
    for (test, cutoff) in
        [("greater_equal 51", 0.2), ("greater 0", 0.0000392157), ("equal 255", 1.0)]
    {
        let material = material(&format!("alpha_rejection {test}"));
        assert_eq!(
            (&material["alphaMode"], &material["alphaCutoff"]),
            (&json!("MASK"), &json!(cutoff))
        );
    }
}

#[test]
fn bright_emission_has_a_strength() {
    let material = material("emissive 4 2 0");
    assert_eq!(material["emissiveFactor"], json!([1.0, 0.214041, 0.0]));
    assert_eq!(material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"], 4.0);
}

#[test]
fn an_added_layer_glows() {
    let document = document(
        "texture_unit {; texture a.png; }; texture_unit {; texture b.png; colour_op add; }",
    );
    assert_eq!(document["materials"][0]["emissiveFactor"], json!([1.0, 1.0, 1.0]));
    let texture = document["materials"][0]["emissiveTexture"]["index"].as_u64().unwrap() as usize;
    let image = document["textures"][texture]["source"].as_u64().unwrap() as usize;
    assert_eq!(document["images"][image]["uri"], "b.png");
}

#[test]
fn scale_is_inverse_and_about_the_centre() {
    assert_eq!(transform("scale 0.25 2"), json!({ "scale": [4.0, 0.5], "offset": [-1.5, 0.25] }));
    assert_eq!(transform("scroll 0.25 0"), json!({ "scale": [1.0, 1.0], "offset": [0.25, 0.0] }));
    assert_eq!(transform("scale 0 1"), Value::Null);
}

#[test]
fn rotation_turns_the_other_way() {
    // OGRE takes (0, 0) to (0.5, 0.5) + R(30 degrees) * (-0.5, -0.5).
    let expected = r#"{"offset":[0.316987,-0.183013],"rotation":-0.523599,"scale":[1.0,1.0]}"#;
    assert_eq!(transform("rotate 30"), serde_json::from_str::<Value>(expected).unwrap());
}

#[test]
fn a_matrix_is_taken_apart_unless_it_shears() {
    let scaled = transform("transform 2 0 0 0.5 0 3 0 0.25 0 0 1 0 0 0 0 1");
    assert_eq!(scaled, json!({ "scale": [2.0, 3.0], "offset": [0.5, 0.25] }));
    assert_eq!(transform("transform 1 1 0 0 0 1 0 0 0 0 1 0 0 0 0 1"), Value::Null);
}

#[test]
fn sampling_becomes_a_sampler() {
    for (settings, [mag, min, s, t]) in [
        ("", [9729, 9985, 10497, 10497]),
        ("filtering none; tex_address_mode clamp mirror", [9728, 9728, 33071, 33648]),
        ("filtering trilinear", [9729, 9987, 10497, 10497]),
    ] {
        assert_eq!(
            document(&format!("texture_unit {{; texture a.png; {settings}; }}"))["samplers"],
            json!([{ "magFilter": mag, "minFilter": min, "wrapS": s, "wrapT": t }])
        );
    }
}

#[test]
fn the_shader_system_gives_normals_and_metal() {
    let document = document(
        "specular 0.3 0.9 0 0; rtshader_system {; lighting_stage metal_roughness; }
         texture_unit {; texture b.png; rtshader_system {; normal_map tangent_space; }; }",
    );
    assert_eq!(document["images"], json!([{ "uri": "b.png" }]));
    assert_eq!(
        document["materials"][0],
        json!({
            "name": "M",
            "normalTexture": { "index": 0 },
            "pbrMetallicRoughness": {
                "baseColorFactor": [1.0, 1.0, 1.0, 1.0],
                "metallicFactor": 0.9, "roughnessFactor": 0.3,
            },
        })
    );
    let in_pass = material("rtshader_system {; lighting_stage normal_map a.png tangent_space 1; }");
    assert_eq!(in_pass["normalTexture"], json!({ "index": 0, "texCoord": 1 }));
}

#[test]
fn the_default_technique_and_its_visible_pass_are_shown() {
    let script = "material M {
        technique { scheme Glow \n pass { diffuse 1 0 0 } }
        technique { lod_index 1 \n pass { diffuse 0 1 0 } }
        technique { pass { colour_write off } \n pass { diffuse 0 0 1 }
        pass { scene_blend add } }
    }";
    let export = export(&Project::new().with("m.material", script));
    let colour =
        &exporting::json(&export)["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"];
    assert_eq!(colour, &json!([0.0, 0.0, 1.0, 1.0]));
    assert_eq!(
        messages(&export),
        [
            "glTF loses an additional `pass` from `M`",
            "glTF loses an additional `technique` from `M`"
        ]
    );
}

#[test]
fn each_loss_names_the_setting_and_the_material() {
    for (pass, setting) in [
        ("polygon_mode wireframe", "`polygon_mode`"),
        ("scene_blend add", "a `scene_blend` other than `alpha_blend`"),
        ("diffuse vertexcolour", "`vertexcolour`"),
        ("diffuse 2 0 0", "the part of a colour outside 0 to 1"),
        ("texture_unit {; texture a.png; scroll_anim 1 0; }", "`scroll_anim`"),
        ("texture_unit {; anim_texture a.png b.png 1; }", "`anim_texture`"),
        (
            "texture_unit {; texture a.png; env_map spherical; }",
            "a `texture_unit` with an `env_map`",
        ),
        (
            "texture_unit {; texture a.png; }; texture_unit {; texture b.png; }",
            "an additional `texture_unit`",
        ),
    ] {
        let export = export(&Project::of_pass(pass));
        assert_eq!(messages(&export), [format!("glTF loses {setting} from `M`")]);
    }
}

#[test]
fn losses_are_grouped_by_setting() {
    let script =
        ["A", "B", "C", "D", "E", "F"].map(|name| exporting::material(name, "depth_bias 1"));
    let export = export(&Project::new().with("m.material", script.concat()));
    assert_eq!(messages(&export), ["glTF loses `depth_bias` from `A`, `B`, `C`, `D` and 2 more"]);
    assert_eq!(export.diagnostics()[0].help(), Some("also from `E`, `F`"));
}
