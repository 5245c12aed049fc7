//! The rules of `check`.

mod groups;
mod images;
mod meshes;
mod pipeline;
mod plugin_words;
mod render_systems;
mod shaders;
