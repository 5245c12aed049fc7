//! The render systems and plug-ins of an application, which affect what OGRE accepts.

use std::fmt;
use std::str::FromStr;

use crate::base::source::UnknownName;

/// Declares an enum that implements `FromStr` and `Display` with a given name for each variant.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident, $expected:literal:
        $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {$(
            $(#[$variant_doc])*
            #[doc = concat!("Its name is `", $name, "`.")]
            $variant,
        )*}

        impl $type {
            #[cfg_attr(not(feature = "project"), allow(dead_code))]
            pub(crate) const NAMES: &[&str] = &[$($name),*];
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name,)* })
            }
        }

        impl FromStr for $type {
            type Err = UnknownName;

            fn from_str(name: &str) -> Result<Self, UnknownName> {
                match name.to_ascii_lowercase().as_str() {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(UnknownName::new(name, $expected)),
                }
            }
        }
    };
}

named! {
    /// One of OGRE's render systems.
    RenderSystem, "gl, gl3plus, gles2, d3d9, d3d11, metal or vulkan":
    /// Legacy OpenGL.
    Gl = "gl",
    /// OpenGL 3 and later, in the core profile.
    Gl3Plus = "gl3plus",
    /// OpenGL ES 2 and later, and WebGL.
    Gles2 = "gles2",
    /// Direct3D 9.
    D3d9 = "d3d9",
    /// Direct3D 11.
    D3d11 = "d3d11",
    /// Metal.
    Metal = "metal",
    /// Vulkan.
    Vulkan = "vulkan",
}

named! {
    /// An OGRE plug-in or component that affects what can be loaded.
    Plugin, "rtss, cg, glslang, stbi, freeimage, rsimage, exr or pvrtc":
    /// The run-time shader system, which draws passes that have no programs.
    Rtss = "rtss",
    /// Cg programs.
    Cg = "cg",
    /// `glslang` programs.
    Glslang = "glslang",
    /// The codec that reads images with stb_image.
    Stbi = "stbi",
    /// The codec that reads images with FreeImage.
    FreeImage = "freeimage",
    /// The codec that reads images with image-rs.
    RsImage = "rsimage",
    /// OpenEXR images.
    Exr = "exr",
    /// PVRTC images.
    Pvrtc = "pvrtc",
}

impl Plugin {
    /// Returns the plug-in's name in a `plugins.cfg`, or in OGRE's build options.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Rtss => "RTShaderSystem",
            Self::Cg => "Plugin_CgProgramManager",
            Self::Glslang => "Plugin_GLSLangProgramManager",
            Self::Stbi => "Codec_STBI",
            Self::FreeImage => "Codec_FreeImage",
            Self::RsImage => "Codec_RsImage",
            Self::Exr => "Codec_EXR",
            Self::Pvrtc => "OGRE_CONFIG_ENABLE_PVRTC",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Platform {
    pub(crate) render_systems: Vec<RenderSystem>,
    pub(crate) plugins: Vec<Plugin>,
}

impl Platform {
    pub(crate) fn loads(&self, plugin: Plugin) -> bool {
        self.plugins.contains(&plugin)
    }

    /// Returns `true` if `plugin` is listed, or if no plug-ins are listed at all. In that case, a
    /// project that uses a shader language is assumed to load the plug-in for it.
    pub(crate) fn may_load(&self, plugin: Plugin) -> bool {
        self.plugins.is_empty() || self.loads(plugin)
    }
}
