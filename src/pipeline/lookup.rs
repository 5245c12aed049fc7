//! The files that a reference stands for.

use crate::Compilation;
use crate::dictionary::field::Link;
use crate::loader::Found;
use crate::model::Reference;
use crate::model::material::{FACE_SUFFIXES, with_suffix};

/// A file's name, and what it leads to.
pub(super) type Wanted<'a> = (String, Option<Found<'a>>);

impl Compilation {
    /// One file, or the six faces that OGRE tries if a cube map is not one file.
    pub(super) fn files_for(&self, reference: &Reference<'_>, group: u16) -> Vec<Wanted<'_>> {
        let find = |name: &str| (name.to_owned(), self.catalogue.find(name, group));
        let whole = find(reference.name());
        if reference.is_cube_map && whole.1.is_none() {
            let faces = Vec::from(
                FACE_SUFFIXES
                    .map(|suffix| find(&with_suffix(&Link::from(reference.name()), suffix))),
            );
            if faces.iter().any(|(_, found)| found.is_some()) {
                return faces;
            }
        }
        vec![whole]
    }
}
