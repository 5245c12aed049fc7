//! Finds what a group, a definition, a mesh or a scene needs, by following the names that it uses.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::dependencies::{Dependencies, Dependency};
use super::graph::{Names, Node, Target, Use};
use super::roots::UnknownRoot;
use crate::base::source::Point;
use crate::base::text::split_path;
use crate::compiler::ScriptRecord;
use crate::compiler::loader::FileId;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::ImportWalk;
use crate::project::Project;
use crate::{Compilation, Diagnostic, Source};

impl Compilation {
    /// Returns every script, import, image, shader, font file, mesh, skeleton, scene and definition
    /// that the group needs, including those that come from included loaders.
    pub fn dependencies(&self) -> Dependencies {
        self.names().needed_by_own(|_| true)
    }

    /// Returns the definitions, mesh or scene called `name`, and everything that they need,
    /// directly or indirectly. Returns `None` if nothing has that name.
    pub fn dependencies_of(&self, name: &str) -> Option<Dependencies> {
        self.dependencies_of_all([name], Extent::Exact).ok()
    }

    /// Returns everything that several definitions, meshes and scenes need, as one list.
    ///
    /// ```
    /// use ogre_script::pipeline::Extent;
    ///
    /// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
    /// let has_net = |extent| {
    ///     let needed = compiled.dependencies_of_all(["Harbour/Jetty", "Harbour/Buoy"], extent);
    ///     needed.unwrap().iter().any(|dependency| dependency.name() == "net.png")
    /// };
    /// assert!(has_net(Extent::WholeScripts) && !has_net(Extent::Exact));
    /// # Ok::<(), ogre_script::loader::OpenError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Returns an error if one of the names is not that of a definition, a mesh or a scene.
    pub fn dependencies_of_all(
        &self,
        roots: impl IntoIterator<Item: AsRef<str>>,
        extent: Extent,
    ) -> Result<Dependencies, UnknownRoot> {
        let mut walk = Walk::new(self.names());
        for name in roots {
            walk.follow(self.names().roots_called(name.as_ref())?);
        }
        if extent == Extent::WholeScripts {
            walk.follow_whole_scripts();
        }
        Ok(walk.into_list())
    }
}

/// How much a list of dependencies includes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// Only the roots, and what they need directly or indirectly.
    Exact,
    /// Also the other definitions in the listed scripts, and what those definitions need. A copy of
    /// the listed files will then load without any other file.
    WholeScripts,
}

impl Project {
    /// Returns everything that the selected files need. `compiled` must be a compilation of this
    /// project.
    pub fn dependencies(&self, compiled: &Compilation) -> Dependencies {
        compiled.names().needed_by_own(|source| self.selects_source(source))
    }
}

impl<'a> Names<'a> {
    fn needed_by_own(self, is_selected: impl Fn(&Source) -> bool) -> Dependencies {
        let scripts =
            self.compiled.scripts.iter().enumerate().filter(|(_, script)| !script.is_included);
        let definitions = self.definitions().filter(|&node| !self.is_included(node));
        let models = self.models().filter(
            |model| matches!(model, Node::File(_, file) if is_selected(file.span().source())),
        );
        self.needed_by(definitions.chain(models).collect(), scripts.map(|(index, _)| index))
    }

    /// Returns the roots and everything that they need. The `scripts` are listed even if they
    /// define nothing.
    pub(super) fn needed_by(
        self,
        roots: Vec<Node<'a>>,
        scripts: impl IntoIterator<Item = usize>,
    ) -> Dependencies {
        let mut walk = Walk::new(self);
        walk.scripts.extend(scripts);
        walk.follow(roots);
        walk.into_list()
    }
}

/// A traversal that collects everything reachable from some roots. More roots can be added at any
/// time.
pub(crate) struct Walk<'a> {
    names: Names<'a>,
    /// The nodes that have been reached, in that order and without duplicates.
    pub(crate) nodes: Vec<Node<'a>>,
    seen: HashSet<Identity>,
    /// The indices of the scripts that contain the definitions in `nodes`.
    scripts: BTreeSet<usize>,
    listed: BTreeSet<Dependency>,
    gaps: Vec<Diagnostic>,
    /// Maps the last definition of each duplicated name to the earlier definitions of that name.
    namesakes: OnceCell<HashMap<usize, Vec<usize>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Definition(usize),
    File(ResourceKind, FileId),
    Place(Point),
}

impl Identity {
    fn of(node: Node<'_>) -> Option<Self> {
        Some(match node {
            Node::Definition(index) => Self::Definition(index),
            Node::File(kind, file) => Self::File(kind, file.id()),
            Node::Kept(kept, _) => Self::Place(kept.name.span.as_ref()?.start_point()),
            // Several heirs can inherit the same line, so a location does not identify a use.
            // Follow every use.
            Node::Custom(..) => return None,
        })
    }
}

impl<'a> Walk<'a> {
    pub(crate) fn new(names: Names<'a>) -> Self {
        let (nodes, seen, scripts, listed, namesakes) = Default::default();
        // A JSON file that could not be read may define a name that seems to be missing.
        let gaps = names.compiled.from_json.unread.clone();
        Self { names, nodes, seen, scripts, listed, gaps, namesakes }
    }

    pub(crate) fn follow(&mut self, mut pending: Vec<Node<'a>>) {
        while let Some(node) = pending.pop() {
            if Identity::of(node).is_some_and(|identity| !self.seen.insert(identity)) {
                continue;
            }
            self.enter(node);
            if let Node::Definition(index) = node {
                let looked_up = self.names.compiled.registry.looked_up_by(index);
                pending.extend(looked_up.map(Node::Definition));
            }
            for used in self.names.effective_uses_by(node) {
                self.follow_use(&used, &mut pending);
            }
        }
    }

    fn enter(&mut self, node: Node<'a>) {
        let compiled = self.names.compiled;
        self.nodes.push(node);
        match node {
            Node::Definition(index) => {
                let (built, script) =
                    (&compiled.registry.definitions[index], compiled.script_of(index));
                self.scripts.insert(script);
                let source = &compiled.scripts[script].source;
                self.listed.insert(Dependency::in_source(Some(built.kind()), built.name(), source));
            }
            Node::Kept(kept, script) => {
                self.scripts.insert(script);
                let (kind, source) = (ResourceKind::Datablock, &compiled.scripts[script].source);
                let datablock = || Dependency::in_source(Some(kind), &kept.name, source);
                self.listed.extend(kept.is_datablock.then(datablock));
            }
            Node::File(kind, file) => {
                if let ResourceKind::Mesh | ResourceKind::Scene = kind {
                    self.listed.insert(Dependency::of_file(
                        kind,
                        file.entry.file_name(),
                        Some(file),
                    ));
                }
                self.gaps.extend(self.names.gap_in(kind, file).map(|gap| gap.cause));
            }
            Node::Custom(_, script) => _ = self.scripts.insert(script),
        }
    }

    fn follow_use(&mut self, used: &Use<'a>, pending: &mut Vec<Node<'a>>) {
        let is_include = matches!(used.user, Node::File(ResourceKind::Shader, _));
        for (name, target) in self.names.targets(used) {
            let dependency = |file| Dependency::of_file(used.kind, &name, file);
            match target {
                Target::Definition(Node::Definition(last)) => {
                    pending.push(Node::Definition(self.namesake_meant_by(used, last)));
                }
                Target::Definition(node) => pending.push(node),
                Target::File(found) => {
                    let is_listed_on_entry = used.kind == ResourceKind::Mesh;
                    self.listed.extend((!is_listed_on_entry).then(|| dependency(Some(found.file))));
                    pending.push(Node::File(used.kind, found.file));
                }
                // A missing include may be one of the engine's own headers, so it is not listed.
                Target::Missing if !is_include => _ = self.listed.insert(dependency(None)),
                Target::Missing | Target::BuiltIn => {}
            }
        }
    }

    /// Returns the definition that a use refers to, when several have its name. That is not always
    /// the `last`. It is the one that OGRE found while building the user, or failing that, one in
    /// the user's own resource group.
    fn namesake_meant_by(&self, used: &Use<'a>, last: usize) -> usize {
        let compiled = self.names.compiled;
        let definitions = &compiled.registry.definitions;
        // All groups share their datablocks, and the registry already has the one that Ogre-Next
        // keeps.
        if definitions[last].kind() == ResourceKind::Datablock {
            return last;
        }
        let key = |index: usize| (definitions[index].kind(), definitions[index].name());
        let namesakes = self.namesakes.get_or_init(|| {
            let mut earlier = HashMap::<_, Vec<_>>::default();
            for index in 0..definitions.len() {
                let (kind, name) = key(index);
                let last = compiled.registry.index_of(kind, name).filter(|&last| last != index);
                if let Some(last) = last.filter(|&last| key(last) == key(index)) {
                    earlier.entry(last).or_default().push(index);
                }
            }
            earlier
        });
        let Some(earlier) = namesakes.get(&last) else { return last };
        let looked_up = match used.user {
            Node::Definition(user) => {
                compiled.registry.looked_up_by(user).find(|&found| key(found) == key(last))
            }
            _ => None,
        };
        let is_in_group = |&index: &usize| {
            compiled.scripts[compiled.script_of(index)].home.group == used.home.group
        };
        let in_group = || earlier.iter().copied().chain([last]).rfind(is_in_group);
        looked_up.or_else(in_group).unwrap_or(last)
    }

    /// Follows every definition in the scripts reached so far and in their imports. OGRE builds
    /// everything in a script, even if the script was only needed as an import.
    fn follow_whole_scripts(&mut self) {
        let names = self.names;
        let script_of = |node| match node {
            Node::Definition(index) => Some(names.compiled.script_of(index)),
            Node::Kept(_, script) | Node::Custom(_, script) => Some(script),
            Node::File(..) => None,
        };
        let source_of = |node| Some(&names.compiled.scripts[script_of(node)?].source);
        let mut by_file = HashMap::<_, Vec<_>>::default();
        for node in names.definitions().filter(|&node| !names.is_included(node)) {
            by_file.entry(source_of(node).map(Source::label)).or_default().push(node);
        }
        let (mut done, mut scripts_done) = (0, HashSet::default());
        let mut walk = ImportWalk::default();
        while let Some(&node) = self.nodes.get(done) {
            let script = script_of(node).filter(|&script| scripts_done.insert(script));
            let imports = script.map(|at| walk.through(&names.compiled.scripts[at].imports));
            for source in imports.into_iter().flatten().chain(source_of(node)) {
                self.follow(by_file.remove(&Some(source.label())).unwrap_or_default());
            }
            done += 1;
        }
    }

    fn into_list(mut self) -> Dependencies {
        // A script loads only if every file that it imports is present.
        let scripts = self.scripts.into_iter().map(|index| &self.names.compiled.scripts[index]);
        self.listed.extend(ScriptRecord::with_imports(scripts).map(of_script));
        Dependencies(self.listed.into_iter().collect(), self.gaps)
    }
}

fn of_script(source: &Source) -> Dependency {
    let name = split_path(source.name()).file_name();
    Dependency::in_source(Some(ResourceKind::Script), name, source)
}
