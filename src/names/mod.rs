//! Where each name is defined and used, in scripts, JSON materials and meshes.
//! It is built only when asked for.

mod dependencies;
mod headers;
mod lineage;
mod lines;
pub(crate) mod lookup;
mod mentions;
mod occurrence;
mod scripts;
mod spellings;
pub(crate) mod text_files;
mod unused;
mod walk;

pub use dependencies::{Dependencies, Dependency};
#[cfg(feature = "cli")]
pub(crate) use headers::kind_of;
pub(crate) use headers::{element, own_name};
pub(crate) use lineage::Lineage;
pub(crate) use occurrence::{Kind, Occurrence, Place, Role};
pub use unused::{Unused, UnusedSearch};

use crate::compiler::ast::Word;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::Resolved;
use crate::formats::{JsonDatablock, mesh};
use crate::{Compilation, Diagnostic};
use occurrence::Owner;

pub(crate) struct Index {
    /// A line that is inherited has one for each heir.
    pub(crate) occurrences: Vec<Occurrence>,
    /// A span for each mesh whose names are unknown, and the reason.
    pub(crate) unread_meshes: Vec<Diagnostic>,
}

impl Index {
    pub(crate) fn new(resolved: &Resolved, compiled: &Compilation) -> Self {
        let mut index = Self {
            occurrences: scripts::gather(resolved, compiled.dialect),
            unread_meshes: Vec::new(),
        };
        for file in compiled.meshes() {
            match mesh::read(file) {
                Ok(mesh) => index.add_mesh(&mesh, &file.span()),
                Err(fault) => {
                    let message = format!("the names in this mesh are not known: {fault}");
                    let code = crate::base::diagnostic::code::UNUSABLE_MESH;
                    index.unread_meshes.push(Diagnostic::new(code, file.span(), message));
                }
            }
        }
        for datablock in &compiled.json_materials().datablocks {
            index.add_json_datablock(datablock);
        }
        index
    }

    fn add_json_datablock(&mut self, JsonDatablock { name, images, .. }: &JsonDatablock) {
        let owner =
            Owner { class: ResourceKind::Datablock.to_string().into(), name: name.name.clone() };
        let images = images.iter().map(|image| (ResourceKind::Texture, Role::Reference, image));
        for (kind, role, link) in images.chain([(ResourceKind::Material, Role::Definition, name)]) {
            self.occurrences.extend(link.span.clone().map(|span| Occurrence {
                kind: Kind::Resource(kind),
                name: link.name.clone(),
                role,
                place: Place::Script(Word::in_json(span)),
                owner: Some(owner.clone()),
            }));
        }
    }

    fn add_mesh(&mut self, mesh: &mesh::Mesh, span: &crate::Span) {
        let materials = mesh.materials.iter().map(|name| (ResourceKind::Material, name));
        let textures = mesh.aliases.iter().map(|alias| (ResourceKind::Texture, &alias.texture));
        let names: std::collections::BTreeSet<_> = materials.chain(textures).collect();
        self.occurrences.extend(names.into_iter().map(|(kind, name)| Occurrence {
            kind: Kind::Resource(kind),
            name: name.into(),
            role: Role::Reference,
            place: Place::Mesh(span.clone()),
            owner: None,
        }));
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Occurrence> + Clone {
        self.occurrences.iter().filter(move |it| it.kind == kind)
    }
}
