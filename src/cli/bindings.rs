//! Code outside the public API that the commands share with the Python package, so that both behave
//! alike.

use std::env;
use std::path::PathBuf;

use serde::{Serialize, Serializer};

use crate::base::diagnostic::code;
use crate::compiler::model::Definition;
use crate::emit::json;
use crate::gazebo::SdfConverter;
use crate::project::{Project, ProjectError, Settings};
use crate::{Diagnostic, Dialect};

/// Serialises a value in the same way as in the JSON documents.
pub fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory does not fail.
    let _ = json::write(&mut bytes, value);
    String::from_utf8(bytes).unwrap_or_default()
}

/// A wrapper that serialises as the material, program or other definition that it holds.
#[derive(Debug)]
pub struct AnyDefinition<'a>(pub &'a Definition);

impl Serialize for AnyDefinition<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize_for_json(serializer)
    }
}

/// Applies the settings to an export's diagnostics. Those that are allowed are removed, and those
/// that are denied become errors.
pub fn apply_levels(project: &Project, diagnostics: &mut Vec<Diagnostic>) {
    let is_allowed_missing = |fault: &Diagnostic| {
        let may_be_missing = |name| project.compiler.options.is_made_at_run_time(name);
        fault.is_among(&[code::UNMATCHED_MATERIAL, code::MISSING_FILE])
            && fault.first_quoted().is_some_and(may_be_missing)
    };
    diagnostics.retain(|fault| !is_allowed_missing(fault));
    project.settings.levels.apply(diagnostics);
}

/// Creates an SDF converter from the settings. If either list of folders is empty, it is taken from
/// the corresponding Gazebo environment variable.
pub fn sdf_converter(
    settings: &Settings,
    model_paths: &[PathBuf],
    resource_paths: &[PathBuf],
) -> Result<SdfConverter, ProjectError> {
    if let Some(path) = model_paths.iter().chain(resource_paths).find(|path| !path.is_dir()) {
        return Err(ProjectError::Option(format!("{} is not a folder", path.display())));
    }
    let mut converter = SdfConverter::default()
        .dialect(settings.dialect.unwrap_or(Dialect::OF_GAZEBO_CLASSIC))
        .encoding(settings.encoding)
        .levels(settings.levels.clone());
    // Gazebo Classic downloads models into this folder, and always searches it.
    let downloads =
        env::home_dir().map(|home| home.join(".gazebo/models")).filter(|folder| folder.is_dir());
    for path in paths_or_env(model_paths, "GAZEBO_MODEL_PATH").into_iter().chain(downloads) {
        converter = converter.model_path(path);
    }
    for path in paths_or_env(resource_paths, "GAZEBO_RESOURCE_PATH") {
        converter = converter.resource_path(path);
    }
    Ok(converter)
}

fn paths_or_env(given: &[PathBuf], variable: &str) -> Vec<PathBuf> {
    if !given.is_empty() {
        return given.to_vec();
    }
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}
