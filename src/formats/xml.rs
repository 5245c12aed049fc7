//! The values of attributes in XML, and where they are written.

use std::ops::Range;

use quick_xml::events::BytesStart;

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
