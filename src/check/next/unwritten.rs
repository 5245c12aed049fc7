//! Reports compositor textures that a pass reads before any pass has written them in that frame.
//!
//! A texture without `keep_content` is empty when a frame starts. Ogre-Next throws an exception
//! when such a texture is read, and identifies the texture only by a hash.

use foldhash::{HashMap, HashSet};

use crate::Compilation;
use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;
use crate::compiler::dictionary::Link;
use crate::compiler::model::Definition;
use crate::compiler::model::next::{NodeContents, NodePassType, NodeTexture, Workspace};

/// The first thing that a node does with each texture.
#[derive(Default)]
struct FirstUses<'a> {
    /// For each texture, the reference that reads it first, or `None` if it is written first.
    by_name: HashMap<&'a str, Option<&'a Link>>,
    /// Whether the node has a custom pass. Such a pass may write any texture, so no uses are
    /// recorded after it.
    has_custom_pass: bool,
}

struct Rule<'c, 'a> {
    checker: &'c mut Checker<'a>,
    compiled: &'a Compilation,
    /// The contents and first uses of each node, keyed by the node's name.
    uses: HashMap<&'a str, (&'a NodeContents, FirstUses<'a>)>,
}

pub(super) fn check(checker: &mut Checker<'_>) {
    let nodes = checker.all_definitions().filter_map(|placed| match placed.definition {
        Definition::CompositorNode(node) => {
            Some((node.name(), (&node.contents, FirstUses::of(&node.contents))))
        }
        _ => None,
    });
    let mut rule = Rule { uses: nodes.collect(), compiled: checker.compiled, checker };
    for node in rule.compiled.compositor_nodes() {
        let uses = FirstUses::of(&node.contents);
        for texture in &node.contents.textures {
            rule.report(texture, uses.read_of(texture.name()));
        }
    }
    for workspace in rule.compiled.workspaces() {
        rule.follow_channels(workspace);
        rule.check_globals(workspace);
    }
}

impl<'a> FirstUses<'a> {
    fn of(node: &'a NodeContents) -> Self {
        let views = HashMap::from_iter(node.rtvs.iter().map(|view| (view.name(), view)));
        let mut uses = Self::default();
        for target in node.targets.iter().filter(|target| !target.passes.is_empty()) {
            let view = target.name().and_then(|name| views.get(name));
            let attached = view.into_iter().flat_map(|view| view.textures());
            target.name.iter().chain(attached).for_each(|name| uses.record(name, None));
            for pass in &target.passes {
                if pass.pass_type() == NodePassType::Custom {
                    return Self { has_custom_pass: true, ..uses };
                }
                pass.written_textures().for_each(|name| uses.record(name, None));
                pass.textures().into_iter().for_each(|name| uses.record(name, Some(name)));
            }
        }
        uses
    }

    fn record(&mut self, texture: &'a str, read: Option<&'a Link>) {
        self.by_name.entry(texture).or_insert(read);
    }

    fn read_of(&self, texture: &str) -> Option<&'a Link> {
        *self.by_name.get(texture)?
    }

    fn may_write_first(&self, texture: &str) -> bool {
        self.by_name.get(texture).map_or(self.has_custom_pass, Option::is_none)
    }
}

impl<'a> Rule<'_, 'a> {
    /// Follows each texture that its own node does not use through the output channels, and checks
    /// the nodes that it reaches.
    fn follow_channels(&mut self, workspace: &'a Workspace) {
        let mut routes = HashMap::<_, Vec<_>>::default();
        for route in &workspace.connect {
            routes.entry((route.from(), route.out)).or_default().push(route);
        }
        let nodes = HashMap::from_iter(
            workspace
                .aliases
                .iter()
                .filter_map(|alias| Some((alias.name(), self.uses.get(alias.node())?))),
        );
        let mut found = Vec::new();
        for alias in &workspace.aliases {
            let Some((origin, _)) = nodes.get(alias.name()) else { continue };
            for texture in origin.textures.iter().filter(|texture| !texture.keep_content) {
                let (mut pending, mut seen) =
                    (vec![(alias.name(), texture.name())], HashSet::default());
                let (mut read, mut is_written) = (None, false);
                while let Some((alias, name)) = pending.pop() {
                    let Some((node, uses)) =
                        nodes.get(alias).filter(|_| seen.insert((alias, name)))
                    else {
                        continue;
                    };
                    (read, is_written) =
                        (read.or(uses.read_of(name)), is_written || uses.may_write_first(name));
                    if uses.by_name.contains_key(name) {
                        continue;
                    }
                    let channels = (0..).zip(node.out()).filter(|(_, out)| *out == Some(name));
                    let onward = channels.filter_map(|(channel, _)| routes.get(&(alias, channel)));
                    pending.extend(onward.flatten().filter_map(|route| {
                        let inputs = &nodes.get(route.to())?.0.inputs;
                        let input = inputs.iter().find(|input| input.channel == route.input)?;
                        Some((route.to(), input.name()))
                    }));
                }
                // If one branch reads and another writes, the branch that writes may run first.
                found.push((texture, read.filter(|_| !is_written)));
            }
        }
        found.into_iter().for_each(|(texture, read)| self.report(texture, read));
    }

    /// Checks the workspace's global textures. Nodes that share no channel run in an unknown order,
    /// so a texture is fine if any node may write it before reading it.
    fn check_globals(&mut self, workspace: &'a Workspace) {
        for texture in &workspace.textures {
            let nodes = workspace.aliases.iter().filter_map(|alias| self.uses.get(alias.node()));
            let may_write = |(node, uses): &(&NodeContents, FirstUses<'_>)| {
                uses.may_write_first(texture.name())
                    || node.out().any(|out| out == Some(texture.name()))
            };
            let read = nodes.clone().find_map(|(_, uses)| uses.read_of(texture.name()));
            let read = read.filter(|_| !nodes.clone().any(may_write));
            self.report(texture, read);
        }
    }

    fn report(&mut self, texture: &NodeTexture, read: Option<&Link>) {
        let (Some(read), Some(declared)) =
            (read.and_then(|name| name.span.clone()), &texture.name.span)
        else {
            return;
        };
        if texture.keep_content
            || !self.checker.is_own(&read)
            || self.checker.is_allowed_missing(texture.name())
        {
            return;
        }
        self.checker.sink.report(code::UNWRITTEN_TEXTURE, read, |draft| {
            let name = Quoted(texture.name());
            draft
                .with_message(format!(
                    "the texture {name} is read before any pass in the frame writes to it"
                ))
                .with_related(declared.clone(), "declared here")
                .with_help(
                    "render to it first, or declare it with `keep_content` to read the previous \
                     frame's pixels; Ogre-Next throws an exception here",
                )
        });
    }
}
