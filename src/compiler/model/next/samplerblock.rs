//! How a datablock samples its images. Only JSON can set this.

use crate::compiler::model::prelude::*;
use crate::compiler::model::{AddressMode, Filter};

record! {
    /// The JSON settings of one of a datablock's images, other than its name and its UV set.
    pub struct TextureSlot {
        /// The slot's key in JSON, such as `normal` or `diffuse_map0`.
        slot: str;
        /// The name of the image in the engine, if it differs from the name of the file.
        alias: (Option<str>);
        /// How the image is sampled.
        sampler: Samplerblock;
        /// In an unlit datablock, the rows of the matrix that transforms the UVs.
        animate: (Option<[[f32; 4]; 4]>);
    }

    /// An entry of `samplers` in a `.material.json`.
    #[derive(Copy)]
    pub struct Samplerblock {
        /// The filter that is used when the image is shrunk.
        min: Filter = Filter::Linear;
        /// The filter that is used when the image is enlarged.
        mag: Filter = Filter::Linear;
        /// The filter that is used between mipmaps.
        mip: Filter = Filter::Linear;
        /// The address mode for the horizontal axis.
        u: AddressMode = AddressMode::Clamp;
        /// The address mode for the vertical axis.
        v: AddressMode = AddressMode::Clamp;
        /// The address mode for the depth axis of a volume texture.
        w: AddressMode = AddressMode::Clamp;
        /// An offset that is added to the mipmap level.
        miplodbias: f32;
        /// The maximum number of samples that anisotropic filtering takes.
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
    /// A [`CompareFunction`](crate::model::CompareFunction) as JSON spells it, or `disabled`.
    pub enum Comparison {
        Never = "never", Always = "always", Less = "less", LessEqual = "less_equal",
        Equal = "equal", NotEqual = "not_equal", GreaterEqual = "greater_equal",
        Greater = "greater", Disabled = "disabled",
    }
}
