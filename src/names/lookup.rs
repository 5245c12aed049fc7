//! The files that the names in scripts and meshes stand for.

use foldhash::HashSet;

use crate::Compilation;
use crate::compiler::dictionary::Link;
use crate::compiler::loader::{File, Found, Home};
use crate::compiler::model::Reference;
use crate::compiler::model::material::{FACE_SUFFIXES, with_suffix};
use crate::formats::{JsonMaterials, mesh};

pub(super) const AXIS_SUFFIXES: [&str; 6] = ["_px", "_nx", "_py", "_ny", "_pz", "_nz"];

/// A file's name, and what it leads to.
pub(crate) type Wanted<'a> = (String, Option<Found<'a>>);

impl Compilation {
    /// The datablocks beside the scripts. Their files are read when this is first called.
    pub(crate) fn json_materials(&self) -> &JsonMaterials {
        static NONE: JsonMaterials = JsonMaterials { datablocks: Vec::new(), faults: Vec::new() };
        let read = || Box::new(JsonMaterials::read(&self.catalogue)) as _;
        let memo = self.dialect.has_datablocks().then(|| self.memo.get_or_init(read));
        memo.and_then(|memo| memo.downcast_ref()).unwrap_or(&NONE)
    }

    /// The project's own meshes, each once.
    pub(crate) fn meshes(&self) -> impl Iterator<Item = File<'_>> {
        let mut seen = HashSet::default();
        self.catalogue.files().filter(move |file| {
            mesh::is_mesh(&file.entry.path)
                && file.entry.is_in_location()
                && !file.is_included()
                && seen.insert(file.id())
        })
    }

    /// What a name in a mesh leads to. A mesh's source may have only another source beside it.
    pub(crate) fn find_for_mesh(&self, name: &str, asker: File<'_>) -> Option<Found<'_>> {
        let find = |name: &str| self.catalogue.find(name, asker.entry.home);
        find(name)
            .or_else(|| find(&format!("{name}.xml")).filter(|_| mesh::is_xml(&asker.entry.path)))
    }

    /// One file, or the six faces that OGRE tries if a cube map is not one file.
    pub(crate) fn files_for(&self, reference: &Reference<'_>, home: Home) -> Vec<Wanted<'_>> {
        let find = |name: &str| (name.to_owned(), self.catalogue.find(name, home));
        let (name, found) = find(reference.name());
        if reference.is_cube_map && found.is_none() {
            let conventions = [FACE_SUFFIXES, AXIS_SUFFIXES]
                .into_iter()
                .take(if self.dialect.names_faces_by_axis_too() { 2 } else { 1 });
            let faces = |suffixes: [&str; 6]| {
                Vec::from(
                    suffixes
                        .map(|suffix| find(&with_suffix(&Link::from(reference.name()), suffix))),
                )
            };
            if let Some(faces) =
                conventions.map(faces).find(|faces| faces.iter().any(|(_, found)| found.is_some()))
            {
                return faces;
            }
        }
        vec![(name, found)]
    }
}
