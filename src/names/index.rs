//! An index of the exact words that define and use each name, in scripts, JSON, meshes and scenes.

use foldhash::HashSet;

use super::graph::{Names, Node};
use super::occurrence::{Kind, Occurrence, Owner, Place, Role};
use super::scripts;
use crate::compiler::ast::Word;
use crate::compiler::json::JOBS;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::Resolved;

pub(crate) struct Index {
    /// All the occurrences. An inherited line has one occurrence for each heir.
    pub(crate) occurrences: Vec<Occurrence>,
}

impl Index {
    /// Builds the index. `resolved` must hold the trees of the scripts that `names` was compiled
    /// from.
    pub(crate) fn new(names: Names<'_>, resolved: &Resolved) -> Self {
        let mut index = Self { occurrences: scripts::gather(resolved, names.compiled.dialect) };
        for mesh in names.meshes() {
            let mut seen = HashSet::default();
            let uses = names.uses_by(Node::File(ResourceKind::Mesh, mesh)).into_iter();
            let uses = uses.filter(|used| seen.insert((used.kind, used.name)));
            index.occurrences.extend(uses.map(|used| Occurrence {
                kind: Kind::Resource(used.kind),
                name: used.name.into(),
                role: Role::Reference,
                place: Place::Mesh(used.span.clone()),
                owner: None,
            }));
        }
        for scene in names.scenes() {
            let kind = ResourceKind::Scene;
            let owner = Owner { class: kind.to_string().into(), name: scene.name().into() };
            let uses = names.uses_by(Node::File(kind, scene)).into_iter();
            index.occurrences.extend(uses.map(|used| Occurrence {
                kind: Kind::Resource(used.kind),
                name: used.name.into(),
                role: Role::Reference,
                place: Place::Script(Word::in_xml(used.span.clone())),
                owner: Some(owner.clone()),
            }));
        }
        let own = names.definitions().filter(|&node| !names.is_included(node));
        own.for_each(|node| index.add_json(names, node));
        index
    }

    /// Adds the names in an object of a `.material.json`.
    fn add_json(&mut self, names: Names<'_>, node: Node<'_>) {
        let compiled = names.compiled;
        let (name, header, is_datablock) = match node {
            Node::Definition(index) => {
                let definition = &compiled.registry.definitions[index];
                (definition.name(), definition.span(), true)
            }
            Node::Kept(kept, _) => (&*kept.name, kept.name.span.as_ref(), kept.is_datablock),
            _ => return,
        };
        let Some(header) = header.filter(|header| compiled.is_json(header.source())) else {
            return;
        };
        let class = if is_datablock { ResourceKind::Datablock.to_string() } else { JOBS.into() };
        let owner = Owner { class: class.into(), name: name.into() };
        let own = is_datablock.then_some((ResourceKind::Material, Role::Definition, name, header));
        // Through an alias, the object can use an image whose name is written in an `hlms` block.
        // That word is indexed with its script.
        let uses =
            names.uses_by(node).into_iter().filter(|used| compiled.is_json(used.span.source()));
        let uses = uses.map(|used| (used.kind, Role::Reference, used.name, used.span));
        self.occurrences.extend(uses.chain(own).map(|(kind, role, name, span)| Occurrence {
            kind: Kind::Resource(kind),
            name: name.into(),
            role,
            place: Place::Script(Word::in_json(span.clone())),
            owner: Some(owner.clone()),
        }));
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Occurrence> + Clone {
        self.occurrences.iter().filter(move |occurrence| occurrence.kind == kind)
    }
}
