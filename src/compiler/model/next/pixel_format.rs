//! The pixel formats of Ogre-Next.

use crate::compiler::model::prelude::*;

/// The pixel format of a node's texture, such as `PFG_RGBA8_UNORM`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub struct GpuFormat(&'static str);

impl GpuFormat {
    /// Stands for the format of the final target. It is valid only as a texture's own format.
    pub(super) const OF_TARGET: Self = Self("target_format");
    pub(super) const NULL: Self = Self("PFG_NULL");
    pub(super) const DEPTH: Shape = Words(DEPTH_FORMATS);

    /// Returns the format whose name is exactly `word`.
    pub(crate) fn from_word(word: &str) -> Option<Self> {
        FORMATS
            .iter()
            .chain([&Self::OF_TARGET.0])
            .find(|known| **known == word)
            .map(|name| Self(name))
    }

    /// Returns the name of the format in a script.
    pub fn as_str(self) -> &'static str {
        self.0
    }

    pub(super) fn is_depth(self) -> bool {
        DEPTH_FORMATS.contains(&self.0)
    }

    pub(super) fn has_stencil(self) -> bool {
        self.is_depth() && self.0.contains("_S8")
    }
}

impl Field for GpuFormat {
    const SHAPE: Shape = Words(FORMATS);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let word = args.word(&Self::SHAPE)?;
        Self::from_word(word).filter(|&format| format != Self::OF_TARGET).ok_or_else(|| {
            super::old_spellings::reject(args, code::INVALID_VALUE)
                .unwrap_or_else(|| args.invalid(&Self::SHAPE))
        })
    }

    fn write(&self, lines: &mut Lines) {
        lines.bare(self.0);
    }
}

const DEPTH_FORMATS: &[&str] = &[
    "PFG_D32_FLOAT",
    "PFG_D32_FLOAT_S8X24_UINT",
    "PFG_D24_UNORM",
    "PFG_D24_UNORM_S8_UINT",
    "PFG_D16_UNORM",
];

#[rustfmt::skip]
const FORMATS: &[&str] = &[
    "PFG_NULL", "PFG_RGBA32_FLOAT", "PFG_RGBA32_UINT", "PFG_RGBA32_INT", "PFG_RGB32_FLOAT",
    "PFG_RGB32_UINT", "PFG_RGB32_INT", "PFG_RGBA16_FLOAT", "PFG_RGBA16_UNORM", "PFG_RGBA16_UINT",
    "PFG_RGBA16_SNORM", "PFG_RGBA16_SINT", "PFG_RG32_FLOAT", "PFG_RG32_UINT", "PFG_RG32_SINT",
    "PFG_D32_FLOAT_S8X24_UINT", "PFG_R10G10B10A2_UNORM", "PFG_R10G10B10A2_UINT",
    "PFG_R11G11B10_FLOAT", "PFG_RGBA8_UNORM", "PFG_RGBA8_UNORM_SRGB", "PFG_RGBA8_UINT",
    "PFG_RGBA8_SNORM", "PFG_RGBA8_SINT", "PFG_RG16_FLOAT", "PFG_RG16_UNORM", "PFG_RG16_UINT",
    "PFG_RG16_SNORM", "PFG_RG16_SINT", "PFG_D32_FLOAT", "PFG_R32_FLOAT", "PFG_R32_UINT",
    "PFG_R32_SINT", "PFG_D24_UNORM", "PFG_D24_UNORM_S8_UINT", "PFG_RG8_UNORM", "PFG_RG8_UINT",
    "PFG_RG8_SNORM", "PFG_RG8_SINT", "PFG_R16_FLOAT", "PFG_D16_UNORM", "PFG_R16_UNORM",
    "PFG_R16_UINT", "PFG_R16_SNORM", "PFG_R16_SINT", "PFG_R8_UNORM", "PFG_R8_UINT", "PFG_R8_SNORM",
    "PFG_R8_SINT", "PFG_A8_UNORM", "PFG_R1_UNORM", "PFG_R9G9B9E5_SHAREDEXP", "PFG_R8G8_B8G8_UNORM",
    "PFG_G8R8_G8B8_UNORM", "PFG_BC1_UNORM", "PFG_BC1_UNORM_SRGB", "PFG_BC2_UNORM",
    "PFG_BC2_UNORM_SRGB", "PFG_BC3_UNORM", "PFG_BC3_UNORM_SRGB", "PFG_BC4_UNORM", "PFG_BC4_SNORM",
    "PFG_BC5_UNORM", "PFG_BC5_SNORM", "PFG_B5G6R5_UNORM", "PFG_B5G5R5A1_UNORM", "PFG_BGRA8_UNORM",
    "PFG_BGRX8_UNORM", "PFG_R10G10B10_XR_BIAS_A2_UNORM", "PFG_BGRA8_UNORM_SRGB",
    "PFG_BGRX8_UNORM_SRGB", "PFG_BC6H_UF16", "PFG_BC6H_SF16", "PFG_BC7_UNORM", "PFG_BC7_UNORM_SRGB",
    "PFG_AYUV", "PFG_Y410", "PFG_Y416", "PFG_NV12", "PFG_P010", "PFG_P016", "PFG_420_OPAQUE",
    "PFG_YUY2", "PFG_Y210", "PFG_Y216", "PFG_NV11", "PFG_AI44", "PFG_IA44", "PFG_P8", "PFG_A8P8",
    "PFG_B4G4R4A4_UNORM", "PFG_P208", "PFG_V208", "PFG_V408", "PFG_RGB8_UNORM",
    "PFG_RGB8_UNORM_SRGB", "PFG_BGR8_UNORM", "PFG_BGR8_UNORM_SRGB", "PFG_RGB16_UNORM",
    "PFG_PVRTC_RGB2", "PFG_PVRTC_RGB2_SRGB", "PFG_PVRTC_RGBA2", "PFG_PVRTC_RGBA2_SRGB",
    "PFG_PVRTC_RGB4", "PFG_PVRTC_RGB4_SRGB", "PFG_PVRTC_RGBA4", "PFG_PVRTC_RGBA4_SRGB",
    "PFG_PVRTC2_2BPP", "PFG_PVRTC2_2BPP_SRGB", "PFG_PVRTC2_4BPP", "PFG_PVRTC2_4BPP_SRGB",
    "PFG_ETC1_RGB8_UNORM", "PFG_ETC2_RGB8_UNORM", "PFG_ETC2_RGB8_UNORM_SRGB",
    "PFG_ETC2_RGBA8_UNORM", "PFG_ETC2_RGBA8_UNORM_SRGB", "PFG_ETC2_RGB8A1_UNORM",
    "PFG_ETC2_RGB8A1_UNORM_SRGB", "PFG_EAC_R11_UNORM", "PFG_EAC_R11_SNORM", "PFG_EAC_R11G11_UNORM",
    "PFG_EAC_R11G11_SNORM", "PFG_ATC_RGB", "PFG_ATC_RGBA_EXPLICIT_ALPHA",
    "PFG_ATC_RGBA_INTERPOLATED_ALPHA", "PFG_ASTC_RGBA_UNORM_4X4_LDR", "PFG_ASTC_RGBA_UNORM_5X4_LDR",
    "PFG_ASTC_RGBA_UNORM_5X5_LDR", "PFG_ASTC_RGBA_UNORM_6X5_LDR", "PFG_ASTC_RGBA_UNORM_6X6_LDR",
    "PFG_ASTC_RGBA_UNORM_8X5_LDR", "PFG_ASTC_RGBA_UNORM_8X6_LDR",
    "PFG_ASTC_RGBA_UNORM_8X8_LDR", "PFG_ASTC_RGBA_UNORM_8X8_sRGB", "PFG_ASTC_RGBA_UNORM_10X5_LDR",
    "PFG_ASTC_RGBA_UNORM_10X6_LDR", "PFG_ASTC_RGBA_UNORM_10X8_LDR", "PFG_ASTC_RGBA_UNORM_10X10_LDR",
    "PFG_ASTC_RGBA_UNORM_12X10_LDR", "PFG_ASTC_RGBA_UNORM_12X12_LDR",
    "PFG_ASTC_RGBA_UNORM_4X4_sRGB", "PFG_ASTC_RGBA_UNORM_5X4_sRGB", "PFG_ASTC_RGBA_UNORM_5X5_sRGB",
    "PFG_ASTC_RGBA_UNORM_6X5_sRGB", "PFG_ASTC_RGBA_UNORM_6X6_sRGB", "PFG_ASTC_RGBA_UNORM_8X5_sRGB",
    "PFG_ASTC_RGBA_UNORM_8X6_sRGB", "PFG_ASTC_RGBA_UNORM_10X5_sRGB",
    "PFG_ASTC_RGBA_UNORM_10X6_sRGB", "PFG_ASTC_RGBA_UNORM_10X8_sRGB",
    "PFG_ASTC_RGBA_UNORM_10X10_sRGB", "PFG_ASTC_RGBA_UNORM_12X10_sRGB",
    "PFG_ASTC_RGBA_UNORM_12X12_sRGB",
];

cached!(for GpuFormat as smol_str::SmolStr, |format| format.0.into(), |word| {
    Self::from_word(&word)
});

impl std::str::FromStr for GpuFormat {
    type Err = crate::UnknownName;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        Self::from_word(word)
            .ok_or_else(|| Self::Err::new(word, "a format such as PFG_RGBA8_UNORM"))
    }
}
