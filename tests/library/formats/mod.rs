//! Meshes and skeletons as plain data.

mod geometry;
