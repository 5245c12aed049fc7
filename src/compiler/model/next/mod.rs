//! The classes that only [Ogre-Next](crate::Dialect::Next) has: datablocks, compositor nodes,
//! shadow nodes and workspaces.
//!
//! ```
//! use ogre_script::{Compiler, Dialect};
//!
//! let compiler = Compiler::builder().dialect(Dialect::Next).build();
//! let compiled = compiler.compile_source("hlms Steel pbs { roughness 0.25 }");
//! assert_eq!(compiled.datablock("Steel").unwrap().pbs().unwrap().roughness(), 0.25);
//! ```

mod actions;
mod alpha_test;
pub(crate) mod blendblock;
mod buffer;
mod channels;
mod connections;
mod datablock;
mod json_only;
pub(crate) mod json_words;
pub(crate) mod keys;
pub(super) mod low_level;
mod macroblock;
mod node;
mod old_spellings;
mod parameters;
mod pass;
mod pass_parts;
mod pbs;
mod pixel_format;
mod samplerblock;
mod scene;
mod shadow;
mod stencil;
mod texture;
mod uav;
mod unlit;
mod values;
mod view;
mod viewport;
mod workspace;

pub use actions::{LoadAction, LoadActions, StoreAction, StoreActions};
pub use alpha_test::AlphaTest;
pub use blendblock::Blendblock;
pub use buffer::NodeBuffer;
pub use channels::NodeInput;
pub use connections::{Connection, ExternalConnection, NodeAlias};
pub use datablock::Datablock;
pub use low_level::{NextPass, NextProgram, NextTextureUnit};
pub use macroblock::Macroblock;
pub use node::{CompositorNode, NodeContents, NodeTarget};
pub use parameters::LayerBlendMode;
pub use pass::{NodePass, NodePassType};
pub use pass_parts::{
    CopyPass, FrustumCorners, IblPass, MipmapMethod, MipmapPass, PassInput, PassInputs, QuadPass,
};
pub use pbs::{Brdf, ClearCoat, DetailLayer, Pbs, TransparencyMode, Workflow};
pub use pixel_format::GpuFormat;
pub use samplerblock::{Comparison, Samplerblock, TextureSlot};
pub use scene::{Cameras, Prepass, Refractions, ScenePass, ShadowUpdate, ShadowUse, ShadowsPass};
pub use shadow::{ShadowMap, ShadowNode, ShadowTechnique};
pub use stencil::{StencilFace, StencilPass};
pub use texture::{NodeTexture, NodeTextureType};
pub use uav::{ComputePass, Uav, UavAccess, UavBuffer, UavPass, UavUse};
pub use unlit::{Unlit, UnlitLayer};
pub use view::{Attachment, TargetView};
pub use viewport::Viewport;
pub use workspace::Workspace;

pub(crate) use parameters::LAST_UV_SET;
pub(crate) use texture::GLOBAL_PREFIX;
