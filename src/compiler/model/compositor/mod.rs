//! Compositors: post-processing effects, and what they render to.

mod pass;
mod texture;

pub use pass::{
    Buffers, Camera, Clear, ClearColour, CompositorPass, CompositorPassType, Input, Quad,
    QuadNormals, Scene, Stencil, StencilOperation,
};
pub use texture::{RenderTexture, TextureRef, TextureScope};

use smol_str::SmolStr;

use super::prelude::*;

model! {
    /// A post-processing effect.
    pub struct Compositor("compositor") in CLASSIC {
        header {
            /// The name.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {}
        data {
            /// The techniques, best first.
            techniques: [CompositorTechnique];
            /// What OGRE has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// One way to render a compositor.
    pub struct CompositorTechnique("technique") in CLASSIC {
        properties {
            /// The compositor scheme that it belongs to.
            scheme: (Option<str>);
            /// The application's code that goes with it.
            compositor_logic: (Option<str>);
            /// The textures that it renders to.
            textures: [RenderTexture],
                read: texture::read_texture,
                write: texture::write_textures,
                shape: texture::TEXTURE
                => keyword("texture") repeated();
            /// The textures that it borrows from other compositors.
            texture_refs: [TextureRef],
                read: texture::read_texture_ref,
                write: |it, lines| for reference in &it.texture_refs {
                    lines.put(&reference.name).put(&reference.compositor);
                    lines.put(&reference.texture).end();
                },
                shape: Sequence(&[Text("name"), Text("compositor"), Text("texture")])
                => keyword("texture_ref") repeated() mentions(ResourceKind::Compositor);
        }
        data {
            /// What is rendered to the textures, in order.
            targets: [Target];
            /// What is rendered to the screen.
            target_output: (&Target);
            /// What OGRE has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// A `target` or `target_output`: the passes that render to one texture.
    pub struct Target("target") in CLASSIC {
        header {
            /// The texture, which `target_output` lacks.
            name: (Option<str>);
            /// The face of a cube, or the layer of an array.
            slice: i32;
        }
        properties {
            /// What it starts with.
            input: TargetInput = TargetInput::None;
            /// Whether it is rendered only once.
            only_initial: bool;
            /// Which objects are rendered.
            visibility_mask: u32 = u32::MAX;
            /// What levels of detail are multiplied by.
            lod_bias: f32 = 1.0;
            /// The material scheme to render with.
            material_scheme: (Option<str>) = Some(SmolStr::new_static("Default"));
            /// Whether shadows are rendered.
            shadows: bool = true;
        }
        data {
            /// The passes, in order.
            passes: [CompositorPass];
            /// What OGRE has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

words! {
    /// What a compositor's target starts with.
    pub enum TargetInput { None = "none", Previous = "previous" }
}
