//! Writes the new contents to temporary files beside their destinations, and then moves them all
//! into place.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::target::Target;
use super::{Change, Changes, Content, Expected, Reason, SaveError};
use crate::base::paths;
use crate::base::sorting::sorted_unique;
use crate::project::journal::Journal;

pub(super) fn commit(all: Changes<'_>, targets: Vec<Target>) -> Result<(), SaveError> {
    let (streams, files): (Vec<_>, Vec<_>) =
        all.changes.into_iter().zip(targets).partition(|(_, target)| target.is_stream());
    let outputs =
        files.iter().filter(|(change, _)| matches!(change.expected, Expected::AnythingUnprotected));
    let outputs = Vec::from_iter(outputs.map(|(_, target)| target.real_path.clone()));
    let (same, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|(change, target)| {
        matches!(change.content, Content::Bytes(bytes) if paths::holds(&target.real_path, bytes))
    });
    for (change, target) in streams.iter().chain(&same) {
        target.check(change.expected).map_err(|reason| reason.at(&change.path))?;
    }
    let places = Vec::from_iter(files.iter().map(|(_, target)| target.real_path.clone()));
    let (journal, mut checks) = (begin(&places, &all.basis, all.makes_folders)?, Vec::new());
    if let Some(journal) = &journal {
        for (index, (Change { path, expected, content }, _)) in files.into_iter().enumerate() {
            // Another run may have changed the file while this one waited for the lock.
            let staged = Target::at(&path).and_then(|target| {
                target.check(expected)?;
                stage(journal, index, &target, content, places.len() > 1).map(|()| target)
            });
            checks.push((staged.map_err(|reason| reason.at(&path))?, expected, path));
        }
        // Staging takes time, in which an editor may have saved one of the files.
        for (target, expected, path) in checks {
            target.check_content(expected).map_err(|reason| reason.at(&path))?;
        }
        if let Some((path, _)) = all.basis.iter().find(|(path, bytes)| !paths::holds(path, bytes)) {
            return Err(Reason::Changed.at(path));
        }
    }
    // Writing to a stream cannot be undone, so it waits until the files are staged.
    for (change, target) in streams {
        match target.open_stream().and_then(|stream| write(stream, change.content)) {
            // It is not an error if the reader has closed the pipe.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                return Err(Reason::Io(error).at(&change.path));
            }
            _ => {}
        }
    }
    let locked = journal.as_ref().map(|journal| journal.folder().to_owned());
    journal.map(Journal::commit).transpose()?;
    for output in outputs {
        let touched = output.parent().into_iter().chain(locked.as_deref());
        // If the time cannot be set, a build tool will at worst generate the output again.
        let _ = mark_as_fresh(&output, touched.filter(|_| places.contains(&output)));
    }
    Ok(())
}

/// Starts the journal, which also takes the lock. Returns `None` if there are no files to write.
///
/// The lock is in the folder that contains all the files to write and all the files that the plan
/// was verified against. So two runs on one project use the same lock, even if they change
/// different files.
fn begin(
    places: &[PathBuf],
    basis: &[(&Path, &[u8])],
    makes_folders: bool,
) -> Result<Option<Journal>, SaveError> {
    let Some(nearest) =
        places.first().and_then(|place| place.ancestors().find(|ancestor| ancestor.is_dir()))
    else {
        return Ok(None);
    };
    let folders = sorted_unique(basis.iter().filter_map(|(path, _)| path.parent()));
    let held = Vec::from_iter(folders.into_iter().map(paths::real_path).chain(places.to_vec()));
    let common =
        nearest.ancestors().find(|folder| held.iter().all(|path| path.starts_with(folder)));
    let missing = places
        .iter()
        .flat_map(|place| place.ancestors().skip(1).take_while(|ancestor| !ancestor.exists()));
    let missing = sorted_unique(missing.filter(|_| makes_folders).map(Path::to_owned));
    let begin_in = |folder| Journal::begin(folder, places.to_vec(), missing.clone());
    let journal =
        begin_in(common.unwrap_or(nearest)).or_else(|(path, cause)| match cause.kind() {
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                begin_in(nearest)
            }
            _ => Err((path, cause)),
        })?;
    for folder in &missing {
        fs::create_dir_all(folder).map_err(|error| Reason::Io(error).at(folder))?;
    }
    Ok(Some(journal))
}

/// Writes a file's new contents beside it. If `keeps_old` is `true`, also saves the old contents so
/// that the change can be undone.
fn stage(
    journal: &Journal,
    index: usize,
    target: &Target,
    content: Content<'_>,
    keeps_old: bool,
) -> Result<(), Reason> {
    write_like(target, &journal.new_path(index), content)?;
    let old = journal.old_path(index);
    // Windows may refuse to remove any link to a file while another program has that file open.
    if !keeps_old || (!cfg!(windows) && fs::hard_link(&target.real_path, &old).is_ok()) {
        return Ok(());
    }
    let copy = |out: &mut dyn Write| match target.existing {
        Some(_) => io::copy(&mut File::open(&target.real_path)?, out).map(drop),
        None => Ok(()),
    };
    write_like(target, &old, Content::Stream(Box::new(copy)))
}

/// Replaces one output atomically, without a journal and without syncing to disk.
#[cfg(feature = "cli")]
pub(super) fn replace(target: &Target, change: Change<'_>) -> Result<(), Reason> {
    use std::sync::atomic::{AtomicU64, Ordering};

    use crate::project::in_use;
    static COUNT: AtomicU64 = AtomicU64::new(0);

    target.check(change.expected)?;
    if target.is_stream() {
        return Ok(write(target.open_stream()?, change.content)?);
    }
    target.real_path.parent().map(fs::create_dir_all).transpose()?;
    let (process, number) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
    let staged = target.real_path.with_file_name(format!(".ogre-script-{process}-{number}.part"));
    let written = create_like(target, &staged, change.content).map(drop);
    let moved = written.and_then(|()| Ok(in_use::rename(&staged, &target.real_path)?));
    moved.inspect_err(|_| _ = in_use::remove_file(&staged))
}

fn write_like(target: &Target, path: &Path, content: Content<'_>) -> Result<(), Reason> {
    Ok(create_like(target, path, content)?.sync_all()?)
}

/// Creates a file at `path` with the owner and permissions of the file that it will replace.
fn create_like(target: &Target, path: &Path, content: Content<'_>) -> Result<File, Reason> {
    let file = create(path, target.existing.is_some())?;
    write(&file, content)?;
    if let Some(existing) = &target.existing {
        copy_permissions(&file, &target.real_path, existing)?;
    }
    Ok(file)
}

fn write(destination: impl Write, content: Content<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, destination);
    match content {
        Content::Bytes(bytes) => out.write_all(bytes)?,
        Content::Stream(produce) => produce(&mut out)?,
    }
    out.flush()
}

/// Creates a new file. A copy of an existing file stays private until it is given that file's mode.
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

fn copy_permissions(file: &File, _path: &Path, existing: &Metadata) -> Result<(), Reason> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        use xattr::FileExt;
        let own = file.metadata()?;
        if (own.uid(), own.gid()) != (existing.uid(), existing.gid()) {
            fchown(file, Some(existing.uid()), Some(existing.gid())).or(Err(Reason::Owner))?;
        }
        // The new file may have inherited an access list from its folder.
        let _ = file.remove_xattr("system.posix_acl_access");
        for name in xattr::list(_path).into_iter().flatten() {
            let value = xattr::get(_path, &name).map(Option::unwrap_or_default);
            let copied = value.and_then(|value| file.set_xattr(&name, &value));
            // Access lists are kept under `system`. Other attributes are copied where they can be.
            if copied.is_err() && name.as_encoded_bytes().starts_with(b"system.") {
                return Err(Reason::AccessList);
            }
        }
    }
    Ok(file.set_permissions(existing.permissions())?)
}

/// Updates the modification time of `output`, so that it is no older than the `touched` folders.
///
/// Moving an output into place makes those folders newer than the output. A build that watches one
/// of them for new scripts would then never be up to date.
fn mark_as_fresh<'p>(output: &Path, touched: impl Iterator<Item = &'p Path>) -> io::Result<()> {
    let latest = touched.flat_map(|folder| folder.metadata()?.modified()).max();
    let time = latest.unwrap_or_else(SystemTime::now);
    let file = File::options().write(true).open(output)?;
    if time > file.metadata()?.modified()? {
        file.set_modified(time)?;
    }
    Ok(())
}
