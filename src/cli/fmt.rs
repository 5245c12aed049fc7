//! The `fmt` command.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{self, ReadOptions};
use super::mend::Mode;
use super::{Failure, Outcome, mend, output, report};
use crate::base::diagnostic::printable;
use crate::base::sorting::sorted_unique;
use crate::edit::Plan;
use crate::project::Settings;
use crate::{Compiler, Source};

#[derive(Args)]
pub struct Fmt {
    /// The scripts or folders to format, or - to format standard input and print the result
    /// [default: the paths in the project file]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only list the files that would change, and exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["diff", "in_place"])]
    check: bool,
    #[command(flatten)]
    mode: Mode,
    #[command(flatten)]
    read_options: ReadOptions,
}

impl Fmt {
    pub fn run(self) -> Result<Outcome, Failure> {
        let (config, is_stdin) =
            (self.read_options.file.config(), |path: &PathBuf| path == Path::new("-"));
        let (stdin, paths): (Vec<_>, Vec<_>) =
            super::wildcards::expand(&self.paths)?.into_iter().partition(is_stdin);
        let (mut plan, mut is_clean) = (Plan::default(), true);
        if !stdin.is_empty() {
            if self.mode.diff || self.mode.in_place {
                return Err(Failure::Misuse(
                    "--diff and --in-place cannot be used with standard input (-)".into(),
                ));
            }
            let mut settings = Settings::for_paths(&[], &config)?;
            self.read_options.apply(&mut settings)?;
            is_clean = self.format_stdin(&settings.options().build())?;
        }
        let has_files = stdin.is_empty() || !paths.is_empty();
        for mut settings in
            Settings::for_each_project(&paths, &config)?.into_iter().filter(|_| has_files)
        {
            self.read_options.apply(&mut settings)?;
            let project = flags::open(settings)?;
            plan.append(project.format()?);
            if project.settings.notes.is_empty() {
                report::note_if_no_scripts(&project.files);
            }
        }
        report::to_stderr(plan.diagnostics());
        let errors = plan.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
        for name in sorted_unique(errors.map(|error| error.span().source().name())) {
            report::note(&format!("{name} was not formatted"));
        }
        mend::apply_plan(&plan, !self.check && !self.mode.diff, self.mode.diff)?;
        let mut unformatted =
            plan.files().iter().filter_map(|file| file.path()).filter(|_| self.check);
        output::to_stdout(|out| {
            unformatted.try_for_each(|path| writeln!(out, "{}", printable(&path.to_string_lossy())))
        })?;
        Ok(Outcome::faulty_if(
            !is_clean || plan.has_errors() || (self.check && !plan.files().is_empty()),
        ))
    }

    /// Formats standard input. Returns false if it cannot be formatted or, with `--check`, if it
    /// would change. Input that cannot be formatted is printed unchanged, so that an editor which
    /// pipes its buffer through does not lose it.
    fn format_stdin(&self, compiler: &Compiler) -> Result<bool, Failure> {
        const NAME: &str = "<stdin>";
        let mut bytes = Vec::new();
        let limit = compiler.options.limits.file_size;
        io::stdin()
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Failure::Misuse(format!("cannot read standard input: {error}")))?;
        let formatted = compiler.format(NAME, &bytes).inspect_err(|error| {
            report::to_stderr(error.diagnostics());
            report::note(&format!("{NAME} was not formatted"));
        });
        let formatted = formatted.ok();
        // Only the start of the input was read. Print nothing, so that it is not mistaken for the
        // whole.
        if bytes.len() as u64 > limit {
            return Ok(false);
        }
        let result = formatted.as_ref().unwrap_or(&bytes);
        output::to_stdout(|out| match self.check {
            true if *result == bytes => Ok(()),
            true => writeln!(out, "{NAME}"),
            false if io::stdout().is_terminal() => {
                let shown = Source::decode(NAME, result, compiler.options.encoding);
                output::script_text(out, shown.text(), true)
            }
            false => out.write_all(result),
        })?;
        Ok(formatted.is_some() && (!self.check || *result == bytes))
    }
}
