//! The journal that makes a change to several files all or nothing. It is also the lock.
//!
//! A run records which files it will change, and writes each one's new bytes and a copy of its old
//! ones beside it. It then records their checksums, and moves the new files in. The next run that
//! finds a journal which nobody has locked finishes that change, or undoes it.
//!
//! A journal could come with a download. So it can only affect a file beside which such a copy
//! lies.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{in_use, lock};
use crate::base::paths::shown;

pub(crate) const FILE_NAME: &str = ".ogre-script-journal";

/// The checksums of a file's old and new bytes. `None` stands for no file.
type Checksums = [Option<u32>; 2];

/// One line of the journal.
#[derive(Serialize, Deserialize)]
enum Record {
    /// The paths start from the journal's folder, so that a copy of the project stands by itself.
    Begun {
        token: u64,
        files: Vec<OsString>,
        new_folders: Vec<OsString>,
    },
    Staged(Vec<Checksums>),
    Undoing,
}

/// Dropping it removes all that was staged, unless files are left half changed.
pub(crate) struct Journal {
    folder: PathBuf,
    file: File,
    /// Makes the names of the staged files this run's own.
    token: u64,
    files: Vec<PathBuf>,
    new_folders: Vec<PathBuf>,
    checksums: Vec<Checksums>,
    is_undoing: bool,
    /// Whether it and its files must stay on disk.
    is_kept: bool,
}

/// A path at which something failed, and why.
pub(crate) type Failure = (PathBuf, io::Error);

fn at<T>(path: &Path, result: io::Result<T>) -> Result<T, Failure> {
    result.map_err(|cause| (shown(path), cause))
}

impl Journal {
    /// Waits for any other run that has its journal in `folder`, and records what is to change.
    /// All the paths are real.
    pub(crate) fn begin(
        folder: &Path,
        files: Vec<PathBuf>,
        new_folders: Vec<PathBuf>,
    ) -> Result<Self, Failure> {
        let path = folder.join(FILE_NAME);
        let mut journal = loop {
            match at(folder, lock::create(&path))? {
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
        journal.make_way()?;
        Ok(journal)
    }

    /// Two runs that change one file both have their journals in folders above it.
    fn make_way(&self) -> Result<(), Failure> {
        let own = BTreeSet::from_iter(&self.files);
        let above =
            BTreeSet::from_iter(self.files.iter().flat_map(|file| file.ancestors().skip(1)));
        for folder in above.into_iter().filter(|folder| *folder != self.folder) {
            recover(&folder.join(FILE_NAME), false)?;
            let Ok(file) = lock::inspect(&folder.join(FILE_NAME)) else { continue };
            if let Some(shared) =
                Self::read(folder, file).files.iter().find(|file| own.contains(file))
            {
                return at(shared, Err(io::Error::other("another run is changing it")));
            }
        }
        Ok(())
    }

    /// A line that was cut short was never acted on.
    fn read(folder: &Path, file: File) -> Self {
        let records = serde_json::Deserializer::from_reader(BufReader::new(&file)).into_iter();
        let records: Vec<Record> = records.map_while(Result::ok).collect();
        let (token, files, new_folders, checksums, is_undoing) = Default::default();
        let (folder, is_kept) = (folder.to_owned(), true);
        let mut it =
            Self { folder, file, token, files, new_folders, checksums, is_undoing, is_kept };
        for record in records {
            match record {
                Record::Begun { token, files, new_folders } => {
                    let whole =
                        |paths: Vec<_>| paths.iter().map(|path| it.folder.join(path)).collect();
                    (it.token, it.files, it.new_folders) =
                        (token, whole(files), whole(new_folders));
                }
                Record::Staged(checksums) => it.checksums = checksums,
                Record::Undoing => it.is_undoing = true,
            }
        }
        it
    }

    fn record(&mut self, record: &Record) -> Result<(), Failure> {
        let line = serde_json::to_string(record).unwrap_or_default() + "\n";
        at(&self.folder, self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_all()))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    fn beside(&self, index: usize, ending: &str) -> PathBuf {
        self.files[index].with_file_name(format!(".ogre-script-{:x}-{index}.{ending}", self.token))
    }

    /// Where the new bytes of a file are staged.
    pub(crate) fn new_path(&self, index: usize) -> PathBuf {
        self.beside(index, "new")
    }

    /// Where its old bytes are kept. For a file that is new, an empty one stands there.
    pub(crate) fn old_path(&self, index: usize) -> PathBuf {
        self.beside(index, "old")
    }

    /// Moves all the staged files in. If one cannot be moved, the others get their old bytes back.
    pub(crate) fn commit(mut self) -> Result<(), Failure> {
        // The move of a single file is all or nothing by itself.
        if self.files.len() > 1 {
            self.sync_folders();
            let both =
                |index: usize| [checksum(&self.files[index]), checksum(&self.new_path(index))];
            self.checksums = (0..self.files.len()).map(both).collect();
            self.record(&Record::Staged(self.checksums.clone()))?;
        }
        self.finish().or_else(|failure| self.undo().and(Err(failure)))
    }

    fn is_waiting(&self, index: usize) -> bool {
        self.new_path(index).symlink_metadata().is_ok()
    }

    fn finish(&mut self) -> Result<(), Failure> {
        self.is_kept = true;
        for index in (0..self.files.len()).filter(|&index| self.is_waiting(index)) {
            at(&self.files[index], in_use::rename(&self.new_path(index), &self.files[index]))?;
        }
        self.sync_folders();
        self.is_kept = false;
        Ok(())
    }

    /// Whether no file that still waits has been edited since, and none has been changed back.
    fn can_finish(&self) -> bool {
        let mut files = self.files.iter().zip(&self.checksums).enumerate();
        !self.is_undoing
            && self.checksums.len() == self.files.len()
            && files.all(|(index, (file, &[old, new]))| {
                old == new || self.is_waiting(index) == (checksum(file) == old)
            })
    }

    fn undo(&mut self) -> Result<(), Failure> {
        let mut moved = Vec::new();
        for (index, (file, &[old, new])) in self.files.iter().zip(&self.checksums).enumerate() {
            if self.is_waiting(index) || !self.old_path(index).exists() || checksum(file) == old {
                continue;
            }
            if checksum(file) != new {
                let journal = shown(&self.folder.join(FILE_NAME));
                return at(
                    file,
                    Err(io::Error::other(format!(
                        "a run was interrupted, and its change can be neither finished nor undone, \
                     since files were edited afterwards; the hidden .old and .new files beside \
                     them have both versions, so put them right and then delete {}",
                        journal.display()
                    ))),
                );
            }
            moved.push((index, old));
        }
        self.record(&Record::Undoing)?;
        for (index, old) in moved {
            let file = &self.files[index];
            at(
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
        BTreeSet::from_iter(paths.filter_map(|path| path.parent()))
            .into_iter()
            .for_each(sync_folder);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }
        // There is nowhere to report a failure to, and a folder that is in use should stay.
        for index in 0..self.files.len() {
            let _ = in_use::remove_file(&self.old_path(index));
            let _ = in_use::remove_file(&self.new_path(index));
        }
        self.new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
        let _ = in_use::remove_file(&self.folder.join(FILE_NAME));
    }
}

/// Some systems cannot sync a folder, and the change is no less whole for that.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

fn checksum(path: &Path) -> Option<u32> {
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    let mut reader = flate2::CrcReader::new(file);
    io::copy(&mut reader, &mut io::sink()).ok().map(|_| reader.crc().sum())
}

/// Finishes or undoes the change in a journal that no run has locked, and says which it did.
fn recover(path: &Path, waits: bool) -> Result<Option<String>, Failure> {
    let file = match lock::take(path, waits) {
        Ok(Some(file)) => file,
        Err(error) if waits => return at(path, Err(error)),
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
        .map(|_| format!("a run was interrupted, and its change has been {what}")))
}

/// Recovers the `known` journals, and any in the folders at or above these paths.
#[cfg(feature = "project")]
pub(super) fn recover_above<'p>(
    paths: impl IntoIterator<Item = &'p Path>,
    known: Vec<PathBuf>,
) -> Result<Vec<String>, super::ProjectError> {
    let real = Vec::from_iter(paths.into_iter().map(crate::base::paths::real_path));
    let above = real.iter().flat_map(|path| path.ancestors()).map(|it| it.join(FILE_NAME));
    let journals = BTreeSet::from_iter(above.chain(known));
    let notes = journals.iter().filter_map(|path| recover(path, false).transpose());
    notes
        .collect::<Result<_, _>>()
        .map_err(|(path, cause)| super::ProjectError::Interrupted { path, cause })
}
