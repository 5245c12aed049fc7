//! Walking a tree of folders. Each folder is visited once, however many links lead to it.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use crate::base::paths::{canonical, real_path};

/// A file, a folder or a link in a folder.
#[derive(Clone)]
pub(crate) struct Child {
    pub(crate) name: OsString,
    pub(crate) file_type: FileType,
    /// Whether a Git ignore rule matches this child itself, rather than one of its ancestors.
    pub(crate) is_ignored: bool,
}

pub(crate) type Children = Result<Arc<[Child]>, io::ErrorKind>;

/// Lists the contents of folders.
pub(crate) trait Disk: Send + Sync {
    /// Returns the children of the folder that are not [hidden](is_hidden), in no particular order.
    fn children(&self, real_folder: &Path) -> Children;
}

/// A [`Disk`] that has no cache, and does not read Git's ignore rules.
pub(crate) struct PlainDisk;

impl Disk for PlainDisk {
    fn children(&self, real_folder: &Path) -> Children {
        let entries = fs::read_dir(real_folder).map_err(|error| error.kind())?.flatten();
        let children = entries.filter_map(|entry| {
            let (name, file_type) = (entry.file_name(), entry.file_type().ok()?);
            (!is_hidden(&name)).then_some(Child { name, file_type, is_ignored: false })
        });
        Ok(children.collect())
    }
}

/// Returns `true` if the name starts with a dot. OGRE skips such files and folders.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

#[derive(Clone)]
pub(crate) struct Walked {
    /// The path relative to the root of the walk.
    pub(crate) path: PathBuf,
    pub(crate) real_path: PathBuf,
    pub(crate) kind: WalkedKind,
    pub(crate) is_link: bool,
    pub(crate) is_ignored: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WalkedKind {
    File,
    Folder,
    BrokenLink,
    /// A link to an ancestor of the root. It is not followed, because it could add the whole disk.
    LinkToAncestor,
    Unreadable(io::ErrorKind),
}

/// Returns `root` and everything in it. If `descends` is false, subfolders are left out.
///
/// Git's ignore rules do not apply to the files directly in `root`, because the caller asked for
/// that folder explicitly.
pub(crate) fn walk(disk: &dyn Disk, root: &Path, descends: bool) -> Vec<Walked> {
    let real_root = real_path(root);
    let mut pending = VecDeque::from([Walked {
        path: PathBuf::new(),
        real_path: real_root.clone(),
        kind: WalkedKind::Folder,
        is_link: false,
        is_ignored: false,
    }]);
    let (mut walked, mut visited) = (Vec::new(), HashSet::default());
    // Ignored folders wait until the end, since a link that is not ignored may lead into one.
    let mut ignored = VecDeque::new();
    while let Some(mut folder) = pending.pop_front().or_else(|| ignored.pop_front()) {
        if !visited.insert(folder.real_path.clone().into_os_string()) {
            continue;
        }
        let children = disk.children(&folder.real_path);
        let mut children = Vec::from_iter(children.as_deref().unwrap_or_else(|&cause| {
            folder.kind = WalkedKind::Unreadable(cause);
            &[]
        }));
        children.sort_unstable_by_key(|child| &child.name);
        for child in children {
            let mut item = folder.child(child, &real_root);
            item.is_ignored &= item.kind != WalkedKind::File || folder.real_path != real_root;
            let queue = if item.is_ignored { &mut ignored } else { &mut pending };
            match item.kind {
                WalkedKind::Folder if !descends => {}
                // Visit links last, so that a folder is listed under its real name if possible.
                WalkedKind::Folder if item.is_link => queue.push_back(item),
                WalkedKind::Folder => queue.push_front(item),
                _ => walked.push(item),
            }
        }
        walked.push(folder);
    }
    walked
}

impl Walked {
    fn child(&self, child: &Child, real_root: &Path) -> Self {
        let (is_link, path) = (child.file_type.is_symlink(), self.real_path.join(&child.name));
        let (kind, real_path) = match is_link.then(|| canonical(&path)) {
            None if child.file_type.is_dir() => (WalkedKind::Folder, path),
            None => (WalkedKind::File, path),
            Some(Err(_)) => (WalkedKind::BrokenLink, path),
            Some(Ok(real)) if real != real_root && real_root.starts_with(&real) => {
                (WalkedKind::LinkToAncestor, real)
            }
            Some(Ok(real)) if real.is_dir() => (WalkedKind::Folder, real),
            Some(Ok(real)) => (WalkedKind::File, real),
        };
        let is_ignored = self.is_ignored || child.is_ignored;
        Self { path: self.path.join(&child.name), real_path, kind, is_link, is_ignored }
    }
}
