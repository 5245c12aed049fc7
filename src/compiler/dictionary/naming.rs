//! Names that stand for files and for other definitions.

use std::fmt;
use std::ops::Deref;

use smol_str::SmolStr;

use crate::Span;

/// What a name in a script refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ResourceKind {
    /// A `material`.
    Material,
    /// A GPU program of any stage.
    Program,
    /// A `sampler`.
    Sampler,
    /// A set of `shared_params`.
    SharedParams,
    /// A `particle_system`.
    ParticleSystem,
    /// A `compositor`.
    Compositor,
    /// A `font`.
    Font,
    /// An `overlay`.
    Overlay,
    /// An `overlay_element`.
    OverlayElement,
    /// An image file.
    Texture,
    /// A shader's source file.
    Shader,
    /// A TrueType file.
    FontFile,
    /// A script file.
    Script,
    /// A mesh file.
    Mesh,
    /// A skeleton file.
    Skeleton,
    /// An `hlms`. A reference to it has the kind `Material`, since most can mean either.
    Datablock,
    /// A `compositor_node`.
    CompositorNode,
    /// A `compositor_node_shadow`.
    ShadowNode,
    /// A `workspace`.
    Workspace,
}

impl ResourceKind {
    /// Whether the name is a file's rather than a definition's.
    pub fn is_file(self) -> bool {
        use ResourceKind::{FontFile, Mesh, Script, Shader, Skeleton, Texture};
        matches!(self, Texture | Shader | FontFile | Script | Mesh | Skeleton)
    }

    /// The kind that references to this one have.
    #[inline]
    pub(crate) fn as_referred_to(self) -> Self {
        if self == Self::Datablock { Self::Material } else { self }
    }
}

impl fmt::Display for ResourceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Material => "material",
            Self::Program => "program",
            Self::Sampler => "sampler",
            Self::SharedParams => "shared_params",
            Self::ParticleSystem => "particle_system",
            Self::Compositor => "compositor",
            Self::Font => "font",
            Self::Overlay => "overlay",
            Self::OverlayElement => "overlay_element",
            Self::Texture => "texture",
            Self::Shader => "shader",
            Self::FontFile => "font_file",
            Self::Script => "script",
            Self::Mesh => "mesh",
            Self::Skeleton => "skeleton",
            Self::Datablock => "datablock",
            Self::CompositorNode => "compositor_node",
            Self::ShadowNode => "shadow_node",
            Self::Workspace => "workspace",
        })
    }
}

/// What a row does with the resource that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// OGRE looks for it only when the object is used.
    Mentions(ResourceKind),
    /// It must be defined already.
    Requires(ResourceKind),
    /// It gives an image its options.
    Declares,
}

impl Naming {
    pub(crate) fn kind(self) -> ResourceKind {
        match self {
            Self::Mentions(kind) | Self::Requires(kind) => kind,
            Self::Declares => ResourceKind::Texture,
        }
    }
}

/// The name of a resource, and where it was written. Only the name is compared.
#[derive(Clone, Default)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub struct Link {
    pub(crate) name: SmolStr,
    #[cfg_attr(feature = "json", serde(skip))]
    pub(crate) span: Option<Span>,
}

impl Link {
    /// Another name that the same text gives rise to, such as a frame's.
    pub(crate) fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), span: self.span.clone() }
    }
}

impl From<&str> for Link {
    fn from(name: &str) -> Self {
        Self { name: name.into(), span: None }
    }
}

impl Deref for Link {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
