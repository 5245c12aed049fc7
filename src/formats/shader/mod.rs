//! What a shader includes, declares and defines. No shader is compiled.

mod condition;
mod engine_headers;
mod file;
mod macros;
mod preprocessor;
mod tokens;
mod uniforms;

pub(crate) use engine_headers::{EngineHeader, engine_header, is_loaded_by_engine};
pub(crate) use file::{Include, Shader};
pub(crate) use preprocessor::preprocess;
pub(crate) use tokens::words;
pub(crate) use uniforms::Uniforms;
