//! The `sdf` command.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::flags::{self, EncodingOption, LevelOptions, ProjectFile};
use super::mend::Mode;
use super::progress::Progress;
use super::{Failure, Outcome, bindings, mend, output, report};
use crate::Diagnostic;
use crate::base::diagnostic::count;
use crate::base::paths::shown;
use crate::emit::json;
use crate::emit::sdf_report::{SdfReport, tally};
use crate::project::Settings;

#[derive(Args)]
pub struct Sdf {
    /// The folders or files to convert: models, worlds, URDF and xacro files, and their templates
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// A folder in which to look up model:// URIs. ~/.gazebo/models is searched last [default:
    /// $GAZEBO_MODEL_PATH]
    #[arg(long = "model-path", value_name = "DIR")]
    model_paths: Vec<PathBuf>,
    /// A folder that contains `media`, in which to look up file:// URIs and the Gazebo/* materials
    /// [default: $GAZEBO_RESOURCE_PATH]
    #[arg(long = "resource-path", value_name = "DIR")]
    resource_paths: Vec<PathBuf>,
    /// The OGRE version that the scripts are for: 14 or 1.10 [default: 1.10]
    #[arg(long)]
    dialect: Option<String>,
    #[command(flatten)]
    levels: LevelOptions,
    #[command(flatten)]
    encoding: EncodingOption,
    #[command(flatten)]
    file: ProjectFile,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// The diagnostics and a summary, on standard error
    #[default]
    Text,
    /// One JSON document, instead of the diff
    Json,
}

impl Sdf {
    /// Converts the files. A file that cannot be used does not stop the others.
    pub fn run(self) -> Result<Outcome, Failure> {
        let paths = super::wildcards::expand(&self.paths)?;
        let mut settings = Settings::for_paths(&paths, &self.file.config())?;
        settings.set("dialect", &self.dialect)?;
        self.encoding.apply(&mut settings)?;
        self.levels.apply(&mut settings)?;
        let converter =
            bindings::sdf_converter(&settings, &self.model_paths, &self.resource_paths)?;
        let (progress, mut files) = (Progress::of("files"), 0);
        let (plan, result) = converter.convert_project(&flags::open(settings)?, |done, total| {
            files = total;
            progress.iter().for_each(|progress| progress.show(done, total));
        });
        mend::apply_plan(
            &plan,
            self.mode.in_place,
            !self.mode.in_place && self.format == Format::Text,
        )?;
        let new_images = plan.files().iter().filter(|file| file.before().is_none());
        let new_images = new_images.filter_map(|file| file.path()).collect();
        match self.format {
            Format::Json => output::to_stdout(|out| json::write_sdf_report(out, &result))?,
            Format::Text => self.summarise(&result, files, &new_images),
        }
        let mut failures = Vec::from_iter(result.failures().iter().map(ToString::to_string));
        let last_failure = failures.pop().map(Failure::Misuse);
        failures.into_iter().for_each(|failure| report::failure(&Failure::Misuse(failure)));
        let has_errors = result.diagnostics().iter().any(Diagnostic::is_error);
        last_failure.map_or(Ok(Outcome::faulty_if(has_errors)), Err)
    }

    fn summarise(&self, result: &SdfReport, files: usize, new_images: &BTreeSet<&Path>) {
        report::without_summary(result.diagnostics());
        result.to_string().lines().for_each(report::note);
        if !self.mode.in_place && !new_images.is_empty() {
            for path in new_images {
                report::note(&format!("--in-place would add {}", shown(path).display()));
            }
            report::note(
                "note: the diff does not include those files, so use --in-place instead of `patch`",
            );
        }
        if result.converted_count() + result.adjusted_count() == 0
            && result.diagnostics().is_empty()
            && result.failures().is_empty()
        {
            let files = count(files, "SDF or URDF file");
            report::note(&format!(
                "note: looked at {files}, and found nothing from Gazebo Classic to convert"
            ));
        }
        report::summary(result.diagnostics());
        let verb = if self.mode.in_place { "converted" } else { "--in-place would convert" };
        report::note(&format!(
            "{verb} {}",
            tally(result.converted_count(), result.adjusted_count())
        ));
    }
}
