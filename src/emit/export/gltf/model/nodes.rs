//! The transforms of nodes.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::output::finite;

/// A scale counts as uniform if its [`unevenness`] is below this. Exporters leave rounding errors
/// of that size.
pub(super) const SCALE_TOLERANCE: f32 = 5e-4;

/// Returns the difference between the largest and smallest factors of `scale`, as a fraction of the
/// largest.
pub(super) fn unevenness(scale: Vec3) -> f32 {
    finite((scale.max_element() - scale.min_element()) / scale.abs().max_element())
}

/// Returns a glTF node, leaving out the properties that have their default values.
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
