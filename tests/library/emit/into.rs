//! Filling in the materials of an existing glTF model.

use ogre_script::export::{Export, ModelError, gltf_into};
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::exporting::{Project, json, messages};

const TEXTURED: &str = "diffuse 1 0 0; texture_unit {; texture a.png; }";

fn model(attributes: &Value) -> Value {
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "mesh.bin", "byteLength": 4 }],
        "images": [{ "uri": "data:image/png;base64," }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "material": 0 }] }],
        "materials": [
            { "name": "M", "alphaMode": "BLEND", "extras": 7,
              "extensions": { "KHR_materials_unlit": {}, "X_own": 1 } },
            { "name": "Other", "doubleSided": true },
        ],
        "extras": { "exact": 0.30000001192092896 },
    })
}

fn fill(model: impl AsRef<[u8]>, destination: &str) -> Result<Export, ModelError> {
    let project = Project::of_pass(TEXTURED).with("model", model);
    gltf_into(&project.compile(), project.path("model"), project.path(destination))
}

fn glb(json: &Value, buffer: [u8; 4]) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [two, four, total, length] =
        [2, 4, text.len() + 32, text.len()].map(|number| (number as u32).to_le_bytes());
    [&b"glTF"[..], &two, &total, &length, b"JSON", &text, &four, b"BIN\0", &buffer].concat()
}

#[test]
fn materials_are_filled_in_by_name_and_the_rest_is_kept() {
    let model = model(&json!({ "TEXCOORD_0": 0 }));
    let export = fill(format!("\u{feff}{model}"), "out/new.gltf").unwrap();
    let filled = json(&export);
    assert_eq!(
        filled["materials"][0],
        json!({
            "name": "M",
            "extras": 7,
            "extensions": { "X_own": 1, "KHR_materials_specular": { "specularFactor": 0.0 } },
            "pbrMetallicRoughness": {
                "baseColorFactor": [1.0, 0.0, 0.0, 1.0], "baseColorTexture": { "index": 0 },
                "metallicFactor": 0.0, "roughnessFactor": 1.0,
            },
        })
    );
    assert_eq!(filled["images"], json!([model["images"][0], { "uri": "../a.png" }]));
    assert_eq!(filled["textures"][0]["source"], 1);
    assert_eq!(filled["buffers"][0]["uri"], "../mesh.bin");
    for kept in ["/meshes", "/extras", "/asset", "/materials/1"] {
        assert_eq!(filled.pointer(kept), model.pointer(kept));
    }
    assert_eq!(messages(&export), ["no script defines `Other`, so it was not changed"]);
}

#[test]
fn a_second_filling_changes_nothing() {
    let once = fill(model(&json!({ "TEXCOORD_0": 0 })).to_string(), "new.gltf").unwrap();
    assert_eq!(json(&fill(once.bytes(), "new.gltf").unwrap()), json(&once));
}

#[test]
fn a_mesh_without_coordinates_gets_no_texture() {
    let export = fill(model(&json!({ "POSITION": 0 })).to_string(), "new.gltf").unwrap();
    assert_eq!(json(&export).get("textures"), None);
    assert_eq!(
        messages(&export)[1],
        "glTF loses a `texture` whose coordinate set is missing from the mesh from `M`"
    );
}

#[test]
fn a_glb_keeps_its_buffer_in_either_form() {
    let model = json!({ "asset": { "version": "2.0" }, "buffers": [{ "byteLength": 4 }] });
    let binary = glb(&model, [1, 2, 3, 4]);
    assert_eq!(fill(&binary, "new.glb").unwrap().bytes(), binary);
    let as_text = fill(&binary, "new.gltf").unwrap();
    assert_eq!(json(&as_text)["buffers"][0]["uri"], "new.bin");
    let (_, buffer) = as_text.attachments().next().unwrap();
    assert_eq!(buffer, [1, 2, 3, 4]);
}

#[test]
fn what_is_not_gltf_is_refused_with_the_cause() {
    for (bytes, cause) in [
        (&b"glTF\x02\0\0\0\xff\xff\xff\xff"[..], "it is truncated, or is not GLB version 2"),
        (b"[1]", "it is not glTF 2: `asset.version` is not 2.x"),
        (br#"{"asset":{"version":"2.0"},"images":1}"#, "its `images` is not an array"),
        (b"\xff\xfe{\0", "it is in UTF-16; save it as UTF-8"),
    ] {
        let error = fill(bytes, "new.gltf").unwrap_err();
        assert_eq!(error.to_string(), format!("cannot use {}: {cause}", error.path().display()));
    }
}

#[test]
fn what_the_filling_made_unused_goes_and_foreign_data_stays_at_every_depth() {
    let foreign = json!({ "X_own": 1 });
    let model = json!({
        "asset": { "version": "2.0" },
        "extensionsUsed": ["KHR_materials_unlit", "X_own"],
        "extensionsRequired": ["KHR_materials_unlit"],
        "images": [{ "uri": "old.png" }, { "uri": "kept.png" }, { "uri": "spare.png" }],
        "textures": [{ "source": 0 }, { "source": 1 }],
        "materials": [
            { "name": "M", "extensions": { "KHR_materials_unlit": {} }, "pbrMetallicRoughness": {
                "extras": 1, "baseColorTexture": { "index": 0, "extras": 2, "extensions": foreign },
            } },
            { "name": "Other", "emissiveTexture": { "index": 1 } },
        ],
    });
    let filled = json(&fill(model.to_string(), "new.gltf").unwrap());
    let uris = json!([{ "uri": "kept.png" }, { "uri": "spare.png" }, { "uri": "a.png" }]);
    assert_eq!(filled["images"], uris);
    assert_eq!(filled["textures"], json!([{ "source": 0 }, { "source": 2, "sampler": 0 }]));
    assert_eq!(filled["materials"][1]["emissiveTexture"], json!({ "index": 0 }));
    let pbr = &filled["materials"][0]["pbrMetallicRoughness"];
    assert_eq!(pbr["extras"], 1);
    assert_eq!(pbr["baseColorTexture"], json!({ "index": 1, "extras": 2, "extensions": foreign }));
    assert_eq!(filled["extensionsUsed"], json!(["X_own", "KHR_materials_specular"]));
    assert_eq!(filled.get("extensionsRequired"), None);
}

/// A model whose coordinates are integers, and whose one image is at `image`.
fn quantized(image: &Value) -> Value {
    let transform = json!({ "KHR_texture_transform": { "scale": [8, 4], "offset": [1, 0] } });
    let texture = json!({ "index": 0, "extensions": transform });
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 4 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 4 }],
        "accessors": [{ "componentType": 5123 }],
        "meshes": [{ "primitives": [{ "attributes": { "TEXCOORD_0": 0 }, "material": 0 }] }],
        "images": [image],
        "textures": [{ "source": 0 }],
        "materials": [{ "name": "M", "pbrMetallicRoughness": { "baseColorTexture": texture } }],
    })
}

fn filled_by(pass: &str, model: impl AsRef<[u8]>, destination: &str) -> Export {
    let project = Project::of_pass(pass).with("model", model);
    gltf_into(&project.compile(), project.path("model"), project.path(destination)).unwrap()
}

#[test]
fn a_scripts_transform_follows_the_one_that_decodes_however_often_it_is_filled_in() {
    let pass = "texture_unit {; texture a.png; scale 0.5 0.5; }";
    let once = filled_by(pass, quantized(&json!({ "uri": "b.png" })).to_string(), "out.gltf");
    for export in [&once, &filled_by(pass, once.bytes(), "out.gltf")] {
        let texture = &json(export)["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
        let expected = json!({ "scale": [16.0, 8.0], "offset": [1.5, -0.5] });
        assert_eq!(texture["extensions"]["KHR_texture_transform"], expected);
    }
}

#[test]
fn an_image_is_dropped_with_its_bytes_only_if_it_is_replaced() {
    let model = glb(&quantized(&json!({ "bufferView": 0 })), *b"OWN!");
    let has_own = |pass| {
        filled_by(pass, &model, "out.glb").bytes().windows(4).any(|window| window == b"OWN!")
    };
    assert!(has_own("texture_unit {; texture gone.png; }"));
    assert!(!has_own(TEXTURED));
}
