//! `fmt`.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{Reading, require_paths};
use super::{Failure, Outcome, bindings, output, report};
use crate::base::diagnostic::printable;
use crate::edit::save::Changes;
use crate::{Compiler, Diagnostic, Source};

#[derive(Args)]
pub struct Fmt {
    /// Scripts or folders to rewrite in place, or - to filter standard input [default: those of
    /// the project file]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Fmt {
    pub fn run(self) -> Result<Outcome, Failure> {
        // Every path is opened before any file is changed.
        let mut settings = self.reading.settings()?;
        require_paths(&self.paths, &settings)?;
        settings.set("paths", &self.paths)?;
        let compiler = bindings::open_for_formatting(&settings, !self.paths.is_empty())?;
        let files = compiler.files();
        report::to_stderr(files.diagnostics());
        let mut is_clean = !files.diagnostics().iter().any(Diagnostic::is_error);
        if self.paths.contains(&"-".into()) {
            is_clean &= self.filter(&compiler)?;
        } else if !self.paths.iter().any(|path| settings.excludes(path)) {
            report::if_no_scripts(&files);
        }
        let mut archives = HashSet::new();
        for file in files.scripts() {
            let Some(path) = file.path() else { continue };
            if let Some(archive) = bindings::archive_of(file) {
                if archives.insert(archive.clone()) {
                    let archive = archive.display();
                    report::note(&format!("note: the scripts in {archive} are not formatted"));
                }
                continue;
            }
            is_clean &= match file.read() {
                Ok(bytes) => self.rewrite(&compiler, &path, &bytes),
                Err(error) => {
                    report::note(&format!("error: cannot read {}: {error}", path.display()));
                    false
                }
            };
        }
        Ok(Outcome::faulty_if(!is_clean))
    }

    /// The tidy text, or `None` once it has been said why there is none.
    fn format(compiler: &Compiler, name: &str, bytes: &[u8]) -> Option<Vec<u8>> {
        let explain = |error: &crate::edit::format::FormatError| {
            report::to_stderr(error.diagnostics());
            report::note(&format!("{name} was left alone"));
        };
        compiler.format(name, bytes).inspect_err(explain).ok()
    }

    fn rewrite(&self, compiler: &Compiler, path: &Path, bytes: &[u8]) -> bool {
        let name = path.to_string_lossy();
        let written = match Self::format(compiler, &name, bytes) {
            None => return false,
            Some(tidy) if tidy == bytes => return true,
            Some(_) if self.check => output::to_stdout(|out| writeln!(out, "{}", printable(&name))),
            Some(tidy) => {
                let mut changes = Changes::default();
                changes.rewrite(path, bytes, &tidy);
                changes.commit().map_err(Failure::from)
            }
        };
        written.inspect_err(report::failure).is_ok() && !self.check
    }

    /// An editor that filters its buffer gets it back unchanged if it cannot be formatted.
    fn filter(&self, compiler: &Compiler) -> Result<bool, Failure> {
        const NAME: &str = "<stdin>";
        let mut bytes = Vec::new();
        let limit = compiler.options.limits.file_size;
        io::stdin()
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Failure::Misuse(format!("cannot read standard input: {error}")))?;
        let tidy = Self::format(compiler, NAME, &bytes);
        // Only the start of it was read, and that must not be taken for the whole.
        if bytes.len() as u64 > limit {
            return Ok(false);
        }
        let result = tidy.as_ref().unwrap_or(&bytes);
        output::to_stdout(|out| match self.check {
            true if *result == bytes => Ok(()),
            true => writeln!(out, "{NAME}"),
            false if io::stdout().is_terminal() => {
                let shown = Source::decode(NAME, result, compiler.options.encoding);
                output::script_text(out, shown.text(), true)
            }
            false => out.write_all(result),
        })?;
        Ok(tidy.is_some() && (!self.check || *result == bytes))
    }
}
