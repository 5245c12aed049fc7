//! The `upgrade` and `rename` commands, and the code with which every command applies its plan.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::Group;
use super::{Failure, Outcome, output, report};
use crate::base::diagnostic::{Quoted, count};
use crate::base::paths::real_path;
use crate::base::source::encoding::is_binary;
use crate::compiler::loader::has_script_extension;
use crate::edit::save::Changes;
use crate::edit::{NameKind, Plan};

/// The two flags shared by every command that can change a project's files.
#[derive(Args)]
pub struct Mode {
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    pub diff: bool,
    /// Write the changes to the files
    #[arg(long, conflicts_with = "diff")]
    pub in_place: bool,
}

#[derive(Args)]
#[command(mut_arg("dialect", |arg| arg.help("Pass 1.10 to upgrade a project whose dialect is 14")))]
pub struct Upgrade {
    #[command(flatten)]
    group: Group,
    #[command(flatten)]
    mode: Mode,
}

impl Upgrade {
    pub fn run(self) -> Result<Outcome, Failure> {
        let project = self.group.open()?;
        report::note_if_no_scripts(&project.files);
        conclude(&project.upgrade(), self.mode.in_place, "edit")
    }
}

#[derive(Args)]
pub struct Rename {
    #[arg(help = NameKind::WORDS)]
    kind: NameKind,
    /// The current name. A * in it matches any text
    old: String,
    /// The new name. A * in it stands for the text that the * in OLD matched
    new: String,
    #[command(flatten)]
    group: Group,
    #[command(flatten)]
    mode: Mode,
}

impl Rename {
    pub fn run(self) -> Result<Outcome, Failure> {
        let project = self.group.open()?;
        match project.rename(self.kind, &self.old, &self.new) {
            Ok(plan) => {
                let is_part = |path: &PathBuf| {
                    has_script_extension(path)
                        || (path.is_dir() && real_path(path) != real_path(Path::new(".")))
                };
                if project.root().is_none() && project.settings.selected.iter().any(is_part) {
                    report::note(
                        "note: there is no project file, so only the folders of the PATHs and \
                         their subfolders are searched",
                    );
                }
                if plan.files().is_empty() && plan.diagnostics().is_empty() && self.old != self.new
                {
                    report::note(&format!(
                        "note: there is nothing called {} to rename; it is misspelt, or has been \
                         renamed already",
                        Quoted(&self.old)
                    ));
                } else if project.settings.baseline.is_some() {
                    report::note(
                        "note: the baseline still has the old names; if `check` reports known \
                         problems again, run `check --write-baseline`",
                    );
                }
                conclude(&plan, self.mode.in_place, "name")
            }
            Err(refusal) => {
                report::note(&format!("error: nothing was renamed: {refusal}"));
                Ok(Outcome::Faulty)
            }
        }
    }
}

fn conclude(plan: &Plan, in_place: bool, noun: &str) -> Result<Outcome, Failure> {
    apply_plan(plan, in_place, true)?;
    report::to_stderr(plan.diagnostics());
    summarise(plan, noun, (!in_place).then_some("--in-place"));
    if !plan.summary().is_empty() {
        report::note("");
        report::note("What is left to do:");
        plan.summary().iter().for_each(|line| report::note(&format!("  {line}")));
    }
    Ok(Outcome::faulty_if(plan.has_errors()))
}

/// Writes a plan to disk, prints its diff, or does both.
pub fn apply_plan(plan: &Plan, commits: bool, shows: bool) -> Result<(), Failure> {
    if commits {
        let mut changes = Changes::default();
        changes.revise(plan);
        changes.commit()?;
    }
    if shows {
        output::diff(plan)?;
        if let Some(folder) = plan.diff_folder() {
            report::note(&format!(
                "note: the paths in the diff are relative to {}",
                folder.display()
            ));
        }
    }
    Ok(())
}

/// Prints how many changes a plan makes. If they were only shown, `flag` is the flag that would
/// write them.
pub fn summarise(plan: &Plan, noun: &str, flag: Option<&str>) {
    let what = format!("{} in {}", count(plan.count(), noun), count(plan.files().len(), "file"));
    let is_empty = plan.files().is_empty();
    if let Some(flag) =
        flag.filter(|_| plan.files().iter().any(|file| file.before().is_some_and(is_binary)))
    {
        report::note(&format!(
            "note: the diff does not include the meshes, so use {flag} instead of `patch`"
        ));
    }
    report::note(&match flag {
        Some(flag) if is_empty => format!("{flag} would change nothing"),
        None if is_empty => "nothing was changed".to_owned(),
        Some(flag) => format!("{flag} would write {what}"),
        None => format!("wrote {what}"),
    });
}
