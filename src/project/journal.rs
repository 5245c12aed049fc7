//! The journal that makes a change to several files all or nothing. Its file also serves as the
//! lock.
//!
//! A run first records which files it will change. Beside each file, it writes the new contents and
//! a copy of the old contents. It then records the checksums of both, and moves the new files into
//! place. If a later run finds a journal that is not locked, it finishes that change or undoes it.
//!
//! A journal could arrive as part of a download, so it cannot be trusted. It can only affect a file
//! that has such a staged copy beside it. It can only remove a folder that is empty and is inside
//! the journal's own folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{in_use, lock};
use crate::base::paths::{real_path, shown};
use crate::base::sorting::sorted_unique;

pub(crate) const FILE_NAME: &str = ".ogre-script-journal";

/// The checksums of a file's old and new contents. `None` means that the file does not exist.
type Checksums = [Option<u32>; 2];

/// One line of the journal.
#[derive(Serialize, Deserialize)]
enum Record {
    /// The paths are relative to the journal's folder, so that a copy of the project does not refer
    /// to the original.
    Begun {
        token: u64,
        files: Vec<OsString>,
        new_folders: Vec<OsString>,
    },
    Staged(Vec<Checksums>),
    Undoing,
}

/// A change in progress. Dropping it removes the journal and all the staged files, unless the
/// change has been left half done.
pub(crate) struct Journal {
    folder: PathBuf,
    file: File,
    /// A number that makes the names of the staged files unique to this run.
    token: u64,
    files: Vec<PathBuf>,
    new_folders: Vec<PathBuf>,
    checksums: Vec<Checksums>,
    is_undoing: bool,
    /// Whether the journal and the staged files must stay on disk when this is dropped.
    is_kept: bool,
}

/// The path at which an operation failed, and the error.
pub(crate) type Failure = (PathBuf, io::Error);

fn with_path<T>(path: &Path, result: io::Result<T>) -> Result<T, Failure> {
    result.map_err(|cause| (shown(path), cause))
}

impl Journal {
    /// Starts a change. Waits for any other run that has a journal in `folder`, and then records
    /// the files that will change. All the paths must be real paths.
    pub(crate) fn begin(
        folder: &Path,
        files: Vec<PathBuf>,
        new_folders: Vec<PathBuf>,
    ) -> Result<Self, Failure> {
        let path = folder.join(FILE_NAME);
        let mut journal = loop {
            match with_path(folder, lock::create(&path))? {
                Some(file) => break Self::read(folder, file),
                None => _ = recover(&path, true)?,
            }
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        journal.token = now.as_nanos() as u64 ^ u64::from(std::process::id());
        let relative = |paths: &[PathBuf]| {
            paths.iter().map(|path| path.strip_prefix(folder).unwrap_or(path).into()).collect()
        };
        let (token, listed) = (journal.token, relative(&files));
        journal.is_kept = false;
        journal.record(&Record::Begun {
            token,
            files: listed,
            new_folders: relative(&new_folders),
        })?;
        sync_folder(folder);
        (journal.files, journal.new_folders) = (files, new_folders);
        journal.check_for_conflicts()?;
        Ok(journal)
    }

    /// Fails if another run is changing one of the same files. Such a run must have its journal in
    /// a folder above that file, so only those folders are checked.
    fn check_for_conflicts(&self) -> Result<(), Failure> {
        let own = HashSet::from_iter(&self.files);
        let above = sorted_unique(self.files.iter().flat_map(|file| file.ancestors().skip(1)));
        for folder in above.into_iter().filter(|folder| *folder != self.folder) {
            recover(&folder.join(FILE_NAME), false)?;
            let Ok(file) = lock::inspect(&folder.join(FILE_NAME)) else { continue };
            if let Some(shared) =
                Self::read(folder, file).files.iter().find(|file| own.contains(file))
            {
                return with_path(
                    shared,
                    Err(io::Error::other("another ogre-script process is changing it")),
                );
            }
        }
        Ok(())
    }

    /// Reads a journal from its file. An incomplete last line is ignored, since it was never acted
    /// on.
    fn read(folder: &Path, file: File) -> Self {
        let records = serde_json::Deserializer::from_reader(BufReader::new(&file)).into_iter();
        let records: Vec<Record> = records.map_while(Result::ok).collect();
        let (token, files, new_folders, checksums, is_undoing) = Default::default();
        let (folder, is_kept) = (folder.to_owned(), true);
        let mut journal =
            Self { folder, file, token, files, new_folders, checksums, is_undoing, is_kept };
        for record in records {
            match record {
                Record::Begun { token, files, new_folders } => {
                    let whole = |paths: Vec<_>| {
                        paths.iter().map(|path| journal.folder.join(path)).collect()
                    };
                    (journal.token, journal.files, journal.new_folders) =
                        (token, whole(files), whole(new_folders));
                    let own = real_path(&journal.folder);
                    journal.new_folders.retain(|new| real_path(new).starts_with(&own));
                }
                Record::Staged(checksums) => journal.checksums = checksums,
                Record::Undoing => journal.is_undoing = true,
            }
        }
        journal
    }

    fn record(&mut self, record: &Record) -> Result<(), Failure> {
        let line = serde_json::to_string(record).unwrap_or_default() + "\n";
        with_path(
            &self.folder,
            self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_all()),
        )
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    fn staged_path(&self, index: usize, ending: &str) -> PathBuf {
        self.files[index].with_file_name(format!(".ogre-script-{:x}-{index}.{ending}", self.token))
    }

    /// Returns the path at which the new contents of a file are staged.
    pub(crate) fn new_path(&self, index: usize) -> PathBuf {
        self.staged_path(index, "new")
    }

    /// Returns the path at which the old contents of a file are kept. For a new file, an empty file
    /// is put there.
    pub(crate) fn old_path(&self, index: usize) -> PathBuf {
        self.staged_path(index, "old")
    }

    /// Moves all the staged files into place. If one cannot be moved, the files that were already
    /// replaced are restored.
    pub(crate) fn commit(mut self) -> Result<(), Failure> {
        // Moving a single file is already atomic, so it needs no checksums.
        if self.files.len() > 1 {
            self.sync_folders();
            let both =
                |index: usize| [checksum(&self.files[index]), checksum(&self.new_path(index))];
            self.checksums = (0..self.files.len()).map(both).collect();
            self.record(&Record::Staged(self.checksums.clone()))?;
        }
        self.finish().or_else(|failure| self.undo().and(Err(failure)))
    }

    fn is_pending(&self, index: usize) -> bool {
        self.new_path(index).symlink_metadata().is_ok()
    }

    fn finish(&mut self) -> Result<(), Failure> {
        self.is_kept = true;
        for index in (0..self.files.len()).filter(|&index| self.is_pending(index)) {
            with_path(
                &self.files[index],
                in_use::rename(&self.new_path(index), &self.files[index]),
            )?;
        }
        self.sync_folders();
        self.is_kept = false;
        Ok(())
    }

    /// Returns whether the change can safely be finished. No file that is still to be replaced may
    /// have been edited since, and no replaced file may have been changed back.
    fn can_finish(&self) -> bool {
        let mut files = self.files.iter().zip(&self.checksums).enumerate();
        !self.is_undoing
            && self.checksums.len() == self.files.len()
            && files.all(|(index, (file, &[old, new]))| {
                old == new || self.is_pending(index) == (checksum(file) == old)
            })
    }

    fn undo(&mut self) -> Result<(), Failure> {
        let mut moved = Vec::new();
        for (index, (file, &[old, new])) in self.files.iter().zip(&self.checksums).enumerate() {
            if self.is_pending(index) || !self.old_path(index).exists() || checksum(file) == old {
                continue;
            }
            if checksum(file) != new {
                let journal = shown(&self.folder.join(FILE_NAME));
                return with_path(
                    file,
                    Err(io::Error::other(format!(
                        "an earlier run was interrupted, and its changes cannot be finished or \
                         undone because files were edited afterwards; the hidden .old and .new \
                         files beside them hold both versions, so restore the ones you want and \
                         then delete {}",
                        journal.display()
                    ))),
                );
            }
            moved.push((index, old));
        }
        self.record(&Record::Undoing)?;
        for (index, old) in moved {
            let file = &self.files[index];
            with_path(
                file,
                if old.is_some() {
                    in_use::rename(&self.old_path(index), file)
                } else {
                    in_use::remove_file(file)
                },
            )?;
        }
        self.sync_folders();
        self.is_kept = false;
        Ok(())
    }

    fn sync_folders(&self) {
        let paths = self.files.iter().chain(&self.new_folders);
        sorted_unique(paths.filter_map(|path| path.parent())).into_iter().for_each(sync_folder);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }
        // Errors are ignored: there is nowhere to report them, and a folder that is in use should
        // stay.
        for index in 0..self.files.len() {
            let _ = in_use::remove_file(&self.old_path(index));
            let _ = in_use::remove_file(&self.new_path(index));
        }
        self.new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
        let _ = in_use::remove_file(&self.folder.join(FILE_NAME));
    }
}

/// Flushes a folder to disk. Errors are ignored, because some systems cannot sync a folder, and the
/// change is still complete without it.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

fn checksum(path: &Path) -> Option<u32> {
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let mut reader = flate2::CrcReader::new(file);
    io::copy(&mut reader, &mut io::sink()).ok().map(|_| reader.crc().sum())
}

/// Finishes or undoes the change in the journal at `path`, and returns a note that says which. If
/// another run has locked the journal, this waits for it if `waits` is set, and otherwise does
/// nothing.
fn recover(path: &Path, waits: bool) -> Result<Option<String>, Failure> {
    let file = match lock::take(path, waits) {
        Ok(Some(file)) => file,
        Err(error) if waits => return with_path(path, Err(error)),
        _ => return Ok(None),
    };
    let mut journal = Journal::read(path.parent().unwrap_or(path), file);
    let is_finished = journal.can_finish() && journal.finish().is_ok();
    if !is_finished {
        journal.undo()?;
    }
    let what = if is_finished { "finished" } else { "undone" };
    Ok(journal
        .files
        .first()
        .map(|_| format!("an earlier run was interrupted, and its changes have now been {what}")))
}

/// Recovers the `known` journals, and any journals in the folders at or above these paths.
#[cfg(feature = "project")]
pub(super) fn recover_above<'p>(
    paths: impl IntoIterator<Item = &'p Path>,
    known: Vec<PathBuf>,
) -> Result<Vec<String>, super::ProjectError> {
    let real = Vec::from_iter(paths.into_iter().map(real_path));
    let above = real.iter().flat_map(|path| path.ancestors()).map(|folder| folder.join(FILE_NAME));
    let journals = sorted_unique(above.chain(known));
    let notes = journals.iter().filter_map(|path| recover(path, false).transpose());
    notes
        .collect::<Result<_, _>>()
        .map_err(|(path, cause)| super::ProjectError::Interrupted { path, cause })
}
