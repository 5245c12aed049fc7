//! Where an element is in its file's frame.

use std::array::from_fn;

use super::xml::Element;

pub(super) type Vector = [f32; 3];

pub(super) const UP: Vector = [0.0, 0.0, 1.0];

pub(super) fn dot(a: Vector, b: Vector) -> f32 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

/// The direction and the length. A vector without a length has no direction either.
pub(super) fn split(vector: Vector) -> (Vector, f32) {
    let length = dot(vector, vector).sqrt();
    (vector.map(|part| part / length.max(f32::EPSILON)), length)
}

/// Turns about the x axis, then about y, and then about z.
pub(super) fn turned(mut vector: Vector, angles: Vector) -> Vector {
    for (axis, angle) in angles.into_iter().enumerate() {
        let ((sin, cos), a, b) = (angle.sin_cos(), (axis + 1) % 3, (axis + 2) % 3);
        (vector[a], vector[b]) =
            (cos * vector[a] - sin * vector[b], sin * vector[a] + cos * vector[b]);
    }
    vector
}

/// The position of `element`, and its own `direction`, once the poses of it and of the elements
/// around it are applied. A pose that cannot be read counts as none.
pub(super) fn placed(element: Element<'_>, direction: Vector) -> (Vector, Vector) {
    let frames = std::iter::once(element).chain(element.ancestors());
    let poses = frames.filter_map(|frame| frame.child("pose")?.numbers::<6>());
    poses.fold(([0.0; 3], direction), |(position, direction), pose| {
        let angles = [pose[3], pose[4], pose[5]];
        let position = turned(position, angles);
        (from_fn(|axis| position[axis] + pose[axis]), turned(direction, angles))
    })
}
