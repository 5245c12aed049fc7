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
            /// The techniques, in order of preference.
            techniques: [CompositorTechnique];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// One way to render a compositor.
    pub struct CompositorTechnique("technique") in CLASSIC {
        properties {
            /// The compositor scheme that the technique belongs to.
            scheme: (Option<str>);
            /// The name of the application code that is attached to the compositor.
            compositor_logic: (Option<str>);
            /// The textures that the technique renders to.
            textures: [RenderTexture],
                read: texture::read_texture,
                write: texture::write_textures,
                shape: texture::TEXTURE
                => keyword("texture") repeated();
            /// The textures that the technique borrows from other compositors.
            texture_refs: [TextureRef],
                read: texture::read_texture_ref,
                write: |technique, lines| for reference in &technique.texture_refs {
                    lines.put(&reference.name).put(&reference.compositor);
                    lines.put(&reference.texture).end();
                },
                shape: Sequence(&[Text("name"), Text("compositor"), Text("texture")])
                => keyword("texture_ref") repeated() mentions(ResourceKind::Compositor);
        }
        data {
            /// The targets that render to textures, in order.
            targets: [Target];
            /// The target that renders to the screen.
            target_output: (&Target);
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// A `target` or `target_output`: the passes that render to one texture.
    pub struct Target("target") in CLASSIC {
        header {
            /// The name of the texture. A `target_output` has none.
            name: (Option<str>);
            /// The face of a cube, or the layer of an array.
            slice: i32;
        }
        properties {
            /// The contents that the target starts with.
            input: TargetInput = TargetInput::None;
            /// Whether the target is rendered only once.
            only_initial: bool;
            /// A mask that selects the objects to render.
            visibility_mask: u32 = u32::MAX;
            /// The factor that levels of detail are multiplied by.
            lod_bias: f32 = 1.0;
            /// The material scheme to render with.
            material_scheme: (Option<str>) = Some(SmolStr::new_static("Default"));
            /// Whether shadows are rendered.
            shadows: bool = true;
        }
        data {
            /// The passes, in order.
            passes: [CompositorPass];
            /// The unknown or misplaced properties and objects, which OGRE does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

words! {
    /// The contents that a compositor's target starts with.
    pub enum TargetInput { None = "none", Previous = "previous" }
}
