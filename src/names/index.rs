//! The words at which each name is defined and used: in scripts, JSON, meshes and scenes.

use std::collections::BTreeSet;

use super::graph::{Names, Node};
use super::occurrence::{Kind, Occurrence, Owner, Place, Role};
use super::scripts;
use crate::compiler::ast::Word;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::Resolved;
use crate::formats::JsonDatablock;

pub(crate) struct Index {
    /// A line that is inherited has one for each heir.
    pub(crate) occurrences: Vec<Occurrence>,
}

impl Index {
    /// `resolved` has the trees of the same scripts as `names`.
    pub(crate) fn new(names: Names<'_>, resolved: &Resolved) -> Self {
        let mut index = Self { occurrences: scripts::gather(resolved, names.compiled.dialect) };
        for mesh in names.meshes() {
            let mut seen = BTreeSet::new();
            let uses = names.uses_by(Node::File(ResourceKind::Mesh, mesh)).into_iter();
            let uses = uses.filter(|it| seen.insert((it.kind, it.name)));
            index.occurrences.extend(uses.map(|it| Occurrence {
                kind: Kind::Resource(it.kind),
                name: it.name.into(),
                role: Role::Reference,
                place: Place::Mesh(it.span.clone()),
                owner: None,
            }));
        }
        for scene in names.scenes() {
            let kind = ResourceKind::Scene;
            let owner = Owner { class: kind.to_string().into(), name: scene.name().into() };
            let uses = names.uses_by(Node::File(kind, scene)).into_iter();
            index.occurrences.extend(uses.map(|it| Occurrence {
                kind: Kind::Resource(it.kind),
                name: it.name.into(),
                role: Role::Reference,
                place: Place::Script(Word::in_xml(it.span.clone())),
                owner: Some(owner.clone()),
            }));
        }
        names.json().datablocks.iter().for_each(|datablock| index.add_json_datablock(datablock));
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

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Occurrence> + Clone {
        self.occurrences.iter().filter(move |it| it.kind == kind)
    }
}
