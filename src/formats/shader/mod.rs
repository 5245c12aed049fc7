//! What a shader includes, declares and defines, and whether GLSL compiles.

#[cfg(feature = "glsl")]
mod adapting;
#[cfg(feature = "glsl")]
mod bounds;
mod condition;
#[cfg(feature = "glsl")]
pub(crate) mod driver;
mod engine_headers;
mod file;
mod flaws;
mod interface;
mod macros;
mod preprocessed;
mod preprocessor;
mod tokens;
mod uniforms;

pub(crate) use engine_headers::{EngineHeader, engine_header, is_loaded_by_engine};
pub(crate) use file::{Include, Shader};
pub(crate) use flaws::Flaw;
pub(crate) use interface::{Interface, Storage, Variable};
pub(crate) use preprocessed::Preprocessed;
pub(crate) use preprocessor::{defines_in_use, preprocess};
pub(crate) use tokens::words;
pub(crate) use uniforms::Uniforms;
