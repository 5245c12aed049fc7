//! glTF files that hold their own images, and previews.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ogre_script::export::GltfExporter;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::exporting::{CLEAR, OPAQUE, Project, json, material};

fn pixel(png: &[u8]) -> [u8; 4] {
    image::load_from_memory(png).unwrap().to_rgba8()[(0, 0)].0
}

fn pixel_in_uri(image: &Value) -> [u8; 4] {
    let data = image["uri"].as_str().unwrap().strip_prefix("data:image/png;base64,").unwrap();
    pixel(&STANDARD.decode(data).unwrap())
}

fn project() -> Project {
    Project::of_pass("texture_unit {; texture t.tga; }").with_image("t.tga", OPAQUE)
}

#[test]
fn a_text_file_has_its_images_in_data_uris() {
    let (project, exporter) = (project(), GltfExporter::default().embed(true));
    let export = exporter.export(&project.compile(), project.path("m.gltf"));
    assert_eq!(
        (pixel_in_uri(&json(&export)["images"][0]), export.attachments().len()),
        (OPAQUE, 0)
    );
}

#[test]
fn a_binary_file_has_its_images_in_its_buffer() {
    let (project, exporter) = (project(), GltfExporter::default().embed(true));
    let export = exporter.export(&project.compile(), project.path("m.glb"));
    let length = u32::from_le_bytes(export.bytes()[12..16].try_into().unwrap());
    let (text, chunk) = export.bytes()[20..].split_at(length as usize);
    let document: Value = serde_json::from_slice(text).unwrap();
    assert_eq!(document["images"], json!([{ "bufferView": 0, "mimeType": "image/png" }]));
    assert_eq!(pixel(&chunk[8..]), OPAQUE);
}

#[test]
fn a_models_own_images_are_embedded_too() {
    let model = json!({ "asset": { "version": "2.0" }, "images": [{ "uri": "clear.png" }] });
    let project = project().with("m.gltf", model.to_string());
    let (exporter, new) = (GltfExporter::default().embed(true), project.path("out/new.gltf"));
    let export = exporter.fill_in(&project.compile(), project.path("m.gltf"), new).unwrap();
    assert_eq!(pixel_in_uri(&json(&export)["images"][0]), CLEAR);
}

#[test]
fn a_preview_has_a_cube_for_each_material_and_a_square_for_each_letter() {
    let project = project().with("n.material", material("Second", ""));
    let exporter = GltfExporter::default().preview(true);
    let document = json(&exporter.export(&project.compile(), project.path("m.gltf")));
    let shown = |index: usize| {
        let primitive = &document["meshes"][index]["primitives"][0];
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let corners = &document["accessors"][number(&primitive["attributes"]["POSITION"])]["count"];
        let name = &document["materials"][number(&primitive["material"])]["name"];
        (name.as_str().unwrap(), number(corners) / 6)
    };
    assert_eq!([0, 1, 2].map(shown), [("M", 6), ("Second", 6), ("Labels of the preview", 7)]);
    assert_eq!(document["scenes"], json!([{ "nodes": [0, 1, 2] }]));
}

#[test]
fn a_models_data_uris_move_into_a_binary_files_chunk() {
    let buffer = |bytes: &[u8]| {
        let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes));
        json!({ "byteLength": bytes.len(), "uri": uri })
    };
    let model = json!({
        "asset": { "version": "2.0" },
        "buffers": [buffer(b"abc"), buffer(b"wxyz")],
        "bufferViews": [{ "buffer": 1, "byteOffset": 1, "byteLength": 2 }],
    });
    let project = project().with("m.gltf", model.to_string());
    let (exporter, new) = (GltfExporter::default().embed(true), project.path("new.glb"));
    let export = exporter.fill_in(&project.compile(), project.path("m.gltf"), new).unwrap();
    let length = u32::from_le_bytes(export.bytes()[12..16].try_into().unwrap());
    let (text, chunk) = export.bytes()[20..].split_at(length as usize);
    let document: Value = serde_json::from_slice(text).unwrap();
    assert_eq!(document["buffers"], json!([{ "byteLength": 8 }]));
    assert_eq!(document["bufferViews"], json!([{ "buffer": 0, "byteOffset": 5, "byteLength": 2 }]));
    assert_eq!(&chunk[8..], b"abc\0wxyz");
}
