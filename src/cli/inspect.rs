//! The `explain` and `diff` commands.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::flags::{self, ContextOptions, Group};
use super::{Failure, Outcome, output, report};
use crate::Compilation;
use crate::base::diagnostic::{count, printable};
use crate::base::paths::real_path;
use crate::emit::json;
use crate::inspect::compare;
use crate::project::Settings;

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Plain text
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
        let project = self.group.open()?;
        let found = project.compiler.explain(&self.name);
        if found.is_empty() {
            let unknown = report::no_such("definition", &self.name, &project.compile());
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
    /// The OGRE version to compile OLD for [default: the same as --dialect]
    #[arg(long, value_name = "DIALECT")]
    old_dialect: Option<String>,
    /// The OGRE version to compile NEW for [default: the same as --dialect]
    #[arg(long, value_name = "DIALECT")]
    new_dialect: Option<String>,
    #[command(flatten)]
    context: ContextOptions,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Diff {
    pub fn run(self) -> Result<Outcome, Failure> {
        let config = self.context.read_options.file.config();
        let settings = |path: &PathBuf| Settings::for_paths(std::slice::from_ref(path), &config);
        let (mut old, mut new) = (settings(&self.old)?, settings(&self.new)?);
        // Unless each version has its own project file, load only the given paths. Otherwise both
        // versions would be mixed with the files of the same project.
        let files = [&old, &new].map(|settings| settings.file.as_deref().map(real_path));
        if files[0] == files[1] || files.contains(&None) {
            (old.paths, new.paths) = (vec![self.old.clone()], vec![self.new.clone()]);
        }
        let old = self.compile(old, &self.old, self.old_dialect.as_deref())?;
        let new = self.compile(new, &self.new, self.new_dialect.as_deref())?;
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

    fn compile(
        &self,
        mut settings: Settings,
        path: &Path,
        dialect: Option<&str>,
    ) -> Result<Compilation, Failure> {
        self.context.apply(&mut settings)?;
        settings.groups.clear();
        settings.set("dialect", dialect)?;
        // Count the errors that the settings allow too, since they can still make OGRE lose
        // definitions.
        let project = flags::open(settings)?;
        let mut compiled = project.compiler.exhaustive(project.files.clone()).compile_unfiltered();
        let imports = project.narrow(&mut compiled);
        let is_selected = |path: &Path| project.selects(Some(path)) || imports.contains(path);
        compiled
            .diagnostics
            .retain(|diagnostic| diagnostic.span().source().path().is_none_or(is_selected));
        report::note_if_no_scripts(compiled.catalogue());
        let errors =
            compiled.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).count();
        if errors > 0 {
            let (path, errors) = (path.display(), count(errors, "error"));
            report::note(&format!(
                "note: {path} has {errors}; only the parts that compile are compared"
            ));
        }
        Ok(compiled)
    }
}
