//! The settings of depth and rasterising, which JSON keeps in a block of their own.

use crate::compiler::model::{CompareFunction, CullHardware, DepthBias, PolygonMode};

model! {
    /// How a datablock's triangles become pixels, and which of those are drawn.
    #[derive(Copy)]
    pub struct Macroblock("hlms") in NEXT {
        properties {
            /// Whether pixels are tested against the depth buffer.
            depth_check: bool = true;
            /// Whether pixels write to the depth buffer.
            depth_write: bool = true;
            /// The test against the depth buffer. Only JSON can have none, by the word `disabled`.
            depth_func: (Option<CompareFunction>) = Some(CompareFunction::LessEqual);
            /// What is added to each pixel's depth.
            depth_bias: DepthBias, read: |it, args| it.depth_bias.read_over(args);
            /// Which winding of triangles the GPU leaves out.
            cull_mode: CullHardware = CullHardware::Clockwise;
            /// How triangles are filled.
            polygon_mode: PolygonMode = PolygonMode::Solid;
        }
        data {
            /// Whether pixels outside the viewport's scissor rectangle are left out.
            scissor_test: bool;
            /// Whether depth is clamped at the near and far planes, in place of clipping there.
            depth_clamp: bool;
        }
    }
}
