//! Converts JSON values that the model has no type for to `Untyped`, the type that also holds the
//! unknown settings of scripts.

use smol_str::{SmolStr, ToSmolStr};

use super::tree::{Value, key_of, span_of, string_of};
use crate::Source;
use crate::compiler::model::{Origin, Untyped};

/// Converts a JSON value. An object becomes a block. So does an array that contains objects or
/// arrays, with the indices as its keywords.
pub(super) fn untyped(source: &Source, keyword: SmolStr, value: &Value<'_>) -> Untyped {
    let is_plain = |value: &Value<'_>| !matches!(value, Value::Object(_) | Value::Array(_));
    let text = |value: &Value<'_>| match string_of(value) {
        Some(text) => SmolStr::new(text),
        None => span_of(source, value).text().into(),
    };
    let start =
        Untyped { keyword, origin: Origin::at(span_of(source, value)), ..Untyped::default() };
    let children = match value {
        Value::Object(object) => (object.properties.iter())
            .map(|member| untyped(source, key_of(member).into(), &member.value))
            .collect(),
        Value::Array(list) if !list.elements.iter().all(is_plain) => {
            (list.elements.iter().enumerate())
                .map(|(place, element)| untyped(source, place.to_smolstr(), element))
                .collect()
        }
        Value::Array(list) => {
            return Untyped { values: list.elements.iter().map(text).collect(), ..start };
        }
        _ => return Untyped { values: vec![text(value)], ..start },
    };
    Untyped { has_block: true, children, ..start }
}

/// Estimates the number of bytes of memory that `kept` uses.
pub(super) fn footprint(kept: &Untyped) -> usize {
    let values: usize = kept.values().map(|value| size_of::<SmolStr>() + value.len()).sum();
    let children: usize = kept.children.iter().map(footprint).sum();
    2 * size_of::<Untyped>() + kept.keyword.len() + values + children
}
