//! How a datablock samples its images, which only JSON can say.

use crate::compiler::model::prelude::*;
use crate::compiler::model::{AddressMode, Filter};

record! {
    /// What JSON says of one of a datablock's images, beside its name and its UV set.
    pub struct TextureSlot {
        /// The slot's key in JSON, such as `normal` or `diffuse_map0`.
        slot: str;
        /// The name that the engine knows the image by, if that is not the file's.
        alias: (Option<str>);
        /// How the image is sampled.
        sampler: Samplerblock;
        /// In an unlit datablock, the rows of the matrix that transforms the UVs.
        animate: (Option<[[f32; 4]; 4]>);
    }

    /// An entry of `samplers` in a `.material.json`.
    #[derive(Copy)]
    pub struct Samplerblock {
        /// The filter when the image is shrunk.
        min: Filter = Filter::Linear;
        /// The filter when it is enlarged.
        mag: Filter = Filter::Linear;
        /// The filter between mipmaps.
        mip: Filter = Filter::Linear;
        /// What lies beyond the image's left and right edges.
        u: AddressMode = AddressMode::Clamp;
        /// What lies beyond its top and bottom.
        v: AddressMode = AddressMode::Clamp;
        /// What lies beyond the front and back of a volume.
        w: AddressMode = AddressMode::Clamp;
        /// What is added to the mipmap level.
        miplodbias: f32;
        /// The most samples that anisotropic filtering takes.
        max_anisotropic: f32 = 1.0;
        /// The comparison that sampling makes, as for a shadow map.
        compare_function: Comparison = Comparison::Disabled;
        /// The colour outside the image, where the address mode is `border`.
        border: Colour = Colour::WHITE;
        /// The lowest mipmap level that is used.
        min_lod: f32 = f32::MIN;
        /// The highest mipmap level that is used.
        max_lod: f32 = f32::MAX;
    }
}

words! {
    @bare
    /// A [`CompareFunction`](crate::model::CompareFunction) in the words of JSON, or none.
    pub enum Comparison {
        Never = "never", Always = "always", Less = "less", LessEqual = "less_equal",
        Equal = "equal", NotEqual = "not_equal", GreaterEqual = "greater_equal",
        Greater = "greater", Disabled = "disabled",
    }
}
