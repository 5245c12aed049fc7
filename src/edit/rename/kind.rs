//! The kinds of name that can be renamed.

use std::str::FromStr;

use crate::UnknownName;
use crate::base::kinds::*;
use crate::compiler::model::ResourceKind;
use crate::names::Kind;

/// The kind of name that [`Compiler::rename`](crate::Compiler::rename) changes.
///
/// Parse it from the keyword of a definition, such as `material` or `particle_system`, or from
/// `variable` or `texture`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameKind(pub(crate) Kind);

macro_rules! renamed_kinds {
    ($($kind:ident $word:tt $methods:tt $key:tt)*) => {
        const RESOURCES: &[ResourceKind] = &[$(ResourceKind::$kind,)* ResourceKind::Texture];

        impl NameKind {
            /// All the words that parse as a `NameKind`, for use in messages.
            pub(crate) const WORDS: &str = concat!($($word, ", ",)* "texture or variable");
        }
    };
}
definition_kinds!(renamed_kinds);

impl FromStr for NameKind {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let resource = RESOURCES.iter().find(|kind| kind.to_string() == word);
        resource
            .map(|kind| Kind::Resource(kind.as_referred_to()))
            .or((word == Kind::Variable.to_string()).then_some(Kind::Variable))
            .map(Self)
            .ok_or(UnknownName::new(word, Self::WORDS))
    }
}
