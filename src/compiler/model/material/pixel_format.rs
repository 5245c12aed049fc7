//! The pixel formats that a script can name.

use crate::compiler::model::prelude::*;

words! {
    @bare
    /// The layout of a texture's pixels. Compressed formats are not listed, because a script cannot
    /// request them.
    pub enum PixelFormat {
        A1R5G5B5 = "PF_A1R5G5B5", A2B10G10R10 = "PF_A2B10G10R10", A2R10G10B10 = "PF_A2R10G10B10",
        A4L4 = "PF_A4L4", A4R4G4B4 = "PF_A4R4G4B4", A8 = "PF_A8", A8B8G8R8 = "PF_A8B8G8R8",
        A8R8G8B8 = "PF_A8R8G8B8", B5G6R5 = "PF_B5G6R5", B8G8R8 = "PF_B8G8R8",
        B8G8R8A8 = "PF_B8G8R8A8", ByteLa = "PF_BYTE_LA", Depth16 = "PF_DEPTH16",
        Depth24Stencil8 = "PF_DEPTH24_STENCIL8", Depth32 = "PF_DEPTH32", Depth32f = "PF_DEPTH32F",
        Float16Gr = "PF_FLOAT16_GR", Float16R = "PF_FLOAT16_R", Float16Rgb = "PF_FLOAT16_RGB",
        Float16Rgba = "PF_FLOAT16_RGBA", Float32Gr = "PF_FLOAT32_GR", Float32R = "PF_FLOAT32_R",
        Float32Rgb = "PF_FLOAT32_RGB", Float32Rgba = "PF_FLOAT32_RGBA", L16 = "PF_L16",
        L8 = "PF_L8", R11G11B10Float = "PF_R11G11B10_FLOAT",
        R16G16B16A16Sint = "PF_R16G16B16A16_SINT", R16G16B16A16Snorm = "PF_R16G16B16A16_SNORM",
        R16G16B16A16Uint = "PF_R16G16B16A16_UINT", R16G16B16Sint = "PF_R16G16B16_SINT",
        R16G16B16Snorm = "PF_R16G16B16_SNORM", R16G16B16Uint = "PF_R16G16B16_UINT",
        R16G16Sint = "PF_R16G16_SINT", R16G16Snorm = "PF_R16G16_SNORM",
        R16G16Uint = "PF_R16G16_UINT", R16Sint = "PF_R16_SINT", R16Snorm = "PF_R16_SNORM",
        R16Uint = "PF_R16_UINT", R32G32B32A32Sint = "PF_R32G32B32A32_SINT",
        R32G32B32A32Uint = "PF_R32G32B32A32_UINT", R32G32B32Sint = "PF_R32G32B32_SINT",
        R32G32B32Uint = "PF_R32G32B32_UINT", R32G32Sint = "PF_R32G32_SINT",
        R32G32Uint = "PF_R32G32_UINT", R32Sint = "PF_R32_SINT", R32Uint = "PF_R32_UINT",
        R3G3B2 = "PF_R3G3B2", R5G6B5 = "PF_R5G6B5", R8 = "PF_R8", R8G8 = "PF_R8G8",
        R8G8B8 = "PF_R8G8B8", R8G8B8A8 = "PF_R8G8B8A8", R8G8B8A8Sint = "PF_R8G8B8A8_SINT",
        R8G8B8A8Snorm = "PF_R8G8B8A8_SNORM", R8G8B8A8Uint = "PF_R8G8B8A8_UINT",
        R8G8B8Sint = "PF_R8G8B8_SINT", R8G8B8Snorm = "PF_R8G8B8_SNORM",
        R8G8B8Uint = "PF_R8G8B8_UINT", R8G8Sint = "PF_R8G8_SINT", R8G8Snorm = "PF_R8G8_SNORM",
        R8G8Uint = "PF_R8G8_UINT", R8Sint = "PF_R8_SINT", R8Snorm = "PF_R8_SNORM",
        R8Uint = "PF_R8_UINT", R9G9B9E5Sharedexp = "PF_R9G9B9E5_SHAREDEXP", Rg8 = "PF_RG8",
        ShortGr = "PF_SHORT_GR", ShortRgb = "PF_SHORT_RGB", ShortRgba = "PF_SHORT_RGBA",
        X8B8G8R8 = "PF_X8B8G8R8", X8R8G8B8 = "PF_X8R8G8B8",
    }
}

impl PixelFormat {
    pub(in crate::compiler::model) const SHAPE: Shape = Words(Self::WORDS);

    /// Parses the name of a format in any letter case, if the dialect has that format.
    pub(in crate::compiler::model) fn parse(word: &str, args: &Args<'_>) -> Option<Self> {
        let format =
            Self::from_word(word).or_else(|| match word.to_ascii_uppercase().as_str() {
                // These names give the byte order in memory, which is the reverse of the packed
                // order on a little-endian machine.
                "PF_BYTE_RGB" if args.allows(OGRE_14) => Some(Self::B8G8R8),
                "PF_BYTE_BGR" if args.allows(OGRE_14) => Some(Self::R8G8B8),
                "PF_BYTE_RGBA" if args.allows(OGRE_14) => Some(Self::A8B8G8R8),
                "PF_BYTE_BGRA" if args.allows(OGRE_14) => Some(Self::A8R8G8B8),
                upper => Self::from_word(upper),
            })?;
        let exists = match format {
            Self::Depth16 | Self::R8G8 | Self::Depth32 | Self::Depth32f | Self::Depth24Stencil8 => {
                args.allows(OGRE_14)
            }
            Self::A4L4 | Self::Rg8 => args.allows(OGRE_1_10),
            _ => true,
        };
        exists.then_some(format)
    }
}
