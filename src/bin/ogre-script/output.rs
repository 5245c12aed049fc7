//! Where results go: standard output, or a file that is replaced in one step.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use ogre_script::diagnostic::printable;
use ogre_script::{Compilation, pipeline};

use crate::Failure;
use crate::group::Group;

#[derive(Args)]
pub struct Destination {
    /// Write to FILE, atomically, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write a depfile for Make or Ninja, naming what the output was made from
    #[arg(long, value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.output.is_none()
    }

    pub fn is_terminal(&self) -> bool {
        self.is_stdout() && io::stdout().is_terminal()
    }

    /// Refuses to write over an image or a shader that the scripts name.
    pub fn spare_assets(&self, compiled: &Compilation, group: &Group) -> Result<(), Failure> {
        let namesake = self.output.as_deref().and_then(Path::file_name);
        match namesake.and_then(|name| compiled.file(name.to_str()?)) {
            Some(_) => protect(self.output.iter(), &compiled.dependencies().paths(), group),
            None => Ok(()),
        }
    }

    /// Writes the result. `inputs` are the files that it was made from.
    pub fn write(
        &self,
        group: &Group,
        inputs: impl FnOnce() -> Vec<PathBuf>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let Some(output) = &self.output else { return to_stdout(write) };

        let inputs = if self.depfile.is_some() || output.exists() { inputs() } else { Vec::new() };
        protect(std::iter::once(output).chain(&self.depfile), &inputs, group)?;
        if let Some(depfile) = &self.depfile {
            write_depfile(depfile, output, group, inputs)?;
        }
        atomically(output, write)
    }
}

/// Refuses to write over a file that was read.
pub fn protect<'a>(
    mut targets: impl Iterator<Item = &'a PathBuf>,
    inputs: &[PathBuf],
    group: &Group,
) -> Result<(), Failure> {
    let is_input = |target: &&PathBuf| {
        target.canonicalize().is_ok_and(|target| {
            let mut files = inputs.iter().chain(&group.paths).flat_map(|it| it.canonicalize());
            files.any(|file| file == target)
        })
    };
    targets.find(is_input).map_or(Ok(()), |target| {
        Err(Failure::Misuse(format!("{} is an input, and is left alone", target.display())))
    })
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The folders are named too, since a new script in one changes the result.
pub fn write_depfile(
    depfile: &Path,
    output: &Path,
    group: &Group,
    inputs: Vec<PathBuf>,
) -> Result<(), Failure> {
    let mut all: BTreeSet<_> = inputs.into_iter().collect();
    let roots = || group.paths.iter().chain(&group.includes);
    let in_folders = roots().flat_map(|root| {
        walkdir::WalkDir::new(root).into_iter().filter_entry(|entry| {
            entry.depth() == 0
                || (entry.file_type().is_dir()
                    && !entry.file_name().as_encoded_bytes().starts_with(b"."))
        })
    });
    // Writing the output touches its own folder, which would leave it out of date for ever.
    let written_to =
        [output, depfile].map(|file| file.parent().unwrap_or(file).join(".").canonicalize().ok());
    all.extend(
        in_folders
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .filter(|path| !written_to.contains(&path.canonicalize().ok())),
    );
    let text =
        pipeline::depfile(output, all).map_err(|error| Failure::Misuse(error.to_string()))?;
    atomically(depfile, |out| out.write_all(text.as_bytes()))
}

/// A reader that has gone away is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let stdout = io::stdout().lock();
    let mut out = BufWriter::with_capacity(1 << 16, stdout);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Write { place: "standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

/// Writes text that came from a script. On a terminal, only its line breaks and tabs are left as control characters.
pub fn script_text(out: &mut dyn Write, text: &str, is_terminal: bool) -> io::Result<()> {
    if !is_terminal {
        return out.write_all(text.as_bytes());
    }
    text.split_inclusive(['\n', '\t']).try_for_each(|piece| {
        let body = piece.trim_end_matches(['\r', '\n', '\t']);
        write!(out, "{}{}", printable(body), piece[body.len()..].replace('\r', ""))
    })
}

/// Replaces a file in one step, keeping its permissions. A link is followed, not replaced.
pub fn atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Failure> {
    let attempt = || {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|file| !file.is_file()) {
            // A device or a pipe cannot be replaced.
            return buffered(&fs::OpenOptions::new().write(true).open(&target)?, write);
        }
        let folder = target.parent().unwrap_or(&target).join(".");
        let temporary = tempfile::Builder::new()
            .prefix(".ogre-script")
            .make_in(folder, |path| fs::File::create_new(path))?;
        buffered(temporary.as_file(), write)?;
        existing.map_or(Ok(()), |file| temporary.as_file().set_permissions(file.permissions()))?;
        temporary.as_file().sync_all()?;
        temporary.persist(&target).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(|cause| Failure::Write { place: path.to_owned(), cause })
}

fn buffered(
    file: &fs::File,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, file);
    write(&mut out).and_then(|()| out.flush())
}
