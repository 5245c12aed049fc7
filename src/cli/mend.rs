//! `upgrade` and `rename`, and what they share with `check --fix`.

use clap::Args;

use super::flags::Group;
use super::{Failure, Outcome, output, progress, report};
use crate::base::diagnostic::count;
use crate::base::source::encoding::is_binary;
use crate::edit::save::Changes;
use crate::edit::{NameKind, Revision};
use crate::{Compiler, Diagnostic};

#[derive(Args)]
#[command(mut_arg("dialect", |dialect| dialect.hide(true)))]
pub struct Upgrade {
    #[command(flatten)]
    group: Group,
    /// Write the changes, and not only show them
    #[arg(long)]
    in_place: bool,
}

impl Upgrade {
    pub fn run(self) -> Result<Outcome, Failure> {
        let settings = self.group.settings()?;
        let revision = progress::run(settings.builder()?, |compiler| {
            report::if_no_scripts(&compiler.files());
            Compiler::upgrade(compiler)
        });
        conclude(&revision, self.in_place, "edit")
    }
}

#[derive(Args)]
pub struct Rename {
    #[arg(help = NameKind::WORDS)]
    kind: NameKind,
    /// The name as it is, in which * stands for any text
    old: String,
    /// The name to give it, in which * stands for that same text
    new: String,
    #[command(flatten)]
    group: Group,
    /// Write the changes, and not only show them
    #[arg(long)]
    in_place: bool,
}

impl Rename {
    pub fn run(self) -> Result<Outcome, Failure> {
        let settings = self.group.settings()?;
        match progress::run(settings.builder()?, |compiler| {
            compiler.rename(self.kind, &self.old, &self.new)
        }) {
            Ok(revision) => conclude(&revision, self.in_place, "name"),
            Err(refusal) => {
                report::note(&format!("error: nothing was renamed: {refusal}"));
                Ok(Outcome::Faulty)
            }
        }
    }
}

fn conclude(revision: &Revision, in_place: bool, noun: &str) -> Result<Outcome, Failure> {
    if in_place {
        write(revision)?;
    }
    show(revision)?;
    report::to_stderr(revision.diagnostics());
    summarise(revision, noun, (!in_place).then_some("--in-place"));
    Ok(Outcome::faulty_if(revision.diagnostics().iter().any(Diagnostic::is_error)))
}

pub fn write(revision: &Revision) -> Result<(), Failure> {
    let mut changes = Changes::default();
    changes.revise(revision);
    Ok(changes.commit()?)
}

pub fn show(revision: &Revision) -> Result<(), Failure> {
    revision.files().iter().try_for_each(|file| {
        let name = file.path().map_or(file.name().into(), |path| path.to_string_lossy());
        output::diff(&name, file.before(), file.after())
    })
}

/// `flag` is what would write the changes, if they were only shown.
pub fn summarise(revision: &Revision, noun: &str, flag: Option<&str>) {
    let what =
        format!("{} in {}", count(revision.count(), noun), count(revision.files().len(), "file"));
    let is_empty = revision.files().is_empty();
    if let Some(flag) = flag.filter(|_| revision.files().iter().any(|it| is_binary(it.before()))) {
        report::note(&format!("note: the diff lacks the meshes, so use {flag} and not `patch`"));
    }
    report::note(&match flag {
        Some(flag) if is_empty => format!("{flag} would change nothing"),
        None if is_empty => "nothing was changed".to_owned(),
        Some(flag) => format!("{flag} would write {what}"),
        None => format!("wrote {what}"),
    });
}
