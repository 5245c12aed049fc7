//! Opens a journal so that no other run can change it. The lock is released when the file is closed
//! or the process is killed.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Creates the file and locks it. Returns `None` if another run's file is already there, or if
/// another run took over this file before it was locked.
pub(super) fn create(path: &Path) -> io::Result<Option<File>> {
    match open_locked(options().create_new(true), path, true) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
        result => result,
    }
}

/// Locks an existing file. Returns `None` if the file no longer exists. Unless `waits` is set, also
/// returns `None` if another run holds the lock.
pub(super) fn take(path: &Path, waits: bool) -> io::Result<Option<File>> {
    match require_regular_file(path).and_then(|()| open_locked(&mut options(), path, waits)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result,
    }
}

/// Opens the file for reading, even if another run holds the lock.
pub(super) fn inspect(path: &Path) -> io::Result<File> {
    require_regular_file(path).and_then(|()| File::open(path))
}

fn options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).append(true);
    options
}

/// Fails unless the path is a regular file. Through a symbolic link, the records could be written
/// to any other file.
fn require_regular_file(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_file() {
        Ok(())
    } else {
        Err(io::ErrorKind::InvalidInput.into())
    }
}

#[cfg(not(windows))]
fn open_locked(options: &mut OpenOptions, path: &Path, waits: bool) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    if waits {
        file.lock()?;
    } else if file.try_lock().is_err() {
        return Ok(None);
    }
    // The run that held the lock may have removed the file, and a third run may have created a new
    // one at the same path.
    #[cfg(unix)]
    {
        use crate::base::paths::identity::Identity;
        if Identity::of(path) != Some(Identity::of_metadata(file.metadata()?)) {
            return Ok(None);
        }
    }
    Ok(Some(file))
}

/// On Windows, [`File::lock`] would stop other runs from reading which files this run is changing.
/// So the lock consists of keeping the file open without sharing write access.
#[cfg(windows)]
fn open_locked(options: &mut OpenOptions, path: &Path, waits: bool) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    use super::in_use::{PAUSE, is_sharing_violation, retry};

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
    let open = || match options.open(path) {
        Err(error) if is_sharing_violation(&error) => Ok(None),
        result => result.map(Some),
    };
    if !waits {
        return open();
    }
    loop {
        // Access is briefly denied while the previous run removes its journal.
        match retry(open)? {
            None => std::thread::sleep(PAUSE),
            file => return Ok(file),
        }
    }
}
