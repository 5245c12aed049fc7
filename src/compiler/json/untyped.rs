//! Converts JSON values that the model has no type for to the form of unknown script settings.

use smol_str::{SmolStr, ToSmolStr};

use super::tree::{Value, key_of, span_of, string_of};
use crate::Source;
use crate::compiler::model::{Origin, Untyped};

/// An object is a block, and so is a list with more than plain values, whose keys are its places.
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

/// About how many bytes it takes.
pub(super) fn footprint(kept: &Untyped) -> usize {
    let values: usize = kept.values().map(|value| size_of::<SmolStr>() + value.len()).sum();
    let children: usize = kept.children.iter().map(footprint).sum();
    2 * size_of::<Untyped>() + kept.keyword.len() + values + children
}
