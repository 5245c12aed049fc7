//! Queries on the keys and block names of a `.material.json`, which the index does not cover.

use super::document::Document;
use super::markdown::code;
use crate::compiler::json::Places;
use crate::compiler::model::next::keys::{Block, Keyed};
use crate::compiler::model::next::{Blendblock, Datablock, Macroblock, Pbs, Samplerblock};
use crate::{Properties, Span};

impl Document<'_> {
    /// Returns the definition of the sampler, macroblock or blendblock whose name is at the cursor.
    pub(super) fn definition_of_block(&self, offset: u32) -> Option<Span> {
        let [_, defined, _] = Places::of(self.source())?.block_named_at(offset)?;
        Some(defined)
    }

    /// Returns the hover text for the key or the block name at the cursor.
    pub(super) fn about_json(&self, offset: u32) -> Option<(Span, String)> {
        let places = Places::of(self.source())?;
        if let Some([name, _, block]) = places.block_named_at(offset) {
            return Some((name, code(&Vec::from_iter(block.text().split_whitespace()).join(" "))));
        }
        let (span, keys) = places.key_at(offset)?;
        let text = match keys[..] {
            [Samplerblock::SECTION, _, key] => about_key::<Samplerblock>("", key),
            [Macroblock::SECTION, _, key] => about_key::<Macroblock>("", key),
            [Blendblock::SECTION, _, key] => about_key::<Blendblock>("", key),
            ["pbs", _, key] => {
                about_key::<Pbs>("", key).or_else(|| about_key::<Datablock>("", key))
            }
            ["pbs", _, part, key] => about_key::<Pbs>(part, key),
            ["unlit", _, key] => about_key::<Datablock>("", key),
            _ => None,
        };
        Some((span, text?))
    }
}

fn about_key<T: Keyed>(part: &str, name: &str) -> Option<String> {
    let key = T::KEYS.iter().find(|key| (key.part, key.name) == (part, name))?;
    let mut defaults = T::default();
    let field = (key.field)(&mut defaults);
    let in_script = match Datablock::dictionary().parameter(key.keyword) {
        Some(row) => {
            format!("It is {} in an `hlms` block. {}", code(row.name()), row.description())
        }
        None => "An `hlms` block cannot set it.".to_owned(),
    };
    let (path, default) = (code(&key.path()), code(&field.to_json()));
    Some(format!("{path} takes {}.\n\n{in_script}\n\nDefault: {default}", field.expected()))
}
