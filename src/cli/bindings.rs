//! What the commands share with Python's package beyond the public API, so that both work alike.

use std::env;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::compiler::loader::{self, File};
use crate::compiler::model::Definition;
use crate::emit::json;
use crate::gazebo::SdfConverter;
use crate::names::{Unused, UnusedSearch};
use crate::project::{ProjectError, Settings};
use crate::{Compilation, Compiler, Diagnostic, Dialect};

/// The dialect that SDF is converted from, unless another is asked for.
pub const SDF_DIALECT: &str = Dialect::OF_GAZEBO_CLASSIC.name();

/// A value as it is in the JSON documents.
pub fn to_json(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory does not fail.
    let _ = json::write(&mut bytes, value);
    String::from_utf8(bytes).unwrap_or_default()
}

/// Serialises as the material, program or other definition that it holds.
#[derive(Debug)]
pub struct AnyDefinition<'a>(pub &'a Definition);

impl Serialize for AnyDefinition<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// Hides what the settings allow, and makes errors of what they deny.
pub fn apply_levels(settings: &Settings, diagnostics: &mut Vec<Diagnostic>) {
    settings.levels.apply(diagnostics);
}

/// What nothing names, apart from what the settings keep.
pub fn unused(search: UnusedSearch, compiled: &Compilation, settings: &Settings) -> Unused {
    let search = settings.keep.iter().fold(search, |search, pattern| search.keep(pattern));
    // A baseline quotes lines that may be gone.
    settings.baseline.iter().fold(search, UnusedSearch::leave_out).run(compiled)
}

/// A compiler whose scripts are those to be formatted. The path `-` is passed over.
///
/// Nearly any bytes parse as a script, and would be rewritten as one. So a file that is not named
/// like a script is refused if the caller `has_named` it, and skipped if a project file has.
pub fn open_for_formatting(settings: &Settings, has_named: bool) -> Result<Compiler, ProjectError> {
    let mut builder = settings.options();
    for path in settings.own_paths().iter().filter(|path| *path != Path::new("-")) {
        if !path.is_file() || loader::has_script_extension(path) || loader::is_config(path) {
            builder = builder.loader(settings.open(path)?);
        } else if has_named {
            return Err(ProjectError::Option(format!(
                "{} is not named like a script; unpack an archive, or filter a script through \
                 `ogre-script fmt -`",
                path.display()
            )));
        }
    }
    Ok(builder.build())
}

/// The zip that holds a file, which cannot then be rewritten.
pub fn archive_of(file: File<'_>) -> Option<PathBuf> {
    Some(file.path()?.ancestors().skip(1).find(|it| it.is_file())?.to_owned())
}

/// A converter that takes Gazebo's environment variables for a list of folders that is empty.
pub fn sdf_converter(
    settings: &Settings,
    model_paths: &[PathBuf],
    resource_paths: &[PathBuf],
) -> Result<SdfConverter, ProjectError> {
    if let Some(path) = model_paths.iter().chain(resource_paths).find(|it| !it.is_dir()) {
        return Err(ProjectError::Option(format!("{} is not a folder", path.display())));
    }
    let mut converter = SdfConverter::default()
        .dialect(settings.dialect)
        .encoding(settings.encoding)
        .levels(settings.levels.clone());
    for path in given_or(model_paths, "GAZEBO_MODEL_PATH") {
        converter = converter.model_path(path);
    }
    for path in given_or(resource_paths, "GAZEBO_RESOURCE_PATH") {
        converter = converter.resource_path(path);
    }
    Ok(converter)
}

fn given_or(given: &[PathBuf], variable: &str) -> Vec<PathBuf> {
    if !given.is_empty() {
        return given.to_vec();
    }
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}
