//! Writes new bytes beside their places, and then moves them all in.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempPath;

use super::target::Target;
use super::{Change, Content, Expected, Reason, SaveError};
use crate::base::paths;

/// Dropping it before it is committed leaves nothing behind.
pub(super) struct Transaction<'a> {
    makes_folders: bool,
    files: Vec<Staged<'a>>,
    /// What goes to a stream cannot be taken back, so it waits until the files are staged.
    streams: Vec<(Change<'a>, Target)>,
    /// The files and folders that were not there before, in the order in which they were made.
    made: Vec<PathBuf>,
}

struct Staged<'a> {
    path: PathBuf,
    expected: Expected<'a>,
    target: Target,
    /// `None` if the file has the new bytes already.
    temporary: Option<TempPath>,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(makes_folders: bool) -> Self {
        Self { makes_folders, files: Vec::new(), streams: Vec::new(), made: Vec::new() }
    }

    pub(super) fn stage(&mut self, change: Change<'a>, target: Target) -> Result<(), SaveError> {
        if target.is_stream() {
            self.streams.push((change, target));
            return Ok(());
        }
        let Change { path, expected, content } = change;
        let temporary = match content {
            Content::Bytes(bytes) if paths::holds(&target.real_path, bytes) => None,
            content => Some(self.write_beside(&target, content).map_err(|it| it.at(&path))?),
        };
        self.files.push(Staged { path, expected, target, temporary });
        Ok(())
    }

    fn write_beside(&mut self, target: &Target, content: Content<'_>) -> Result<TempPath, Reason> {
        let folder = target.real_path.parent().unwrap_or(&target.real_path);
        if self.makes_folders {
            let missing: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
            for folder in missing.into_iter().rev() {
                fs::create_dir(folder)?;
                self.made.push(folder.to_owned());
            }
        }
        let temporary = tempfile::Builder::new()
            .prefix(".ogre-script")
            .make_in(folder, |path| create(path, target.existing.is_some()))
            // The name of a file that was never made would only confuse.
            .map_err(|error| io::Error::from(error.kind()))?;
        write(temporary.as_file(), content)?;
        if let Some(existing) = &target.existing {
            take_over_owner_and_mode(temporary.as_file(), existing)?;
        }
        temporary.as_file().sync_all()?;
        Ok(temporary.into_temp_path())
    }

    pub(super) fn commit(mut self) -> Result<(), SaveError> {
        // Staging takes time, in which an editor may have saved one of the files.
        for Staged { path, expected, target, .. } in &self.files {
            target.check_content(*expected).map_err(|reason| reason.at(path))?;
        }
        for (change, target) in std::mem::take(&mut self.streams) {
            match target.open_stream().and_then(|stream| write(stream, change.content)) {
                // A reader that has gone away is no error.
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    return Err(Reason::Io(error).at(&change.path));
                }
                _ => {}
            }
        }
        let mut outputs = Vec::new();
        for Staged { path, expected, target, temporary } in std::mem::take(&mut self.files) {
            let is_rewritten = temporary.is_some();
            if let Some(temporary) = temporary {
                self.move_in(temporary, &target).map_err(|error| Reason::Io(error).at(&path))?;
            }
            if matches!(expected, Expected::AnythingUnprotected) {
                outputs.push((target.real_path, is_rewritten));
            }
        }
        self.made.clear();
        for (output, is_rewritten) in outputs {
            // If the time cannot be set, the worst is that a build tool makes the output again.
            let _ = mark_as_fresh(&output, is_rewritten);
        }
        Ok(())
    }

    fn move_in(&mut self, temporary: TempPath, target: &Target) -> io::Result<()> {
        if target.existing.is_some() {
            return Ok(temporary.persist(&target.real_path)?);
        }
        temporary.persist_noclobber(&target.real_path)?;
        self.made.push(target.real_path.clone());
        Ok(())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        self.files.clear();
        for path in self.made.iter().rev() {
            // There is nowhere to report a failure to, and a folder that is in use should stay.
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

fn write(destination: impl Write, content: Content<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, destination);
    match content {
        Content::Bytes(bytes) => out.write_all(bytes)?,
        Content::Stream(produce) => produce(&mut out)?,
    }
    out.flush()
}

/// The copy of a file is private until it has that file's mode.
#[cfg(unix)]
fn create(path: &Path, is_copy: bool) -> io::Result<File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if is_copy { 0o600 } else { 0o666 };
    File::options().write(true).create_new(true).mode(mode).open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _is_copy: bool) -> io::Result<File> {
    File::create_new(path)
}

fn take_over_owner_and_mode(file: &File, existing: &Metadata) -> Result<(), Reason> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let own = file.metadata()?;
        if (own.uid(), own.gid()) != (existing.uid(), existing.gid()) {
            fchown(file, Some(existing.uid()), Some(existing.gid())).or(Err(Reason::Owner))?;
        }
    }
    Ok(file.set_permissions(existing.permissions())?)
}

/// Moving an output in makes its folder newer than it. A build that watches that folder for new
/// scripts would then never be up to date.
fn mark_as_fresh(output: &Path, is_rewritten: bool) -> io::Result<()> {
    let folder = output.parent().unwrap_or(output);
    let time = if is_rewritten { folder.metadata()?.modified()? } else { SystemTime::now() };
    let file = File::options().write(true).open(output)?;
    if time > file.metadata()?.modified()? {
        file.set_modified(time)?;
    }
    Ok(())
}
