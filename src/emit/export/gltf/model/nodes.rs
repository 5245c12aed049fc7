//! The transforms of nodes.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::output::finite;

/// A scale whose factors differ by a smaller share than this is even. Exporters leave such noise.
pub(super) const NOISE: f32 = 5e-4;

/// By what share of the greatest factor the least falls short of it.
pub(super) fn unevenness(scale: Vec3) -> f32 {
    finite((scale.max_element() - scale.min_element()) / scale.abs().max_element())
}

/// A node, without the properties that have their defaults.
pub(super) fn node(name: &str, translation: Vec3, rotation: Quat, scale: Vec3) -> Value {
    let mut node = json!({});
    if !name.is_empty() {
        node["name"] = name.into();
    }
    if translation != Vec3::ZERO {
        node["translation"] = json!(translation.to_array().map(finite));
    }
    if rotation != Quat::IDENTITY {
        node["rotation"] = json!(rotation.to_array());
    }
    if scale != Vec3::ONE {
        node["scale"] = json!(scale.to_array().map(finite));
    }
    node
}
