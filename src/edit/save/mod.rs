//! Writes files safely. All changes to files go through [`Changes`], which checks them, stages
//! them, and only then commits them. This module needs the feature `save`.
//!
//! ```
//! use ogre_script::save::Changes;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("wall.material");
//! # std::fs::write(&path, "material Wall{}")?;
//! let old = std::fs::read(&path)?;
//! let new = ogre_script::Compiler::default().format("wall.material", &old)?;
//! let mut changes = Changes::default();
//! changes.rewrite(&path, &old, &new);
//! changes.commit()?;
//! assert_eq!(std::fs::read_to_string(&path)?, "material Wall\n{\n}\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changed_lines;
mod guard;
mod preview;
mod stage;
mod target;

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub(crate) use changed_lines::changed_lines;
pub use preview::write_diff;

use super::Plan;
use super::plan::Before;
use crate::compiler::loader::Catalogue;
use guard::Guard;
use target::Target;

/// Files to be written together.
///
/// - Either all the files are written or none is. If the process is killed, the next run finishes
///   or undoes the change.
/// - On Unix, a file that is replaced keeps its mode, its owner and its access list. On Windows it
///   keeps its attributes, and gets the access list that its folder gives to new files.
/// - A symbolic link is followed.
/// - If a file is read-only or has other hard links, no file is changed.
/// - A device or a pipe is written to, not replaced.
#[derive(Default)]
#[must_use]
pub struct Changes<'a> {
    changes: Vec<Change<'a>>,
    guard: Guard<'a>,
    makes_folders: bool,
    /// The name of a file that should be written but has no path on disk. It makes the commit fail.
    file_without_path: Option<&'a str>,
    /// The files that the changes were verified against, with the contents that they must still
    /// have.
    basis: Vec<(&'a Path, &'a [u8])>,
}

struct Change<'a> {
    path: PathBuf,
    expected: Expected<'a>,
    content: Content<'a>,
}

/// The state that a path must be in before it may be written.
#[derive(Clone, Copy)]
enum Expected<'a> {
    Bytes(&'a [u8]),
    Nothing,
    AnythingUnprotected,
}

type Producer<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

enum Content<'a> {
    Bytes(&'a [u8]),
    Stream(Producer<'a>),
}

impl<'a> Changes<'a> {
    /// Replaces a file's contents with `new`. The commit fails if the file no longer contains
    /// `old`.
    pub fn rewrite(&mut self, path: impl AsRef<Path>, old: &'a [u8], new: &'a [u8]) {
        self.add(path.as_ref(), Expected::Bytes(old), Content::Bytes(new));
    }

    /// Writes each file of a revision, and creates the folders that new files need. The commit
    /// fails if a file has no path on disk, or if a script that the revision was verified against
    /// has changed.
    pub fn revise(&mut self, plan: &'a Plan) {
        for file in plan.files() {
            let Some(path) = file.path() else {
                self.file_without_path = Some(file.name());
                continue;
            };
            let expected = match &file.before {
                Before::Bytes(bytes) => Expected::Bytes(bytes),
                Before::Nothing => Expected::Nothing,
                Before::Output { is_model } => {
                    self.guard.replaceable_models.extend(is_model.then(|| path.to_owned()));
                    Expected::AnythingUnprotected
                }
                Before::Model => {
                    self.model(path, file.after());
                    continue;
                }
            };
            self.makes_folders |= file.before().is_none();
            self.add(path, expected, Content::Bytes(file.after()));
        }
        self.basis
            .extend(plan.basis.iter().filter_map(|source| Some((source.path()?, source.bytes()))));
        self.guard.files.extend_from_slice(&plan.protected);
    }

    /// Writes an output, replacing any file that is not [protected](Self::protect). If the file
    /// already has these contents, only its modification time is updated.
    pub fn output(&mut self, path: impl AsRef<Path>, bytes: &'a [u8]) {
        self.add(path.as_ref(), Expected::AnythingUnprotected, Content::Bytes(bytes));
    }

    /// Like [`Self::output`], but for a complete model. It creates the model's folders. It may
    /// replace an earlier export in the project's folders, where all other glTF models are
    /// protected.
    pub(crate) fn model(&mut self, path: &Path, bytes: &'a [u8]) {
        self.makes_folders = true;
        self.guard.exported_models.insert(path.to_owned());
        self.output(path, bytes);
    }

    /// Like [`Self::output`], for a result that is too large to be held in memory.
    pub fn stream(
        &mut self,
        path: impl AsRef<Path>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a,
    ) {
        self.add(path.as_ref(), Expected::AnythingUnprotected, Content::Stream(Box::new(write)));
    }

    /// Makes the commit create the folders that the outputs need.
    #[cfg(feature = "pack")]
    pub(crate) fn make_folders(&mut self) {
        self.makes_folders = true;
    }

    /// Lets an output replace the zip at `path`. The caller must have checked that it holds none of
    /// the user's work.
    #[cfg(feature = "pack")]
    pub(crate) fn allow_replacing_zip(&mut self, path: &Path) {
        self.guard.replaceable_zip = Some(path.to_owned());
    }

    /// Keeps the outputs from replacing this file, under any of its names.
    pub fn protect(&mut self, path: impl Into<PathBuf>) {
        self.guard.files.push(path.into());
    }

    /// Protects every file that was read from a resource group, and the scripts, images, shaders,
    /// fonts, meshes and zips in the group's folders.
    pub fn protect_group(&mut self, files: &'a Catalogue) {
        self.guard.groups.push(files);
    }

    fn add(&mut self, path: &Path, expected: Expected<'a>, content: Content<'a>) {
        self.changes.push(Change { path: path.to_owned(), expected, content });
    }

    /// Makes all the changes, in order.
    ///
    /// # Errors
    ///
    /// Returns an error if any change cannot be made. In that case, no file is changed.
    pub fn commit(self) -> Result<(), SaveError> {
        let targets = self.checked_targets()?;
        stage::commit(self, targets)
    }

    /// Commits each change separately, which suits many outputs that can be generated again. Each
    /// file is replaced atomically, but a failure does not undo earlier files, and nothing is
    /// synced to disk.
    #[cfg(feature = "cli")]
    pub(crate) fn commit_each(self) -> Result<(), SaveError> {
        let targets = self.checked_targets()?;
        self.changes.into_iter().zip(targets).try_for_each(|(change, target)| {
            let path = change.path.clone();
            stage::replace(&target, change).map_err(|reason| reason.at(&path))
        })
    }

    fn checked_targets(&self) -> Result<Vec<Target>, SaveError> {
        if let Some(name) = self.file_without_path {
            let error = io::Error::new(io::ErrorKind::Unsupported, "it is not a file on disk");
            return Err(Reason::from(error).at(Path::new(name)));
        }
        let mut targets = Vec::new();
        for change in &self.changes {
            targets.push(Target::at(&change.path).map_err(|reason| reason.at(&change.path))?);
        }
        self.guard.check(self.changes.iter().zip(&targets))?;
        Ok(targets)
    }
}

impl fmt::Debug for Changes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.changes.iter().map(|change| &change.path)).finish()
    }
}

/// Why a set of [`Changes`] was not made.
#[derive(Debug)]
pub struct SaveError {
    path: PathBuf,
    reason: Reason,
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot write {}: {}", self.path.display(), self.reason)
    }
}

impl std::error::Error for SaveError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Reason::Io(cause) = &self.reason { Some(cause) } else { None }
    }
}

impl SaveError {
    /// Returns the path of the file that caused the error, as the caller gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

#[derive(Debug, thiserror::Error)]
enum Reason {
    #[error("it is an input, and must not be overwritten")]
    Input,
    #[error("it is {0} of the project, and must not be overwritten")]
    Asset(&'static str),
    #[error("two outputs have this same path")]
    Twice,
    #[error("it has changed since it was read")]
    Changed,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it has other hard links, which would keep the old contents")]
    HardLinks,
    #[cfg(unix)]
    #[error("its owner and group could not be preserved")]
    Owner,
    #[cfg(unix)]
    #[error("its access control list could not be preserved")]
    AccessList,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<crate::project::journal::Failure> for SaveError {
    fn from((path, cause): crate::project::journal::Failure) -> Self {
        Self { path, reason: cause.into() }
    }
}

impl Reason {
    fn at(self, path: &Path) -> SaveError {
        SaveError { path: path.to_owned(), reason: self }
    }
}
