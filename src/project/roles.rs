//! Decides what a tool may do with each file.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::Project;
use crate::base::paths::canonical;
use crate::compiler::loader::{
    self, Catalogue, File, Listing, LoadStatus, Mounted, has_script_extension,
};

/// What a tool may do with a file. Each reason is a phrase that completes "FILE, which ...".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// The file is loaded, and may be changed.
    Own,
    /// The file is loaded, but may not be changed for the given reason.
    ReadOnly(&'static str),
    /// The file is not loaded for the given reason, but it is searched for names.
    Neighbour(&'static str),
}

impl Role {
    /// Returns the reason why the file may not be changed.
    pub(crate) fn reason(self) -> Option<&'static str> {
        match self {
            Self::Own => None,
            Self::ReadOnly(reason) | Self::Neighbour(reason) => Some(reason),
        }
    }
}

impl Project {
    pub(crate) fn role(&self, file: File<'_>) -> Role {
        let is_script = has_script_extension(&*file.entry.path);
        let is_loaded = file.is_loaded() && (file.entry.rank.is_some() || !is_script);
        match file.entry.load_status {
            _ if !self.files.lists(file) => Role::Neighbour("is not loaded by the project"),
            LoadStatus::Excluded => Role::Neighbour("is excluded"),
            LoadStatus::Ignored => Role::Neighbour("is ignored by Git"),
            _ if !is_loaded => Role::Neighbour("is not in a folder that is loaded"),
            _ if file.is_included() => Role::ReadOnly("comes from an include path"),
            _ if !self.is_selected(file) => Role::ReadOnly("is not among the given paths"),
            _ if file.entry.in_zip => Role::ReadOnly("is in a zip"),
            _ if file.path_outside_group().is_some() => {
                Role::ReadOnly("is a link to a file outside the project")
            }
            #[cfg(feature = "project")]
            _ if file.real_path().is_some_and(|path| self.is_in_inner_project(path)) => {
                Role::ReadOnly("has a project file of its own")
            }
            #[cfg(feature = "project")]
            _ if self.is_external(file) => Role::ReadOnly("is outside the project file's folder"),
            _ => Role::Own,
        }
    }
}

/// Lists the files that are not in the group's catalogue but may still name its files and
/// definitions. They are the files of the groups that were not selected, and the rest of the
/// project file's folder.
pub(crate) fn neighbours(group: &Catalogue) -> Catalogue {
    let mut known: HashSet<_> = group.listed_files().filter_map(File::real_path).collect();
    // A zip whose files are already listed must not be opened again.
    let archives = Vec::from_iter(group.places.watched.iter().flat_map(canonical));
    known.extend(archives.iter().map(|path| &**path));
    // OGRE skips a location that is missing, so errors are ignored here too.
    let loaders = group.places.surroundings.iter().flat_map(loader::open);
    list(loaders, group, |path| !known.contains(path))
}

/// Lists an archive that is not part of the group, using the group's rules.
pub(crate) fn list_beside(
    group: &Catalogue,
    archive: &Path,
) -> Result<Catalogue, loader::OpenError> {
    Ok(list([loader::open(archive)?].into_iter(), group, |_| true))
}

fn list(
    loaders: impl Iterator<Item = Box<dyn loader::Loader>>,
    group: &Catalogue,
    is_wanted: impl Fn(&Path) -> bool,
) -> Catalogue {
    let loaders = loaders.map(|loader| Mounted { loader: loader.into(), is_included: false });
    let amend = |listing: &mut Listing, first: usize, _: &dyn loader::Loader| {
        let new = listing.entries.split_off(first).into_iter();
        listing
            .entries
            .extend(new.filter(|entry| entry.real_path.as_deref().is_none_or(&is_wanted)));
    };
    Catalogue::new(loaders.collect(), Arc::clone(&group.disk), group.rules, &[], &amend)
}
