//! Replaces the look of a model's material, and keeps the parts that a script cannot describe.

use serde_json::Value;

use super::document::Object;
use super::material::{EMISSIVE_STRENGTH, SPECULAR, UNLIT};
use super::quantization::TEXTURE_TRANSFORM;

/// A viewer that supports this extension shows it instead of the core material's colours.
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// The extensions that the script controls. They are removed unless the new material has them.
const REPLACED_EXTENSIONS: [&str; 5] =
    [UNLIT, SPECULAR, EMISSIVE_STRENGTH, SPECULAR_GLOSSINESS, TEXTURE_TRANSFORM];

pub(super) fn replace(old: &mut Object, mut new: Object) {
    keep_foreign(old, &mut new);
    for name in ["emissiveFactor", "emissiveTexture", "alphaMode", "alphaCutoff", "doubleSided"] {
        old.remove(name);
    }
    old.remove("extensions");
    old.extend(new);
}

/// Moves `extras` and unknown extensions from each object in `old` to the matching object in `new`.
fn keep_foreign(old: &mut Object, new: &mut Object) {
    for (key, value) in old.iter_mut() {
        match (key.as_str(), value, new.get_mut(key)) {
            ("extras", extras, _) => _ = new.insert(key.clone(), extras.take()),
            ("extensions", Value::Object(extensions), _) => {
                let mut kept = match new.remove(key) {
                    Some(Value::Object(ours)) => ours,
                    _ => Object::new(),
                };
                for (name, mut extension) in std::mem::take(extensions) {
                    match (&mut extension, kept.get_mut(&name)) {
                        (Value::Object(old), Some(Value::Object(new))) => keep_foreign(old, new),
                        _ if REPLACED_EXTENSIONS.contains(&name.as_str()) => {}
                        _ => _ = kept.insert(name, extension),
                    }
                }
                new.extend((!kept.is_empty()).then(|| (key.clone(), kept.into())));
            }
            (_, Value::Object(old), Some(Value::Object(new))) => keep_foreign(old, new),
            _ => {}
        }
    }
}
