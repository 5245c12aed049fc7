//! The objects and the files that the roots need.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::error::PackError;
use super::scripts::{ScriptId, Scripts, Statement};
use crate::base::diagnostic::{Related, code};
use crate::compiler::loader::{File, Found, Home};
use crate::compiler::model::{Definition, ResourceKind};
use crate::names::{Names, Node, Target, Use, Walk};
use crate::project::Project;
use crate::{Compilation, Diagnostic, Span};

pub(super) struct Needs<'a> {
    /// The top-level objects that must be built, included ones too, and the script that builds
    /// each. That is another than the object's own only for an `#include` of OGRE 1.10.
    pub(super) objects: BTreeMap<Statement, ScriptId>,
    /// The object of each definition that is needed, by its place in the registry.
    pub(super) definitions: BTreeMap<usize, Statement>,
    /// For each `.material.json`, where the names of the objects that are needed start.
    pub(super) in_json: BTreeMap<ScriptId, BTreeSet<u32>>,
    /// The places in the registry of the datablocks among those.
    pub(super) definitions_in_json: BTreeSet<usize>,
    /// The project's own files that are copied as they are.
    pub(super) files: Vec<NeededFile<'a>>,
    /// All that has been reached.
    nodes: Vec<Node<'a>>,
    /// The names that several different files answer to.
    ambiguities: Vec<Diagnostic>,
}

pub(super) struct NeededFile<'a> {
    pub(super) file: File<'a>,
    /// The name by which it is asked for, and where from.
    pub(super) name: String,
    pub(super) home: Home,
    pub(super) place: Span,
}

impl<'a> Needs<'a> {
    pub(super) fn of(
        roots: impl IntoIterator<Item: AsRef<str>>,
        scripts: &Scripts<'a>,
    ) -> Result<Self, PackError> {
        let names = scripts.compiled.names();
        let (objects, definitions, files, nodes, ambiguities) = Default::default();
        let (in_json, definitions_in_json) = Default::default();
        let mut needs =
            Self { objects, definitions, in_json, definitions_in_json, files, nodes, ambiguities };
        let mut walk = Walk::new(names);
        for name in roots {
            let mut roots = names.roots_called(name.as_ref())?;
            roots.retain(|&root| !names.is_included(root));
            if roots.is_empty() {
                return Err(PackError::IncludedRoot(name.as_ref().to_owned()));
            }
            needs.files.extend(roots.iter().filter_map(|&root| match root {
                Node::File(_, file) => Some(NeededFile::by_its_own_name(file)),
                _ => None,
            }));
            walk.follow(roots);
        }
        if walk.nodes.is_empty() {
            return Err(PackError::NoRoots);
        }

        let (mut companions, mut done) = (Companions::new(scripts), 0);
        while let Some(&node) = walk.nodes.get(done) {
            walk.follow(needs.add_holder_of(node, &mut companions));
            done += 1;
        }
        let mut seen = HashSet::default();
        for used in walk.nodes.iter().flat_map(|&node| names.effective_uses_by(node)) {
            if used.kind.is_file() && seen.insert((used.name, used.home, used.is_cube_map)) {
                needs.add_files_of(&used, names);
            }
        }
        Ok(Self { nodes: walk.nodes, ..needs })
    }

    /// Adds the smallest piece of text that can be taken for a node. Returns all that it defines.
    fn add_holder_of(
        &mut self,
        node: Node<'a>,
        companions: &mut Companions<'_, 'a>,
    ) -> Vec<Node<'a>> {
        let scripts = companions.scripts;
        let Some((header, builder)) = header_of(node, scripts.compiled) else { return Vec::new() };
        if scripts.compiled.is_json(header.source()) {
            self.in_json.entry(builder).or_default().insert(header.start);
            let Node::Definition(index) = node else { return Vec::new() };
            self.definitions_in_json.insert(index);
            return Vec::from_iter(givers_of_aliases(index, scripts).map(Node::Definition));
        }
        let Some(object) = scripts.statement_around(header) else { return Vec::new() };
        if let Node::Definition(index) = node {
            self.definitions.insert(index, object);
        }
        self.objects.insert(object, builder);
        companions.in_object(object, builder)
    }

    fn add_files_of(&mut self, used: &Use<'_>, names: Names<'a>) {
        for (name, target) in names.targets(used) {
            let Target::File(found @ Found { file, .. }) = target else { continue };
            if file.is_included() {
                continue;
            }
            let rivals = found.describe_differing_rivals(&name);
            self.ambiguities.extend(rivals.map(|message| {
                Diagnostic::new(code::AMBIGUOUS_FILE, used.span.clone(), message)
                    .with_help("the package has the one that wins")
            }));
            // A mesh's source may have only the source of its skeleton beside it.
            let has_own_name = names.compiled.catalogue.find(&name, used.home).is_some();
            let name = if has_own_name { name } else { format!("{name}.xml") };
            self.files.push(NeededFile { file, name, home: used.home, place: used.span.clone() });
        }
    }

    /// Each pair has a needed object, and one that must load before it.
    pub(super) fn on_loading(&self, compiled: &Compilation) -> BTreeSet<[Statement; 2]> {
        let (names, mut pairs) = (compiled.names(), BTreeSet::new());
        for (&index, &user) in &self.definitions {
            let kind = compiled.registry.definitions[index].kind();
            let uses = names.uses_by(Node::Definition(index)).into_iter();
            let early = uses.filter(|used| may_be_sought_on_loading(used.kind, kind));
            let used = early.filter_map(|used| compiled.registry.index_of(used.kind, used.name));
            let used = used.chain(compiled.registry.looked_up_by(index));
            pairs.extend(used.filter_map(|used| Some([user, *self.definitions.get(&used)?])));
        }
        // These are built differently if their materials for shadows load first.
        let object = |index| self.definitions.get(&index).copied();
        for (user, name) in &compiled.registry.early_shadow_materials {
            let later = compiled.registry.index_of(ResourceKind::Material, name).and_then(object);
            pairs.extend(later.zip(object(*user)).map(<[_; 2]>::from));
        }
        pairs
    }

    /// What the package cannot show by itself: that it has one of several things of a name, or
    /// that a file in it may need more than is known.
    pub(super) fn doubts(&self, project: &Project, compiled: &Compilation) -> Vec<Diagnostic> {
        let headers = self.nodes.iter().filter_map(|&node| header_of(node, compiled));
        let headers = HashSet::from_iter(headers.map(|(header, _)| header.start_point()));
        let duplicates = compiled.diagnostics().iter().filter(|fault| {
            let mut places = fault.related().iter().map(Related::span).chain([fault.span()]);
            fault.is_among(&[code::DUPLICATE_DEFINITION])
                && places.any(|place| headers.contains(&place.start_point()))
        });
        let duplicates = duplicates.map(|fault| {
            fault.clone().into_warning().with_help("the package has only one of them")
        });
        let gaps = self.nodes.iter().filter_map(|&node| match node {
            Node::File(kind, file) if !file.is_included() => compiled.names().gap_in(kind, file),
            _ => None,
        });
        let gaps = gaps.map(|gap| gap.cause).filter(|cause| !project.waives(cause));
        duplicates.chain(gaps).chain(self.ambiguities.iter().cloned()).collect()
    }

    /// The files on disk that the package is made from. Any script could change what a name means.
    pub(super) fn inputs(&self, compiled: &Compilation) -> Vec<PathBuf> {
        let copied = self.files.iter().filter_map(|needed| needed.file.path());
        copied.filter(|path| path.is_file()).chain(compiled.script_paths()).collect()
    }
}

impl<'a> NeededFile<'a> {
    fn by_its_own_name(file: File<'a>) -> Self {
        let name = file.entry.file_name().to_owned();
        Self { file, name, home: file.entry.home, place: file.span() }
    }
}

/// A compositor, and a material for shadows, are looked for again when they are drawn with.
fn may_be_sought_on_loading(used: ResourceKind, user: ResourceKind) -> bool {
    let is_for_shadows = used == ResourceKind::Material && user == ResourceKind::Material;
    !used.is_file() && used != ResourceKind::Compositor && !is_for_shadows
}

/// The header of a node that is in a script, and the script that builds it.
fn header_of<'a>(node: Node<'a>, compiled: &'a Compilation) -> Option<(&'a Span, ScriptId)> {
    match node {
        Node::Definition(index) => {
            Some((compiled.registry.definitions[index].span()?, compiled.script_of(index)))
        }
        Node::Custom(used, script) => Some((&used.header, script)),
        Node::Kept(kept, script) => Some((kept.name.span.as_ref()?, script)),
        Node::File(..) => None,
    }
}

/// The datablocks in which the images of this one are written. Where it names an image by an alias
/// alone, that is another datablock.
fn givers_of_aliases<'s>(
    datablock: usize,
    scripts: &'s Scripts<'_>,
) -> impl Iterator<Item = usize> + 's {
    let Compilation { registry, scripts: records, .. } = scripts.compiled;
    registry.definitions[datablock].references().filter_map(move |image| {
        let written = image.span()?;
        let range = records.get(scripts.id_of(written.source())?)?.definitions.clone();
        let starts_before = |definition: &Definition| {
            definition.span().is_some_and(|header| header.start < written.start)
        };
        let before = registry.definitions[range.clone()].partition_point(starts_before);
        Some(range.start + before.checked_sub(1)?)
    })
}

/// The nodes that cannot be taken without each other, such as a material and a program that is
/// declared in one of its passes. Each set is given out once.
struct Companions<'s, 'a> {
    scripts: &'s Scripts<'a>,
    /// For the scripts that have not been looked into yet.
    by_script: HashMap<ScriptId, Vec<Node<'a>>>,
    by_object: HashMap<(ScriptId, Option<Statement>), Vec<Node<'a>>>,
}

impl<'s, 'a> Companions<'s, 'a> {
    fn new(scripts: &'s Scripts<'a>) -> Self {
        let (by_script, by_object) = Default::default();
        let mut all = Self { scripts, by_script, by_object };
        for node in scripts.compiled.names().definitions() {
            if let Some((_, script)) = header_of(node, scripts.compiled) {
                all.by_script.entry(script).or_default().push(node);
            }
        }
        all
    }

    fn in_object(&mut self, object: Statement, builder: ScriptId) -> Vec<Node<'a>> {
        for node in self.by_script.remove(&builder).unwrap_or_default() {
            let header = header_of(node, self.scripts.compiled);
            let around = header.and_then(|(header, _)| self.scripts.statement_around(header));
            self.by_object.entry((builder, around)).or_default().push(node);
        }
        self.by_object.remove(&(builder, Some(object))).unwrap_or_default()
    }
}
