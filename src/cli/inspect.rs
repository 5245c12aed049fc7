//! `explain` and `diff`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::flags::{Group, Surroundings};
use super::{Failure, Outcome, output, progress, report};
use crate::base::diagnostic::{count, printable};
use crate::emit::json;
use crate::inspect::compare;
use crate::{Compilation, Compiler};

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// For people
    #[default]
    Text,
    /// One JSON document
    Json,
}

#[derive(Args)]
pub struct Explain {
    /// The name of a material, a program or any other definition
    name: String,
    #[command(flatten)]
    group: Group,
    /// How to print the explanation
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Explain {
    pub fn run(self) -> Result<Outcome, Failure> {
        let settings = self.group.settings()?;
        let found = progress::run(settings.builder()?, |compiler| compiler.explain(&self.name));
        if found.is_empty() {
            let compiled = progress::run(settings.builder()?, Compiler::compile);
            let unknown = report::no_such("definition", &self.name, &compiled);
            return Err(Failure::Misuse(unknown));
        }
        output::to_stdout(|out| match self.format {
            Format::Json => json::write_explanations(out, &found),
            Format::Text => {
                let texts: Vec<_> = found.iter().map(ToString::to_string).collect();
                out.write_all(texts.join("\n").as_bytes())
            }
        })?;
        Ok(Outcome::Clean)
    }
}

#[derive(Args)]
pub struct Diff {
    /// The old version: a script, a folder, a zip or a resources.cfg
    old: PathBuf,
    /// The new version
    new: PathBuf,
    /// The dialect of OLD [default: that of --dialect]
    #[arg(long, value_name = "DIALECT")]
    old_dialect: Option<String>,
    /// The dialect of NEW [default: that of --dialect]
    #[arg(long, value_name = "DIALECT")]
    new_dialect: Option<String>,
    #[command(flatten)]
    surroundings: Surroundings,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Diff {
    pub fn run(self) -> Result<Outcome, Failure> {
        let old = self.compile(&self.old, self.old_dialect.as_deref())?;
        let new = self.compile(&self.new, self.new_dialect.as_deref())?;
        let differences = compare::differences(&old, &new);
        output::to_stdout(|out| match self.format {
            Format::Json => json::write_differences(out, &differences),
            Format::Text => differences.iter().try_for_each(|difference| {
                writeln!(out, "{}:", printable(&difference.to_string()))?;
                difference
                    .names()
                    .iter()
                    .try_for_each(|name| writeln!(out, "    {}", printable(name)))
            }),
        })?;
        Ok(Outcome::faulty_if(!differences.is_empty()))
    }

    fn compile(&self, path: &Path, dialect: Option<&str>) -> Result<Compilation, Failure> {
        let mut settings = self.surroundings.settings()?;
        settings.groups.clear();
        settings.set("dialect", dialect)?;
        settings.set("paths", [path])?;
        let compiled = settings.builder()?.build().compile();
        report::if_no_scripts(compiled.catalogue());
        let errors = compiled.diagnostics().iter().filter(|it| it.is_error()).count();
        if errors > 0 {
            let (path, errors) = (path.display(), count(errors, "error"));
            report::note(&format!("note: {path} has {errors}; what is intact is compared"));
        }
        Ok(compiled)
    }
}
