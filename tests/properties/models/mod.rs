//! What holds for any bytes in a model that is exported. A fuzz target uses this too.

use ogre_script::Compiler;
use ogre_script::export::GltfExporter;
use ogre_script::geometry::Geometry;
use ogre_script::loader::Memory;
use serde_json::Value;

const MESH: &[u8] = include_bytes!("../../fixtures/models/arm.mesh.xml");
const SKELETON: &[u8] = include_bytes!("../../fixtures/models/arm.skeleton.xml");

/// Takes the bytes for the kind of file that they look like, and exports a model that has it.
pub fn check(bytes: &[u8]) {
    let has = |word: &[u8]| bytes.windows(word.len()).any(|window| window == word);
    let (name, model) = match () {
        () if has(b"[Serializer") => ("arm.skeleton", "arm.mesh.xml"),
        () if has(b"<skeleton>") => ("arm.skeleton.xml", "arm.mesh.xml"),
        () if has(b"<scene") => ("a.scene", "a.scene"),
        () if has(b"<mesh") => ("a.mesh.xml", "a.mesh.xml"),
        () => ("a.mesh", "a.mesh"),
    };
    let sound = [("arm.mesh.xml", MESH), ("arm.skeleton.xml", SKELETON)];
    let others = sound.into_iter().chain([("beacon.skeleton.xml", SKELETON)]);
    let files =
        Memory::from_iter(others.filter(|(other, _)| *other != name).chain([(name, bytes)]));
    let compiled = Compiler::builder().loader(files).build().compile();
    let file = compiled.file(model).unwrap();
    if let Ok(Geometry { vertex_sets, submeshes, .. }) = Geometry::read(file) {
        assert!(submeshes.iter().all(|submesh| submesh.vertex_set < vertex_sets.len()));
    }
    match GltfExporter::default().model(&compiled, file, "a.glb") {
        Ok(export) => check_container(export.bytes()),
        Err(error) => assert!(name == model, "a bad skeleton still gives the model: {error}"),
    }
}

fn check_container(glb: &[u8]) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    check_values(&document);
    for view in document["bufferViews"].as_array().into_iter().flatten() {
        let [start, size] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap());
        assert!(size > 0 && (start + size) as usize <= glb.len() - 28 - length);
    }
}

/// glTF forbids empty lists, and a number that is not finite would be written as `null`.
fn check_values(value: &Value) {
    match value {
        Value::Null => panic!("a number is not finite"),
        Value::Array(entries) if entries.is_empty() => panic!("a list is empty"),
        Value::Array(entries) => entries.iter().for_each(check_values),
        Value::Object(members) => members.values().for_each(check_values),
        _ => {}
    }
}
