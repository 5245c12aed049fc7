//! The settings of a `stencil` pass.

use super::values::{MASK, take_mask, write_mask};
use crate::compiler::model::{CompareFunction, StencilOperation};

model! {
    /// The settings of a `stencil` pass, which hold for the passes after it.
    pub struct StencilPass("pass") in NEXT {
        properties {
            /// Whether the stencil is tested.
            check: bool = true => first_only();
            /// The value that it is compared with.
            ref_value: u32 => first_only();
            /// Which bits are written.
            mask: u8 = 0xff,
                read: |it, args| take_mask(args).map(|mask| it.mask = mask as u8),
                write: |it, lines| write_mask(it.mask, lines),
                shape: MASK
                => first_only();
            /// Which bits are compared.
            read_mask: u8 = 0xff,
                read: |it, args| take_mask(args).map(|mask| it.read_mask = mask as u8),
                write: |it, lines| write_mask(it.read_mask, lines),
                shape: MASK
                => first_only();
        }
        data {
            /// For the triangles that face the camera.
            front: (&StencilFace);
            /// For the others.
            back: (&StencilFace);
        }
    }

    /// A `front`, `back` or `both` block.
    pub struct StencilFace("front") in NEXT {
        properties {
            /// The test.
            comp_func: CompareFunction = CompareFunction::AlwaysFail => first_only();
            /// What happens if it fails.
            fail_op: StencilOperation = StencilOperation::Keep => first_only();
            /// What happens if it passes, but the depth test fails.
            depth_fail_op: StencilOperation = StencilOperation::Keep => first_only();
            /// What happens if both pass.
            pass_op: StencilOperation = StencilOperation::Keep => first_only();
        }
    }
}
