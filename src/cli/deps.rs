//! The `deps` command.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::flags::Group;
use super::output::Destination;
use super::{Failure, Outcome, report};
use crate::base::diagnostic::printable;
use crate::base::paths::canonical;
use crate::compiler::loader::File;
use crate::emit::json;
use crate::names::{Dependencies, Extent, Taken, UnusedSearch};
use crate::project::Project;
use crate::{Compilation, Diagnostic, Source};

#[derive(Args)]
pub struct Deps {
    #[command(flatten)]
    group: Group,
    /// List only what this mesh, scene or definition needs, including everything that its scripts
    /// need in order to load. Can be repeated
    #[arg(long, value_name = "NAME")]
    of: Vec<String>,
    /// With --of, leave out the other definitions in those scripts, and what they need
    #[arg(long, requires = "of")]
    exact: bool,
    /// List the textures, shaders and abstract objects that nothing in the project uses
    #[arg(long, conflicts_with = "of")]
    unused: bool,
    /// With --unused, also list unused materials
    #[arg(long, requires = "unused")]
    materials: bool,
    /// With --unused, also list unused meshes
    #[arg(long, requires = "unused")]
    meshes: bool,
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
        let project = self.group.open()?;
        let compiled = project.compile();
        report::note_if_no_scripts(compiled.catalogue());
        let mut gaps = Vec::new();
        let mut list = match self.of[..] {
            [] if self.unused => self.unused(&project, &mut gaps),
            [] => project.dependencies(&compiled),
            _ => compiled.dependencies_of_all(&self.of, Extent::Exact)?,
        };
        // Collect the faults from the exact list. A definition that the roots do not need must not
        // fail the command, even if it shares a script with them.
        let mut shown = self.faults_affecting(&list, &compiled);
        if !self.of.is_empty() && !self.exact {
            list = compiled.dependencies_of_all(&self.of, Extent::WholeScripts)?;
        }
        if !self.unused {
            // Report the unreadable files, or the list would look complete although it lacks what
            // they need.
            gaps.extend(list.gaps().filter(|gap| !project.is_allowed(gap)).cloned());
        }
        let is_faulty = !gaps.is_empty();
        shown.retain(|fault| gaps.iter().all(|gap| gap.span() != fault.span()));
        shown.extend(gaps);
        report::to_stderr(&shown);
        self.destination.write(
            compiled.catalogue(),
            || self.inputs(&compiled),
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
        Ok(Outcome::faulty_if(is_faulty || shown.iter().any(Diagnostic::is_error)))
    }

    /// Returns the faults in scripts that may have kept something out of the list. They do not
    /// affect `--unused`, which searches the text and so does not depend on what compiles.
    fn faults_affecting(&self, list: &Dependencies, compiled: &Compilation) -> Vec<Diagnostic> {
        let listed = HashSet::<_>::from_iter(
            list.iter().map(|dependency| (dependency.kind(), dependency.name())),
        );
        let definitions = compiled.definitions().iter();
        let needed = definitions
            .filter(|definition| listed.contains(&(Some(definition.kind()), definition.name())));
        let headers = Vec::from_iter(needed.filter_map(|definition| definition.span().cloned()));
        let missing = Vec::from_iter(list.iter().filter(|dependency| {
            dependency.file().is_none() && !dependency.kind().is_some_and(|kind| kind.is_file())
        }));
        let may_hide = |script: &Source| match self.of.is_empty() {
            true => !self.unused,
            false => missing.iter().any(|dependency| script.text().contains(dependency.name())),
        };
        compiled.diagnostics_about(Taken::Names, &headers, may_hide).into_iter().cloned().collect()
    }

    /// Returns the files that the list depends on. With `--unused`, that is every file, since any
    /// file could name something in the list.
    fn inputs(&self, compiled: &Compilation) -> Vec<PathBuf> {
        let mut inputs = [compiled.dependencies().paths(), compiled.script_paths()].concat();
        if self.unused && self.destination.has_depfile() {
            let outputs: Vec<_> = self.destination.files().flat_map(canonical).collect();
            let is_input =
                |path: &PathBuf| canonical(path).is_ok_and(|real| !outputs.contains(&real));
            inputs.extend(compiled.catalogue().files().filter_map(File::path).filter(is_input));
        }
        inputs
    }

    fn unused(&self, project: &Project, gaps: &mut Vec<Diagnostic>) -> Dependencies {
        let search = UnusedSearch::default().materials(self.materials).meshes(self.meshes);
        let search = self.keep.iter().fold(search, |search, pattern| search.keep(pattern));
        let search = self.destination.files().fold(search, UnusedSearch::leave_out);
        let unused = project.unused(search);
        gaps.extend(unused.list().gaps().map(|gap| {
            let help = format!(
                "names that this file might use are not listed; fix it, or use `--allow {}`",
                gap.code()
            );
            gap.clone().with_help(help)
        }));
        report::note(&format!("note: {unused}, so protect those with `--keep PATTERN`"));
        if project.root().is_none() {
            report::note(
                "note: if source code elsewhere uses these files, add its folder with `-I`",
            );
        }
        unused.list().clone()
    }
}
