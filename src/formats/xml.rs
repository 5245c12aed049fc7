//! The values of attributes in XML, and where they are written.

use std::ops::Range;

use quick_xml::events::BytesStart;

use crate::base::text::{self, Convert};

/// An attribute as OGRE converts it. `None` if it is absent, or is nothing of the kind.
pub(super) fn value<T: Convert>(tag: &BytesStart<'_>, name: &str) -> Option<T> {
    text::parse(&tag.try_get_attribute(name).ok()??.value)
}

/// Attributes that are numbers. OGRE takes 0 for one that is absent.
pub(super) fn numbers<const N: usize>(tag: &BytesStart<'_>, names: [&str; N]) -> [f32; N] {
    names.map(|name| value(tag, name).unwrap_or(0.0))
}

pub(super) fn vector(tag: &BytesStart<'_>) -> [f32; 3] {
    numbers(tag, ["x", "y", "z"])
}

/// The quaternion for an angle in radians. As in OGRE, the axis is taken to have a length of 1.
pub(super) fn rotation_about([x, y, z]: [f32; 3], angle: f32) -> [f32; 4] {
    let (sine, cosine) = (angle / 2.0).sin_cos();
    [x * sine, y * sine, z * sine, cosine]
}

/// OGRE's parser leaves an `&` that starts no entity as it is.
pub(super) fn unescaped(value: &str) -> String {
    quick_xml::escape::unescape(value).as_deref().unwrap_or(value).to_owned()
}

/// Where an attribute's value is in `text`, of which the tag's parser hands out slices.
pub(super) fn range_of(tag: &BytesStart<'_>, name: &str, text: &str) -> Option<Range<usize>> {
    let value = tag.try_get_attribute(name).ok()??.value;
    let start = value.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    Some(start..start + value.len())
}
