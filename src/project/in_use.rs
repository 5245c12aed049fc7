//! Retries file operations that fail because the file is in use.
//!
//! Windows cannot replace or remove a file that another program has open, unless that program
//! allows it. Virus scanners and indexers briefly open every new file, so such failures are often
//! temporary.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

pub(super) const PAUSE: Duration = Duration::from_millis(20);
const RETRY_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) fn is_sharing_violation(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Returns whether the error may mean that the file is in use. When such a file is being replaced,
/// Windows reports only that access is denied.
fn may_be_in_use(error: &io::Error) -> bool {
    is_sharing_violation(error)
        || (cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied)
}

/// Runs an operation, and retries it for a short time while its file seems to be in use.
pub(super) fn retry<T>(operation: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match operation() {
            Err(error) if may_be_in_use(&error) && start.elapsed() < RETRY_TIMEOUT => {
                std::thread::sleep(PAUSE);
            }
            result => return result,
        }
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry(|| fs::rename(from, to)).map_err(explain_if_in_use)
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    retry(|| fs::remove_file(path)).map_err(explain_if_in_use)
}

fn explain_if_in_use(error: io::Error) -> io::Error {
    if !may_be_in_use(&error) {
        return error;
    }
    let message = "another program has it open, or you do not have permission to replace it";
    io::Error::new(error.kind(), message)
}
