//! `deps`.

use std::collections::HashSet;

use clap::{Args, ValueEnum};
use ogre_script::diagnostic::printable;
use ogre_script::pipeline::{Dependencies, UnusedSearch};
use ogre_script::{Compilation, Compiler, Diagnostic, json};

use crate::group::Group;
use crate::output::Destination;
use crate::{Failure, Outcome, report};

#[derive(Args)]
pub struct Deps {
    #[command(flatten)]
    group: Group,
    /// List only what the definition or the mesh of this name needs
    #[arg(long, value_name = "NAME")]
    of: Option<String>,
    /// List the images, shaders and abstract objects that nothing in the project names
    #[arg(long, conflicts_with = "of")]
    unused: bool,
    /// With --unused, list the materials that nothing names too
    #[arg(long, requires = "unused")]
    materials: bool,
    /// With --unused, do not list names that match PATTERN, in which * and ? are wildcards
    #[arg(long, value_name = "PATTERN", requires = "unused")]
    keep: Vec<String>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// The kind, the name and the file, separated by tabs
    #[default]
    Text,
    /// One JSON document
    Json,
}

impl Deps {
    pub fn run(self) -> Result<Outcome, Failure> {
        let compiled = self.group.run(Compiler::compile)?;
        // Warnings about the scripts' contents have no bearing on the list. Skipped files do.
        let skipped = compiled.catalogue().diagnostics().iter().map(Diagnostic::message);
        let skipped: HashSet<_> = skipped.collect();
        let bears_on_list = |it: &&Diagnostic| it.is_error() || skipped.contains(it.message());
        let shown: Vec<_> = compiled.diagnostics().iter().filter(bears_on_list).cloned().collect();
        report::to_stderr(&shown);
        report::if_no_scripts(compiled.catalogue());
        let list = match &self.of {
            Some(name) => compiled.dependencies_of(name).ok_or_else(|| {
                Failure::Misuse(format!("there is no definition or mesh called `{name}`"))
            })?,
            None if self.unused => self.unused(&compiled),
            None => compiled.dependencies(),
        };
        self.destination.write(
            compiled.catalogue(),
            || compiled.dependencies().paths(),
            |out| match self.format {
                Format::Json => json::write_dependencies(out, &list),
                Format::Text => list.iter().try_for_each(|dependency| {
                    let kind =
                        dependency.kind().map_or("abstract".to_owned(), |kind| kind.to_string());
                    let file =
                        dependency.path().map_or("(missing)".into(), |path| path.to_string_lossy());
                    writeln!(out, "{kind}\t{}\t{}", printable(dependency.name()), printable(&file))
                }),
            },
        )?;
        Ok(Outcome::faulty_if(compiled.has_errors()))
    }

    fn unused(&self, compiled: &Compilation) -> Dependencies {
        let search = UnusedSearch::default().materials(self.materials);
        let search = self.keep.iter().fold(search, |search, pattern| search.keep(pattern));
        let unused = self.destination.files().fold(search, UnusedSearch::leave_out).run(compiled);
        report::note(&format!("note: {unused}, so protect those with `--keep PATTERN`"));
        unused.list().clone()
    }
}
