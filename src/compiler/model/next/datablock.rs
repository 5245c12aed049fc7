//! Ogre-Next's material, which is an `hlms` block or an object in a `.material.json`.

use super::{
    AlphaTest, Blendblock, Macroblock, Pbs, Samplerblock, TextureSlot, TransparencyMode, Unlit,
};
use crate::compiler::model::BlendFactor;
use crate::compiler::model::prelude::*;

model! {
    /// A material whose shaders Ogre-Next makes itself. It has the part that its type names.
    pub struct Datablock("hlms") in NEXT {
        header {
            /// The name that meshes know it by.
            name: str;
            #[json(flatten)]
            origin: {Origin};
            /// `pbs` or `unlit`.
            #[json(rename = "type")]
            type_name: {&'static str} = PBS;
        }
        properties {
            /// The test that cuts pixels out by their alpha.
            alpha_test: AlphaTest => loose(true);
        }
        includes {
            /// The settings of depth and rasterising.
            #[json(flatten)]
            macroblock: (&Macroblock);
            /// The settings of blending.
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
            /// How far its shadows are moved away from the light.
            shadow_const_bias: f32 = 0.01;
            /// The macroblock that it casts shadows with. An `hlms` block uses its own.
            shadow_macroblock: (Option<&Macroblock>);
            /// The same for blending, but an `hlms` block's shadows have no `alpha_to_coverage`.
            shadow_blendblock: (Option<&Blendblock>);
            /// How each image is sampled. An `hlms` block lists none, and has the default sampler.
            textures: [TextureSlot];
            /// What Ogre-Next has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

const PBS: &str = "pbs";
const UNLIT: &str = "unlit";

impl Datablock {
    pub(crate) const TYPES: &[&str] = &[PBS, UNLIT];

    /// A datablock of the type `pbs` or `unlit`, with its defaults.
    pub fn from_type_name(name: &str) -> Option<Self> {
        let type_name = *Self::TYPES.iter().find(|known| **known == name)?;
        let (pbs, unlit) = ((name == PBS).then(Pbs::default), (name == UNLIT).then(Unlit::default));
        Some(Self { type_name, pbs, unlit, ..Self::default() })
    }

    /// For a header that names no known type, as a base's need not, this has the rows of both.
    pub(crate) fn of_type_or_any(name: &str) -> Self {
        let any =
            || Self { pbs: Some(Pbs::default()), unlit: Some(Unlit::default()), ..Self::default() };
        Self::from_type_name(name).unwrap_or_else(any)
    }

    /// `pbs` or `unlit`.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }

    /// The names of all its images.
    pub(crate) fn image_links(&self) -> impl Iterator<Item = &Link> {
        let layers = self.unlit.iter().flat_map(|it| &it.diffuse_maps).map(|it| &it.texture);
        self.pbs.iter().flat_map(Pbs::image_links).chain(layers).filter(|image| !image.is_empty())
    }

    /// The entry of `textures` for the slot that has this key in JSON.
    pub(crate) fn texture_slot(&self, key: &str) -> Option<&TextureSlot> {
        self.textures.iter().find(|texture| texture.slot == key)
    }

    /// How the image in the slot that has this key in JSON, such as `diffuse`, is sampled.
    pub fn sampler(&self, key: &str) -> Samplerblock {
        self.texture_slot(key).map(|texture| texture.sampler).unwrap_or_default()
    }

    /// The blocks that it casts shadows with, whether it names them or not.
    pub(crate) fn shadow_blocks(&self) -> (Macroblock, Blendblock) {
        let blendblock = self.shadow_blendblock.clone();
        let blendblock = blendblock.unwrap_or_else(|| self.blendblock.for_shadows());
        (self.shadow_macroblock.unwrap_or(self.macroblock), blendblock)
    }

    /// Replaces all that was said of blending, as any parameter of transparency does.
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
cached!(for &'static str as smol_str::SmolStr, |it| (*it).into(), |name| {
    Datablock::TYPES.iter().copied().find(|known| *known == name)
});
