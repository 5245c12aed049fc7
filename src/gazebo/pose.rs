//! Computes an element's position and orientation in its file's coordinate frame.

use std::array::from_fn;

use super::xml::Element;

pub(super) type Vector = [f32; 3];

pub(super) const UP: Vector = [0.0, 0.0, 1.0];

pub(super) fn dot(a: Vector, b: Vector) -> f32 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

/// Returns a vector's unit direction and its length. The direction of a zero vector is zero.
pub(super) fn direction_and_length(vector: Vector) -> (Vector, f32) {
    let length = dot(vector, vector).sqrt();
    (vector.map(|part| part / length.max(f32::EPSILON)), length)
}

/// Rotates a vector about the x axis, then the y axis, and then the z axis.
pub(super) fn rotated(mut vector: Vector, angles: Vector) -> Vector {
    for (axis, angle) in angles.into_iter().enumerate() {
        let ((sin, cos), a, b) = (angle.sin_cos(), (axis + 1) % 3, (axis + 2) % 3);
        (vector[a], vector[b]) =
            (cos * vector[a] - sin * vector[b], sin * vector[a] + cos * vector[b]);
    }
    vector
}

/// Applies the poses of `element` and its ancestors, and returns the element's position and the
/// rotated `direction`. A pose that cannot be read is ignored.
pub(super) fn placed(element: Element<'_>, direction: Vector) -> (Vector, Vector) {
    // A `<world>` has no pose of its own, and sdformat ignores one that is written there.
    let parents = element.ancestors().take_while(|parent| parent.name() != "world");
    let frames = std::iter::once(element).chain(parents);
    let poses = frames.filter_map(|frame| frame.child("pose")?.numbers::<6>());
    poses.fold(([0.0; 3], direction), |(position, direction), pose| {
        let angles = [pose[3], pose[4], pose[5]];
        let position = rotated(position, angles);
        (from_fn(|axis| position[axis] + pose[axis]), rotated(direction, angles))
    })
}
