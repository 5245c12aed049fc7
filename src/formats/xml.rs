//! The values of attributes in XML, and where they are written.

use std::ops::Range;

use quick_xml::events::BytesStart;

use crate::base::text::{self, Convert};

/// Parses an attribute as OGRE does. Returns `None` if it is absent or is not a valid `T`.
pub(super) fn value<T: Convert>(tag: &BytesStart<'_>, name: &str) -> Option<T> {
    text::parse(&tag.try_get_attribute(name).ok()??.value)
}

/// Parses several numeric attributes. As in OGRE, a missing attribute is 0.
pub(super) fn numbers<const N: usize>(tag: &BytesStart<'_>, names: [&str; N]) -> [f32; N] {
    names.map(|name| value(tag, name).unwrap_or(0.0))
}

pub(super) fn vector(tag: &BytesStart<'_>) -> [f32; 3] {
    numbers(tag, ["x", "y", "z"])
}

/// Returns the quaternion for a rotation by `angle` radians. As in OGRE, the axis is assumed to
/// have a length of 1.
pub(super) fn rotation_about([x, y, z]: [f32; 3], angle: f32) -> [f32; 4] {
    let (sine, cosine) = (angle / 2.0).sin_cos();
    [x * sine, y * sine, z * sine, cosine]
}

/// Replaces the XML entities in `value`. An `&` that does not start an entity is kept, as OGRE's
/// parser keeps it.
pub(super) fn unescaped(value: &str) -> String {
    let mut starts = Vec::from_iter(value.match_indices('&').map(|(start, _)| start));
    starts.push(value.len());
    let pieces = starts.windows(2).map(|bounds| &value[bounds[0]..bounds[1]]);
    let pieces = pieces.map(|piece| quick_xml::escape::unescape(piece).unwrap_or(piece.into()));
    pieces.fold(value[..starts[0]].to_owned(), |text, piece| text + &piece)
}

/// Returns the range of an attribute's value in `text`. The tag must be borrowed from `text`.
pub(super) fn range_of(tag: &BytesStart<'_>, name: &str, text: &str) -> Option<Range<usize>> {
    let value = tag.try_get_attribute(name).ok()??.value;
    let start = value.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    Some(start..start + value.len())
}

#[test]
fn a_bare_ampersand_leaves_the_entities_around_it_alone() {
    assert_eq!(["A&B&lt;C&", "&amp;lt;", ""].map(unescaped), ["A&B<C&", "&lt;", ""]);
}
