//! The `pack` command.

use std::path::PathBuf;

use clap::Args;

use super::depfile::Depfile;
use super::flags::Group;
use super::{Failure, Outcome, report};
use crate::base::diagnostic::count;
use crate::edit::PackError;

#[derive(Args)]
pub struct Pack {
    #[command(flatten)]
    group: Group,
    /// A mesh, a scene or a definition to pack. Can be repeated
    #[arg(long, value_name = "NAME", required = true)]
    of: Vec<String>,
    /// Where to write the package. It is a zip if OUT has an extension such as .zip, .pak or .pk3,
    /// and otherwise a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Also write a dependency file for Make or Ninja, which lists the output's inputs
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
}

impl Pack {
    pub fn run(self) -> Result<Outcome, Failure> {
        let project = self.group.open()?;
        let package = match project.pack(&self.of) {
            Err(PackError::Faulty(faults)) => {
                report::to_stderr(&faults);
                report::note(
                    "nothing was written; fix the errors, add the base game with `-I`, or accept \
                     the errors with `--allow-missing PATTERN` or `--allow CODE`",
                );
                return Ok(Outcome::Faulty);
            }
            result => result?,
        };
        report::to_stderr(package.diagnostics());
        let depfile = |path| Depfile::new(path, &self.output, &project.files, package.inputs());
        let depfile = self.depfile.as_deref().map(depfile).transpose()?;
        let mut changes = package.changes(&self.output)?;
        if let Some(depfile) = &depfile {
            depfile.add_to(&mut changes);
        }
        changes.commit()?;

        let (files, output) = (count(package.names().len(), "file"), self.output.display());
        report::note(&format!("wrote {files} to {output}"));
        if package.would_join_project(&self.output) {
            report::note(&format!(
                "note: {output} is within the project; move or exclude it, or its definitions \
                 may be loaded twice"
            ));
        }
        Ok(Outcome::Clean)
    }
}
