//! The rules of `check`.

#[cfg(feature = "glsl")]
mod glsl;
mod groups;
mod images;
mod meshes;
mod pipeline;
mod plugin_words;
mod render_systems;
mod shaders;
