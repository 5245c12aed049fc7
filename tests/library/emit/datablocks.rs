//! Ogre-Next's datablocks in glTF.

use ogre_script::loader::Directory;
use ogre_script::{Compiler, Dialect, export};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::exporting::{OPAQUE, Project, json, messages};

/// The material, and what is said to be lost.
fn exported(kind: &str, body: &str) -> (Value, Vec<String>) {
    let script = format!("hlms M {kind} {{\n{}\n}}", body.replace(';', "\n"));
    let project = Project::new().with("m.material", script).with_image("a.png", OPAQUE);
    let files = Directory::open(project.path("")).unwrap();
    let compiled = Compiler::builder().dialect(Dialect::Next).loader(files).build().compile();
    let export = export::gltf(&compiled, project.path("m.gltf"));
    (
        json(&export)["materials"][0].take(),
        messages(&export).into_iter().map(String::from).collect(),
    )
}

#[test]
fn a_pbs_datablock_keeps_its_linear_colours_and_what_it_reflects() {
    let (material, lost) = exported(
        "pbs",
        "diffuse 0.5 0.25 0;roughness 0.3;fresnel_coeff 0.08;normal_map a.png;\
         alpha_test greater 0.4",
    );
    let expected = json!({
        "name": "M",
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 0.25, 0.0, 1.0], "metallicFactor": 0.0, "roughnessFactor": 0.3,
        },
        "normalTexture": { "index": 0 },
        "alphaMode": "MASK",
        "alphaCutoff": 0.4,
        "extensions": { "KHR_materials_specular": { "specularColorFactor": [2.0, 2.0, 2.0] } },
    });
    assert_eq!((material, lost.len()), (expected, 0));
}

#[test]
fn an_unlit_datablock_is_unlit_and_its_further_layers_are_reported() {
    let (material, lost) = exported(
        "unlit",
        "diffuse 1 0 0 0.5;scene_blend alpha_blend;diffuse_map a.png 1;diffuse_map1 a.png",
    );
    assert_eq!(material["extensions"], json!({ "KHR_materials_unlit": {} }));
    assert_eq!(material["alphaMode"], "BLEND");
    assert_eq!(material["pbrMetallicRoughness"]["baseColorFactor"], json!([1.0, 0.0, 0.0, 0.5]));
    assert_eq!(material["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"], 1);
    assert_eq!(lost, ["glTF loses the layers above the first from `M`"]);
}

#[test]
fn the_metallic_workflow_joins_its_images_and_keeps_its_samplers() {
    let json_material = r#"{ "samplers": { "Tiled": { "u": "wrap", "v": "mirror" } },
        "pbs": { "M": { "workflow": "metallic", "diffuse": { "value": [0.5, 0.25, 0] },
            "metalness": { "value": 0.75, "texture": "metal.png", "sampler": "Tiled" },
            "roughness": { "value": 0.5, "texture": "rough.png", "sampler": "Tiled" },
            "clear_coat": { "value": 1 } } } }"#;
    let project = Project::new().with("m.material.json", json_material);
    let project =
        project.with_image("metal.png", [7, 0, 0, 255]).with_image("rough.png", [9, 0, 0, 255]);
    let files = Directory::open(project.path("")).unwrap();
    let compiled = Compiler::builder().dialect(Dialect::Next).loader(files).build().compile();
    let export = export::gltf(&compiled, project.path("m.gltf"));
    let expected = json!({
        "baseColorFactor": [0.5, 0.25, 0.0, 1.0], "metallicFactor": 0.75, "roughnessFactor": 0.5,
        "metallicRoughnessTexture": { "index": 0 },
    });
    let document = json(&export);
    assert_eq!(document["materials"][0]["pbrMetallicRoughness"], expected);
    assert_eq!(
        [&document["samplers"][0]["wrapS"], &document["samplers"][0]["wrapT"]],
        [10497, 33648]
    );
    let (_, joined) = export.attachments().next().unwrap();
    assert_eq!(image::load_from_memory(joined).unwrap().to_rgb8()[(0, 0)].0, [255, 9, 7]);
    assert_eq!(messages(&export), ["glTF loses `clear_coat` from `M`"]);
}
