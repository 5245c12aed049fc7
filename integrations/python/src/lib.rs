//! The native part of the Python package.
//!
//! It passes values as JSON, which `ogre_script._record` turns into objects. It releases the GIL
//! while it reads files or compiles.

mod changes;
mod errors;
mod project;
mod settings;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the command, and returns its exit code.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| ogre_script::cli::run(arguments))
}

#[pyfunction]
fn nearest_project_file() -> Option<PathBuf> {
    ogre_script::project::nearest_file("".as_ref())
}

#[pyfunction]
fn schema() -> String {
    ogre_script::json::schema()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::changes::{Changes, convert_sdf, fix, format, upgrade};
    #[pymodule_export]
    use super::project::{Project, check, compile, compile_source};
    #[pymodule_export]
    use super::settings::Settings;
    #[pymodule_export]
    use super::{nearest_project_file, run, schema};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
