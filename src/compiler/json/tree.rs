//! Helpers for reading `jsonc-parser`'s syntax tree.

pub(crate) use jsonc_parser::ast::{ObjectProp as Member, Value};
use jsonc_parser::common::Ranged;

use crate::{Source, Span};

/// Returns an object's members in order, including duplicates. Any other value has no members.
pub(crate) fn members_of<'t>(value: &'t Value<'t>) -> &'t [Member<'t>] {
    value.as_object().map_or(&[], |object| &object.properties)
}

/// Returns an array's elements. Any other value has no elements.
pub(super) fn elements_of<'t>(value: &'t Value<'t>) -> &'t [Value<'t>] {
    value.as_array().map_or(&[], |list| &list.elements)
}

/// Returns the member with this key. If there are several, it returns the first, as Ogre-Next does.
pub(super) fn member_of<'t>(value: &'t Value<'t>, key: &str) -> Option<&'t Member<'t>> {
    members_of(value).iter().find(|member| member.name.as_str() == key)
}

pub(crate) fn key_of<'t>(member: &'t Member<'t>) -> &'t str {
    before_nul(member.name.as_str())
}

pub(super) fn string_of<'t>(value: &'t Value<'t>) -> Option<&'t str> {
    Some(before_nul(&value.as_string_lit()?.value))
}

/// Returns a number as Ogre-Next reads it: parsed as an `f64`, and then rounded to an `f32`.
pub(super) fn number_of(value: &Value<'_>) -> Option<f32> {
    value.as_number_lit()?.value.parse::<f64>().ok().map(|number| number as f32)
}

/// Truncates `text` at the first NUL, because Ogre-Next stores text in C strings.
pub(super) fn before_nul(text: &str) -> &str {
    text.split_once('\0').map_or(text, |(before, _)| before)
}

pub(super) fn span_of(source: &Source, node: &impl Ranged) -> Span {
    source.between(node.start() as u32, node.end() as u32)
}

/// Returns the span between the quotation marks of a key or a string.
pub(crate) fn inside_of(source: &Source, string: &impl Ranged) -> Span {
    source.between(string.start() as u32 + 1, string.end() as u32 - 1)
}

/// Returns the span from the member's key to the end of its value.
pub(super) fn span_of_member(source: &Source, member: &Member<'_>) -> Span {
    source.between(member.name.start() as u32, member.value.end() as u32)
}
