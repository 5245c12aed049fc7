//! Handles texture coordinates that are stored as integers and decoded by each texture's transform.
//!
//! Once a script's own transform has been combined with the decoding, the two cannot be separated.
//! So the decoding is also saved in the material's `extras`, where it is found if the model is
//! filled in again.

use serde_json::{Value, json};

use super::document::{Object, each_member};
use crate::inspect::surface::Placement;

pub(super) const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
const EXTRA: &str = "ogreScriptDequantization";

/// The `scale` and `offset` that decode each coordinate set, keyed by the set's number.
#[derive(Default)]
pub(super) struct Decoding(Object);

impl Decoding {
    /// Reads the decoding from a model's material, and saves it in the material's `extras`.
    /// `quantized` lists the sets that the material's meshes store as integers.
    pub(super) fn of(material: &mut Value, quantized: &[u32]) -> Self {
        if let Some(Value::Object(kept)) = material["extras"].get(EXTRA) {
            return Self(kept.clone());
        }
        let mut by_set = Object::new();
        each_member(material, &mut |_, texture| {
            let Some(transform) = texture["extensions"].get(TEXTURE_TRANSFORM) else { return };
            let set = transform["texCoord"].as_u64().or(texture["texCoord"].as_u64()).unwrap_or(0);
            if quantized.contains(&(set as u32)) {
                let decoding =
                    json!({ "scale": transform["scale"], "offset": transform["offset"] });
                by_set.entry(set.to_string()).or_insert(decoding);
            }
        });
        if !by_set.is_empty() && (material["extras"].is_null() || material["extras"].is_object()) {
            material["extras"][EXTRA] = by_set.clone().into();
        }
        Self(by_set)
    }

    /// Returns a placement that first decodes the coordinate set `set`, and then applies
    /// `placement`.
    pub(super) fn before(&self, placement: Placement, set: u32) -> Placement {
        let Some(decoding) = self.0.get(&set.to_string()) else { return placement };
        let pair = |key: &str, default| {
            [0, 1].map(|axis| decoding[key][axis].as_f64().unwrap_or(default) as f32)
        };
        let (scale, offset) = (pair("scale", 1.0), pair("offset", 0.0));
        let [u, v] = [0, 1].map(|axis| placement.scale[axis] * offset[axis]);
        let (sine, cosine) = placement.rotation.sin_cos();
        let turned = [cosine * u - sine * v, sine * u + cosine * v];
        Placement {
            scale: [0, 1].map(|axis| placement.scale[axis] * scale[axis]),
            offset: [0, 1].map(|axis| placement.offset[axis] + turned[axis]),
            ..placement
        }
    }
}
