//! Answers about compiled definitions: where a value came from, and what differs.

pub mod compare;
pub mod explain;
mod located;
pub mod surface;

pub use located::Located;
