//! Queries on compiled definitions, such as where a value came from and what differs between two
//! versions.

pub mod compare;
pub mod explain;
mod located;
pub mod surface;

pub use located::Located;
