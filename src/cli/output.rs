//! Writes results to standard output, or to a file and its depfile.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::Failure;
use super::depfile::Depfile;
use crate::base::diagnostic::printable;
use crate::compiler::loader::Catalogue;
use crate::edit::{Plan, save::Changes};
use crate::{Encoding, Span};

#[derive(Args)]
pub struct Destination {
    /// Write to FILE instead of standard output. The file is replaced atomically
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a dependency file for Make or Ninja, which lists the output's inputs
    #[arg(long, value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.output.is_none()
    }

    /// Returns the files that the run writes. This includes standard output, in case it is
    /// redirected to a file.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let output = self.output.as_deref().unwrap_or(Path::new("/dev/stdout"));
        std::iter::once(output).chain(self.depfile.as_deref())
    }

    pub fn has_depfile(&self) -> bool {
        self.depfile.is_some()
    }

    pub fn is_terminal(&self) -> bool {
        self.is_stdout() && io::stdout().is_terminal()
    }

    /// Writes the result. `files` is the group's catalogue, and `inputs` returns the files that the
    /// result was made from.
    pub fn write(
        &self,
        files: &Catalogue,
        inputs: impl FnOnce() -> Vec<PathBuf>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let Some(output) = &self.output else { return to_stdout(write) };
        let inputs = if self.depfile.is_some() || output.exists() { inputs() } else { Vec::new() };
        let depfile =
            self.depfile.as_deref().map(|path| Depfile::new(path, output, files, &inputs));
        let depfile = depfile.transpose()?;

        let mut result = Vec::new();
        let mut changes = Changes::default();
        changes.protect_group(files);
        for input in inputs {
            changes.protect(input);
        }
        if let Some(depfile) = &depfile {
            depfile.add_to(&mut changes);
        }
        if depfile.as_ref().is_some_and(|depfile| depfile.watches_own_folder) {
            // Streaming would touch the folder even if nothing changed, so two such outputs would
            // keep making each other out of date.
            write(&mut result).map_err(Failure::Print)?;
            changes.output(output, &result);
        } else {
            changes.stream(output, write);
        }
        Ok(changes.commit()?)
    }
}

/// Writes to standard output through a buffer. A broken pipe is not an error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let stdout = io::stdout().lock();
    let mut out = BufWriter::with_capacity(1 << 16, stdout);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Print(cause)),
        _ => Ok(()),
    }
}

/// Writes text that came from a script. On a terminal, control characters other than line breaks
/// and tabs are replaced with visible symbols.
pub fn script_text(out: &mut dyn Write, text: &str, is_terminal: bool) -> io::Result<()> {
    if !is_terminal {
        return out.write_all(text.as_bytes());
    }
    for piece in text.split_inclusive(['\n', '\t']) {
        let body = piece.trim_end_matches(['\r', '\n', '\t']);
        write!(out, "{}{}", printable(body), piece[body.len()..].replace('\r', ""))?;
    }
    Ok(())
}

/// Writes a piece of a flattened script in the encoding of its `origin`, because OGRE compares
/// names byte by byte.
pub fn flat_script(
    out: &mut dyn Write,
    text: &str,
    origin: Option<&Span>,
    is_terminal: bool,
) -> io::Result<()> {
    let encoding = origin.filter(|_| !is_terminal && !text.is_ascii());
    match encoding.map(|origin| origin.source().decoding().encoding.without_utf16()) {
        // A base or a preset variable can contribute characters that the heir's encoding lacks.
        Some(encoding) => out.write_all(
            &encoding.encode(text).or_else(|| Encoding::default().encode(text)).unwrap_or_default(),
        ),
        None => script_text(out, text, is_terminal),
    }
}

/// Prints a plan as a unified diff.
pub fn diff(plan: &Plan) -> Result<(), Failure> {
    to_stdout(|out| {
        if !io::stdout().is_terminal() {
            return plan.write_diff(out);
        }
        let mut text = Vec::new();
        plan.write_diff(&mut text)?;
        script_text(out, &String::from_utf8_lossy(&text), true)
    })
}
