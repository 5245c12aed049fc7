//! Opening a journal so that no other run can change it. The lock ends when the file is closed, or
//! when the process is killed.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

/// Makes the file and locks it. Returns `None` if another run has one there, or has taken this one.
pub(super) fn create(path: &Path) -> io::Result<Option<File>> {
    match open_locked(options().create_new(true), path, true) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
        result => result,
    }
}

/// Locks a file that is there. Returns `None` if it is gone by then or, unless this `waits`, if
/// another run has the lock.
pub(super) fn take(path: &Path, waits: bool) -> io::Result<Option<File>> {
    match require_regular_file(path).and_then(|()| open_locked(&mut options(), path, waits)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result,
    }
}

/// Opens the file for reading, whoever has the lock.
pub(super) fn inspect(path: &Path) -> io::Result<File> {
    require_regular_file(path).and_then(|()| File::open(path))
}

fn options() -> OpenOptions {
    let mut options = File::options();
    options.read(true).append(true);
    options
}

/// A link could lead the records into any other file.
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
    // The run that had the lock may have removed the file, and a third may have made another.
    #[cfg(unix)]
    {
        use crate::base::paths::identity::Identity;
        if Identity::of(path) != Some(Identity::of_metadata(file.metadata()?)) {
            return Ok(None);
        }
    }
    Ok(Some(file))
}

/// On Windows, [`File::lock`] would keep other runs from reading which files this one changes. So
/// the lock is to have the file open without sharing the right to write.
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
        // Access is denied for a moment while the run before this one removes its journal.
        match retry(open)? {
            None => std::thread::sleep(PAUSE),
            file => return Ok(file),
        }
    }
}
