//! The rules of `check`.

mod bytes;
mod causes;
mod delegates;
mod fonts;
#[cfg(feature = "glsl")]
mod glsl;
mod groups;
mod images;
mod load_order;
mod meshes;
mod pipeline;
mod plugin_words;
mod render_systems;
#[cfg(feature = "mesh-xml")]
mod scenes;
mod shaders;
mod skeletons;
