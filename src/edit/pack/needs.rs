//! Finds the objects and files that a package's roots need.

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
    /// The top-level objects that must be built, even if they are in included files, each with the
    /// script that builds it. That script differs from the object's own only for an `#include` of
    /// OGRE 1.10.
    pub(super) objects: BTreeMap<Statement, ScriptId>,
    /// The top-level object of each needed definition, keyed by the definition's index in the
    /// registry.
    pub(super) definitions: BTreeMap<usize, Statement>,
    /// For each `.material.json` file, the offsets at which the names of the needed objects start.
    pub(super) in_json: BTreeMap<ScriptId, BTreeSet<u32>>,
    /// The registry indices of the datablocks among the objects in `in_json`.
    pub(super) definitions_in_json: BTreeSet<usize>,
    /// The project's own files that are copied as they are.
    pub(super) files: Vec<NeededFile<'a>>,
    /// Every node that is reachable from the roots.
    nodes: Vec<Node<'a>>,
    /// A diagnostic for each name that matches several different files.
    ambiguities: Vec<Diagnostic>,
}

pub(super) struct NeededFile<'a> {
    pub(super) file: File<'a>,
    /// The name that refers to the file. `home` and `place` say where that name is used.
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

    /// Adds the smallest piece of text that contains `node` and can be copied on its own. Returns
    /// all the nodes that this text defines.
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
            return Vec::from_iter(
                datablocks_defining_images(index, scripts).map(Node::Definition),
            );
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
                    .with_help("the package contains only the file that OGRE uses")
            }));
            // An XML mesh may have only the XML form of its skeleton beside it.
            let has_own_name = names.compiled.catalogue.find(&name, used.home).is_some();
            let name = if has_own_name { name } else { format!("{name}.xml") };
            self.files.push(NeededFile { file, name, home: used.home, place: used.span.clone() });
        }
    }

    /// Returns the constraints on load order. In each pair, the second object must load before the
    /// first.
    pub(super) fn load_order_constraints(
        &self,
        compiled: &Compilation,
    ) -> BTreeSet<[Statement; 2]> {
        let (names, mut pairs) = (compiled.names(), BTreeSet::new());
        for (&index, &user) in &self.definitions {
            let kind = compiled.registry.definitions[index].kind();
            let uses = names.uses_by(Node::Definition(index)).into_iter();
            let early = uses.filter(|used| may_be_looked_up_while_loading(used.kind, kind));
            let used = early.filter_map(|used| compiled.registry.index_of(used.kind, used.name));
            let used = used.chain(compiled.registry.looked_up_by(index));
            pairs.extend(used.filter_map(|used| Some([user, *self.definitions.get(&used)?])));
        }
        // These materials are built differently if their shadow materials load first, so the order
        // must stay.
        let object = |index| self.definitions.get(&index).copied();
        for (user, name) in &compiled.registry.early_shadow_materials {
            let later = compiled.registry.index_of(ResourceKind::Material, name).and_then(object);
            pairs.extend(later.zip(object(*user)).map(<[_; 2]>::from));
        }
        pairs
    }

    /// Returns the problems that checking the package on its own cannot find. Either the package
    /// has only one of several things with the same name, or one of its files may have dependencies
    /// that are unknown.
    pub(super) fn project_diagnostics(
        &self,
        project: &Project,
        compiled: &Compilation,
    ) -> Vec<Diagnostic> {
        let headers = self.nodes.iter().filter_map(|&node| header_of(node, compiled));
        let headers = HashSet::from_iter(headers.map(|(header, _)| header.start_point()));
        let duplicates = compiled.diagnostics().iter().filter(|fault| {
            let mut places = fault.related().iter().map(Related::span).chain([fault.span()]);
            fault.is_among(&[code::DUPLICATE_DEFINITION])
                && places.any(|place| headers.contains(&place.start_point()))
        });
        let duplicates = duplicates.map(|fault| {
            fault.clone().into_warning().with_help("the package contains only one of them")
        });
        let gaps = self.nodes.iter().filter_map(|&node| match node {
            Node::File(kind, file) if !file.is_included() => compiled.names().gap_in(kind, file),
            _ => None,
        });
        let gaps = gaps.map(|gap| gap.cause).filter(|cause| !project.is_allowed(cause));
        duplicates.chain(gaps).chain(self.ambiguities.iter().cloned()).collect()
    }

    /// Returns the files on disk that the package is made from. They include every script, because
    /// any script could change what a name refers to.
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

/// Returns whether OGRE may look up a `used` resource while it loads a `user`. Compositors and
/// shadow materials do not count, because OGRE looks them up again when it draws.
fn may_be_looked_up_while_loading(used: ResourceKind, user: ResourceKind) -> bool {
    let is_for_shadows = used == ResourceKind::Material && user == ResourceKind::Material;
    !used.is_file() && used != ResourceKind::Compositor && !is_for_shadows
}

/// Returns the header of a node and the script that builds it, or `None` if the node is not in a
/// script.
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

/// Returns the datablocks that contain the file names of this datablock's images. If it refers to
/// an image only by an alias, the file name is in another datablock.
fn datablocks_defining_images<'s>(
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

/// Groups the nodes that can only be packed together, such as a material and a program that is
/// declared in one of its passes. Each group is returned only once.
struct Companions<'s, 'a> {
    scripts: &'s Scripts<'a>,
    /// The nodes of each script that has not been split into objects yet.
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
