//! `sdf`.

use std::env;
use std::path::{Path, PathBuf};

use clap::Args;
use ogre_script::export::{Export, SdfConverter};
use ogre_script::save::Changes;
use ogre_script::{Diagnostic, Dialect};

use crate::group::{EncodingOption, LevelOptions};
use crate::report::{self, count};
use crate::{Failure, Outcome, output};

#[derive(Args)]
pub struct Sdf {
    /// Models and worlds
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Rewrite the files and copy their textures, instead of printing a diff
    #[arg(long)]
    in_place: bool,
    /// A folder of models, for model:// [default: $GAZEBO_MODEL_PATH]
    #[arg(long = "model-path", value_name = "DIR")]
    model_paths: Vec<PathBuf>,
    /// A folder that holds `media`, for file:// and Gazebo/* [default: $GAZEBO_RESOURCE_PATH]
    #[arg(long = "resource-path", value_name = "DIR")]
    resource_paths: Vec<PathBuf>,
    /// The OGRE version whose results to give: 14 or 1.10
    #[arg(long, default_value_t = Dialect::V1_10)]
    dialect: Dialect,
    #[command(flatten)]
    levels: LevelOptions,
    #[command(flatten)]
    encoding: EncodingOption,
}

impl Sdf {
    /// A file that cannot be used does not stop the others.
    pub fn run(self) -> Result<Outcome, Failure> {
        let converter = self.converter()?;
        let (mut told, mut scripts, mut failures) = (Vec::new(), 0, Vec::new());
        for (file, converted) in self.files.iter().zip(converter.convert_all(&self.files)) {
            let outcome = converted.map_err(Failure::from).and_then(|converted| {
                // These come before any file is copied, since one may say that it should not be.
                let mut diagnostics = converted.diagnostics().to_vec();
                self.levels.0.apply(&mut diagnostics);
                report::without_summary(&diagnostics);
                told.append(&mut diagnostics);
                self.save_or_show(&converted, file)
            });
            match outcome {
                Ok(count) => scripts += count,
                Err(failure) => failures.push(failure),
            }
        }
        report::summary(&told);
        let verb = if self.in_place { "converted" } else { "--in-place would convert" };
        report::note(&format!("{verb} {}", count(scripts, "script")));
        let last_failure = failures.pop();
        for failure in &failures {
            report::failure(failure);
        }
        last_failure.map_or(Ok(Outcome::faulty_if(told.iter().any(Diagnostic::is_error))), Err)
    }

    fn converter(&self) -> Result<SdfConverter, Failure> {
        if let Some(path) =
            self.model_paths.iter().chain(&self.resource_paths).find(|it| !it.is_dir())
        {
            return Err(Failure::Misuse(format!("{} is not a folder", path.display())));
        }
        let mut converter =
            SdfConverter::default().dialect(self.dialect).encoding(self.encoding.get());
        for path in given_or(&self.model_paths, "GAZEBO_MODEL_PATH") {
            converter = converter.model_path(path);
        }
        for path in given_or(&self.resource_paths, "GAZEBO_RESOURCE_PATH") {
            converter = converter.resource_path(path);
        }
        Ok(converter)
    }

    /// Returns how many scripts were converted.
    fn save_or_show(&self, converted: &Export, file: &Path) -> Result<usize, Failure> {
        match converted.material_count() {
            0 => {}
            _ if self.in_place => {
                let mut changes = Changes::default();
                changes.export(file, converted);
                changes.commit()?;
            }
            _ => preview(converted, file)?,
        }
        Ok(converted.material_count())
    }
}

fn given_or(given: &[PathBuf], variable: &str) -> Vec<PathBuf> {
    if !given.is_empty() {
        return given.to_vec();
    }
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}

fn preview(converted: &Export, file: &Path) -> Result<(), Failure> {
    let old = converted.original().unwrap_or_default();
    output::diff(&file.to_string_lossy(), old, converted.bytes())?;
    for (path, _) in converted.attachments() {
        report::note(&format!("--in-place would add {}", path.display()));
    }
    Ok(())
}
