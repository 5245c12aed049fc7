//! What can be renamed.

use std::str::FromStr;

use crate::UnknownName;
use crate::compiler::model::ResourceKind::{self, *};
use crate::names::Kind;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_those_of_the_kinds() {
        let resources = RESOURCES.map(|kind| kind.to_string()).join(", ");
        assert_eq!(NameKind::WORDS, format!("{resources} or {}", Kind::Variable));
    }
}
