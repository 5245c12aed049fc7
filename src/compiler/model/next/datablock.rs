//! Ogre-Next's material, which is an `hlms` block or an object in a `.material.json`.

use super::{
    AlphaTest, Blendblock, Macroblock, Pbs, Samplerblock, TextureSlot, TransparencyMode, Unlit,
};
use crate::compiler::model::BlendFactor;
use crate::compiler::model::prelude::*;

model! {
    /// A material whose shaders Ogre-Next generates. It has either [`Pbs`] or [`Unlit`] parameters,
    /// depending on its type.
    pub struct Datablock("hlms") in NEXT {
        header {
            /// The name by which meshes refer to the datablock.
            name: str;
            #[json(flatten)]
            origin: {Origin};
            /// The type, which is `pbs` or `unlit`.
            #[json(rename = "type")]
            type_name: {&'static str} = PBS;
        }
        properties {
            /// The test that discards pixels based on their alpha.
            alpha_test: AlphaTest => loose(true);
        }
        includes {
            /// The depth and rasterising settings.
            #[json(flatten)]
            macroblock: (&Macroblock);
            /// The blending settings.
            #[json(flatten)]
            blendblock: (&Blendblock);
            /// The parameters of the type `pbs`.
            #[json(flatten)]
            pbs: (Option<&Pbs>);
            /// The parameters of the type `unlit`.
            #[json(flatten)]
            unlit: (Option<&Unlit>);
        }
        data {
            /// How far the datablock's shadows are moved away from the light.
            shadow_const_bias: f32 = 0.01;
            /// The macroblock that is used to cast shadows. An `hlms` block uses its ordinary
            /// macroblock.
            shadow_macroblock: (Option<&Macroblock>);
            /// The blendblock that is used to cast shadows. An `hlms` block uses its ordinary
            /// blendblock, without `alpha_to_coverage`.
            shadow_blendblock: (Option<&Blendblock>);
            /// How each image is sampled. For an `hlms` block the list is empty, and every image
            /// uses the default sampler.
            textures: [TextureSlot];
            /// The unknown or misplaced properties and objects, which Ogre-Next does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

const PBS: &str = "pbs";
const UNLIT: &str = "unlit";

impl Datablock {
    pub(crate) const TYPES: &[&str] = &[PBS, UNLIT];

    /// Creates a default datablock of the type `pbs` or `unlit`. Returns `None` for any other name.
    pub fn from_type_name(name: &str) -> Option<Self> {
        let type_name = *Self::TYPES.iter().find(|known| **known == name)?;
        let (pbs, unlit) = ((name == PBS).then(Pbs::default), (name == UNLIT).then(Unlit::default));
        Some(Self { type_name, pbs, unlit, ..Self::default() })
    }

    /// Like [`Self::from_type_name`], but an unknown type gives a datablock with the rows of both
    /// types. This is for bases, whose header need not name a type.
    pub(crate) fn of_type_or_any(name: &str) -> Self {
        let any =
            || Self { pbs: Some(Pbs::default()), unlit: Some(Unlit::default()), ..Self::default() };
        Self::from_type_name(name).unwrap_or_else(any)
    }

    /// Returns the type, which is `pbs` or `unlit`.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// Returns the names of all the datablock's images.
    pub(crate) fn image_links(&self) -> impl Iterator<Item = &Link> {
        let layers =
            self.unlit.iter().flat_map(|unlit| &unlit.diffuse_maps).map(|layer| &layer.texture);
        self.pbs.iter().flat_map(Pbs::image_links).chain(layers).filter(|image| !image.is_empty())
    }

    /// Returns the entry of `textures` for the slot that has this key in JSON.
    pub(crate) fn texture_slot(&self, key: &str) -> Option<&TextureSlot> {
        self.textures.iter().find(|texture| texture.slot == key)
    }

    /// Returns the sampler of a slot. `key` is the slot's key in JSON, such as `diffuse`.
    pub fn sampler(&self, key: &str) -> Samplerblock {
        self.texture_slot(key).map(|texture| texture.sampler).unwrap_or_default()
    }

    /// Returns the blocks that are used to cast shadows, whether they are explicit or implied.
    pub(crate) fn shadow_blocks(&self) -> (Macroblock, Blendblock) {
        let blendblock = self.shadow_blendblock.clone();
        let blendblock = blendblock.unwrap_or_else(|| self.blendblock.for_shadows());
        (self.shadow_macroblock.unwrap_or(self.macroblock), blendblock)
    }

    /// Replaces all the blending settings with those that `mode` implies. Ogre-Next does this
    /// whenever a transparency parameter is set.
    pub(crate) fn blend_for(&mut self, mode: TransparencyMode) {
        use BlendFactor::*;
        let (src, dest) = match mode {
            TransparencyMode::None | TransparencyMode::Refractive => (One, Zero),
            TransparencyMode::Transparent => (One, OneMinusSrcAlpha),
            TransparencyMode::Fade => (SrcAlpha, OneMinusSrcAlpha),
        };
        self.blendblock = Blendblock::with_factors(src, dest);
    }
}

// The type of a datablock is the model's only field with a static string.
cached!(for &'static str as smol_str::SmolStr, |name| (*name).into(), |name| {
    Datablock::TYPES.iter().copied().find(|known| *known == name)
});
