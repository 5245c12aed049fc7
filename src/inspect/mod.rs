//! Answers about compiled definitions: where a value came from, and what differs.

pub mod compare;
pub mod explain;
