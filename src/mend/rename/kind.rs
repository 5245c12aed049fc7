//! What can be renamed, and why that can be refused.

use std::str::FromStr;

use crate::UnknownName;
use crate::diagnostic::Quoted;
use crate::index::Kind;
use crate::model::ResourceKind::{self, *};

const RESOURCES: [ResourceKind; 14] = [
    Material,
    Program,
    Sampler,
    SharedParams,
    ParticleSystem,
    Compositor,
    Font,
    Overlay,
    OverlayElement,
    Datablock,
    CompositorNode,
    ShadowNode,
    Workspace,
    Texture,
];

/// What [`Compiler::rename`](crate::Compiler::rename) renames. It is parsed from the word for a
/// kind of definition, such as `material` or `particle_system`, or from `variable` or `texture`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameKind(pub(crate) Kind);

impl NameKind {
    /// Every word that it is parsed from.
    pub(crate) const WORDS: &str = "material, program, sampler, shared_params, particle_system, \
                                    compositor, font, overlay, overlay_element, datablock, \
                                    compositor_node, shadow_node, workspace, texture or variable";
}

impl FromStr for NameKind {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        let resource = RESOURCES.into_iter().find(|kind| kind.to_string() == word);
        resource
            .map(|kind| Kind::Resource(kind.as_referred_to()))
            .or((word == Kind::Variable.to_string()).then_some(Kind::Variable))
            .map(Self)
            .ok_or(UnknownName::new(word, Self::WORDS))
    }
}

/// Why nothing was renamed. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct RenameError(pub(super) Reason);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Reason {
    #[error("the new name has a `*` that the old one lacks")]
    SpareStar,
    #[error("{} cannot be the name of a {}", Quoted(.1), .0)]
    Invalid(Kind, String),
    #[error("there is no {} called {}{}", .0, Quoted(.1), .2)]
    Unknown(Kind, String, String),
    #[error("{} is a frame or a face: rename the name that it is made from", Quoted(.0))]
    Derived(String),
    #[error("{} is a base, and OGRE finds no base whose name needs quotation marks", Quoted(.0))]
    QuotedBase(String),
    #[error("another {} is called {} already", .0, Quoted(.1))]
    Taken(Kind, String),
    #[error("{} is named in {}, which is in a zip or is only included", Quoted(.0), .1)]
    OutOfReach(String, String),
    #[error("{0} cannot be changed: {1}")]
    Mesh(String, String),
    #[error("{0}")]
    Refused(String),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_those_of_the_kinds() {
        let resources = RESOURCES.map(|kind| kind.to_string()).join(", ");
        assert_eq!(NameKind::WORDS, format!("{resources} or {}", Kind::Variable));
    }
}
