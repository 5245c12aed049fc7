//! The OpenGL constants by which glTF names component types and the uses of a buffer view.

pub(super) const UNSIGNED_SHORT: u32 = 5123;
pub(super) const UNSIGNED_INT: u32 = 5125;
pub(super) const FLOAT: u32 = 5126;
pub(super) const ARRAY_BUFFER: Option<u32> = Some(34962);
pub(super) const ELEMENT_ARRAY_BUFFER: Option<u32> = Some(34963);
