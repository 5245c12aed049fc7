//! The depth and rasterising settings, which JSON keeps in a separate block.

use crate::compiler::model::{CompareFunction, CullHardware, DepthBias, PolygonMode};

model! {
    /// How a datablock's triangles are rasterised, and which of the resulting pixels are drawn.
    #[derive(Copy)]
    pub struct Macroblock("hlms") in NEXT {
        properties {
            /// Whether pixels are tested against the depth buffer.
            depth_check: bool = true;
            /// Whether pixels write to the depth buffer.
            depth_write: bool = true;
            /// The test against the depth buffer. Only JSON can turn it off, with the word
            /// `disabled`.
            depth_func: (Option<CompareFunction>) = Some(CompareFunction::LessEqual);
            /// An offset that is added to each pixel's depth.
            depth_bias: DepthBias, read: |block, args| block.depth_bias.read_keeping_scale(args);
            /// The winding of the triangles that the GPU culls.
            cull_mode: CullHardware = CullHardware::Clockwise;
            /// How triangles are filled.
            polygon_mode: PolygonMode = PolygonMode::Solid;
        }
        data {
            /// Whether pixels outside the viewport's scissor rectangle are discarded.
            scissor_test: bool;
            /// Whether depth is clamped at the near and far planes instead of being clipped.
            depth_clamp: bool;
        }
    }
}
