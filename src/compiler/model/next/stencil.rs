//! The settings of a `stencil` pass.

use super::values::{MASK, take_mask, write_mask};
use crate::compiler::model::{CompareFunction, StencilOperation};

model! {
    /// The settings of a `stencil` pass, which apply to the passes after it.
    pub struct StencilPass("pass") in NEXT {
        properties {
            /// Whether the stencil is tested.
            check: bool = true => first_only();
            /// The reference value that the stencil is compared with.
            ref_value: u32 => first_only();
            /// Which bits are written.
            mask: u8 = 0xff,
                read: |pass, args| take_mask(args).map(|mask| pass.mask = mask as u8),
                write: |pass, lines| write_mask(pass.mask, lines),
                shape: MASK
                => first_only();
            /// Which bits are compared.
            read_mask: u8 = 0xff,
                read: |pass, args| take_mask(args).map(|mask| pass.read_mask = mask as u8),
                write: |pass, lines| write_mask(pass.read_mask, lines),
                shape: MASK
                => first_only();
        }
        data {
            /// The test and the operations for triangles that face the camera.
            front: (&StencilFace);
            /// The test and the operations for triangles that face away from the camera.
            back: (&StencilFace);
        }
    }

    /// A `front`, `back` or `both` block.
    pub struct StencilFace("front") in NEXT {
        properties {
            /// The comparison that the stencil test makes.
            comp_func: CompareFunction = CompareFunction::AlwaysFail => first_only();
            /// The operation to apply when the stencil test fails.
            fail_op: StencilOperation = StencilOperation::Keep => first_only();
            /// The operation to apply when the stencil test passes but the depth test fails.
            depth_fail_op: StencilOperation = StencilOperation::Keep => first_only();
            /// The operation to apply when both tests pass.
            pass_op: StencilOperation = StencilOperation::Keep => first_only();
        }
    }
}
