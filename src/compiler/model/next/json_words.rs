//! The words of a `.material.json`, some of which differ from a script's.

use super::{Brdf, Comparison, LayerBlendMode, TransparencyMode, Workflow};
use crate::compiler::model::{
    AddressMode, BlendFactor, BlendOperation, CompareFunction, CullHardware, Filter, PolygonMode,
};

/// A setting whose value is one of a fixed set of words.
pub(crate) trait Word {
    /// Returns all the words for the setting in JSON.
    fn words(&self) -> &'static [&'static str];
    /// Returns the corresponding words in a script, in the same order.
    fn script_words(&self) -> &'static [&'static str];
    fn word(&self) -> &'static str;
    /// Sets the value from a word, as Ogre-Next does. An unknown word gives a fallback value, which
    /// is not always the default.
    fn set(&mut self, word: &str);
}

/// Implements [`Word`]. Each entry has a type, the variant that an unknown word gives, and the JSON
/// words if they differ from the script's.
macro_rules! json_words {
    ($($type:ident: $otherwise:ident $(, $words:expr)?;)*) => {$(
        impl Word for $type {
            fn words(&self) -> &'static [&'static str] {
                first!($($words,)? Self::WORDS)
            }

            fn script_words(&self) -> &'static [&'static str] {
                Self::WORDS
            }

            fn word(&self) -> &'static str {
                self.words()[*self as usize]
            }

            fn set(&mut self, word: &str) {
                let place = self.words().iter().position(|known| *known == word);
                let known = place.and_then(|place| Self::from_word(Self::WORDS[place]));
                *self = known.unwrap_or(Self::$otherwise);
            }
        }
    )*};
}

json_words! {
    AddressMode: Wrap;
    Filter: Linear;
    Comparison: Less;
    CullHardware: Clockwise;
    PolygonMode: Solid;
    BlendOperation: Add;
    LayerBlendMode: NormalNonPremul;
    Workflow: SpecularOgre;
    Brdf: Default;
    TransparencyMode: None, &["None", "Transparent", "Fade", "Refractive"];
    BlendFactor: One, &[
        "one", "zero", "dst_colour", "src_colour", "one_minus_dst_colour", "one_minus_src_colour",
        "dst_alpha", "src_alpha", "one_minus_dst_alpha", "one_minus_src_alpha",
    ];
}

/// `None` is written as `disabled`, which comes after the words that have a script equivalent.
impl Word for Option<CompareFunction> {
    fn words(&self) -> &'static [&'static str] {
        Comparison::WORDS
    }

    fn script_words(&self) -> &'static [&'static str] {
        CompareFunction::WORDS
    }

    fn word(&self) -> &'static str {
        self.map_or(Comparison::Disabled.as_str(), |function| Comparison::WORDS[function as usize])
    }

    fn set(&mut self, word: &str) {
        let mut comparison = Comparison::Disabled;
        comparison.set(word);
        let in_script = CompareFunction::WORDS.get(comparison as usize);
        *self = in_script.and_then(|word| CompareFunction::from_word(word));
    }
}
