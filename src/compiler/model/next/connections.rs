//! How a workspace names its nodes and joins their channels.

use super::Workspace;
use super::values::{push_within_limit, report_fatal};
use crate::base::text::number;
use crate::compiler::model::prelude::*;

record! {
    /// One use of a node in a workspace.
    pub struct NodeAlias {
        /// The name of the node within the workspace.
        name: str;
        /// The name of the node's definition.
        node: Link;
    }

    /// A connection from one node's output channel to another node's input channel.
    pub struct Connection {
        /// The node or alias that the connection starts at.
        from: Link;
        /// The output channel of `from`.
        out: u32;
        /// The node or alias that the connection ends at.
        to: Link;
        /// The input channel of `to`.
        #[json(rename = "in")]
        input: u32;
    }

    /// A connection from one of the application's textures or buffers to a node.
    pub struct ExternalConnection {
        /// The index of the texture or buffer in the application's list.
        external: u32;
        /// The node or alias that receives the texture or buffer.
        to: Link;
        /// The input channel of `to`.
        #[json(rename = "in")]
        input: u32;
    }
}

const NODE: Shape = Text("node");
const CHANNEL: Shape = Integer("channel", 7);
pub(super) const EXTERNAL: Shape = Sequence(&[Integer("external", 7), NODE, CHANNEL]);
pub(super) const CONNECTION: Shape = Choice(&[
    Sequence(&[NODE, Repeated(&CHANNEL), NODE, Repeated(&CHANNEL)]),
    Sequence(&[NODE, NODE]),
]);

impl Connection {
    pub(super) fn write(&self, lines: &mut Lines) {
        lines.put(&self.from).put(&self.out).put(&self.to).put(&self.input).end();
    }
}

impl ExternalConnection {
    pub(super) fn write(&self, lines: &mut Lines) {
        lines.put(&self.external).put(&self.to).put(&self.input).end();
    }
}

impl Workspace {
    fn alias_index(&self, alias: &str) -> Result<usize, usize> {
        self.aliases.binary_search_by(|known| known.name().cmp(alias))
    }

    pub(crate) fn node_called(&self, alias: &str) -> Option<&Link> {
        Some(&self.aliases[self.alias_index(alias).ok()?].node)
    }

    /// Reads an alias or the name of a node. The node must already be defined.
    fn take_node(&mut self, args: &mut Args<'_>) -> Step<Link> {
        let Err(place) = self.alias_index(args.peek().unwrap_or_default()) else {
            return args.local_name();
        };
        let node = args.link()?;
        args.check_list_length(self.aliases.len() + 1)?;
        self.aliases.insert(place, NodeAlias { name: node.name.clone(), node: node.clone() });
        Ok(node)
    }

    /// Returns the nodes and aliases that the workspace's connections name.
    pub(crate) fn connected(&self) -> impl Iterator<Item = &Link> {
        let inner = self.connect.iter().chain(&self.connect_buffer);
        let outer = self.connect_external.iter().chain(&self.connect_buffer_external);
        inner.flat_map(|route| [&route.from, &route.to]).chain(outer.map(|route| &route.to))
    }
}

pub(super) fn read_alias(workspace: &mut Workspace, args: &mut Args<'_>) -> Step {
    args.count_in(&[2])?;
    let alias = NodeAlias { name: args.next()?, node: args.link()? };
    if alias.name() != alias.node() && args.channels_of(&alias.name).is_some() {
        let message = format!("the alias {} is already the name of a node", Quoted(&alias.name));
        return Err(report_fatal(args, 0, &message, "choose another alias"));
    }
    args.check_list_length(workspace.aliases.len() + 1)?;
    match workspace.alias_index(&alias.name) {
        Ok(place) => workspace.aliases[place] = alias,
        Err(place) => workspace.aliases.insert(place, alias),
    }
    Ok(())
}

pub(super) fn write_aliases(workspace: &Workspace, lines: &mut Lines) {
    let connected = foldhash::HashSet::from_iter(workspace.connected().map(|name| &**name));
    let is_implied =
        |alias: &&NodeAlias| alias.name() == alias.node() && connected.contains(alias.name());
    for alias in workspace.aliases.iter().filter(|alias| !is_implied(alias)) {
        lines.put(&alias.name).put(&alias.node).end();
    }
}

type List<T> = fn(&mut Workspace) -> &mut Vec<T>;

pub(super) fn read(workspace: &mut Workspace, args: &mut Args<'_>, list: List<Connection>) -> Step {
    let words = args.words();
    let names = Vec::from_iter((0..words.len()).filter(|&at| number::decimal(words[at]).is_none()));
    let second = match names[..] {
        [0, 1] if words.len() == 2 => return join_all(workspace, args),
        [0, second] if words.len().is_multiple_of(2) => second,
        _ => {
            let message = "a connection takes two nodes, each with the same number of channels";
            return Err(args.error(code::INVALID_VALUE, None, &|| (message.to_owned(), None)));
        }
    };
    if second * 2 != words.len() {
        args.warn(code::IGNORED_VALUE, Some(second), &|| {
            let help = "give each node the same number of channels";
            ("Ogre-Next pairs these channels wrongly".to_owned(), help.to_owned())
        });
    }
    let count = words.len() - second - 1;
    if count == 0 {
        return Ok(());
    }
    let from = workspace.take_node(args)?;
    args.seek(second);
    let (to, mut out) = (workspace.take_node(args)?, 0);
    for offset in 1..=count {
        // If the second node's name is where an output channel should be, Ogre-Next reuses the
        // previous number.
        if offset != second {
            args.seek(offset);
            out = args.next()?;
        }
        args.seek(second + offset);
        let route = Connection { from: from.clone(), out, to: to.clone(), input: args.next()? };
        push_within_limit(list(workspace), route, args)?;
    }
    Ok(())
}

/// Connects as many texture channels as both nodes have. Ogre-Next connects textures even if the
/// keyword is `connect_buffer`.
fn join_all(workspace: &mut Workspace, args: &mut Args<'_>) -> Step {
    let words = args.words();
    let is_alias = |name| workspace.node_called(name).is_some_and(|node| &**node != name);
    if let Some(at) = words.iter().position(|name| is_alias(name)) {
        let help = "give the numbers of the channels";
        return Err(report_fatal(
            args,
            at,
            "a connection that uses an alias must have channel numbers",
            help,
        ));
    }
    if args.keyword().ends_with("buffer") {
        args.warn(code::IGNORED_VALUE, None, &|| {
            let message =
                "without channel numbers, `connect_buffer` connects textures instead of buffers";
            (message.to_owned(), "give the numbers of the channels".to_owned())
        });
    }
    let counts = args.channels_of(words[0]).zip(args.channels_of(words[1]));
    let count = counts.map(|(from, to)| from.outputs.min(to.inputs));
    if count == Some(0) {
        args.warn(code::IGNORED_VALUE, None, &|| {
            let help = "the first node needs an `out`, and the second an `in`";
            ("this does not connect any channels".to_owned(), help.to_owned())
        });
        return Ok(());
    }
    let (from, to) = (workspace.take_node(args)?, workspace.take_node(args)?);
    (0..count.unwrap_or(0) as u32).try_for_each(|channel| {
        let route = Connection { from: from.clone(), out: channel, to: to.clone(), input: channel };
        push_within_limit(&mut workspace.connect, route, args)
    })
}

pub(super) fn read_external(
    workspace: &mut Workspace,
    args: &mut Args<'_>,
    list: List<ExternalConnection>,
) -> Step {
    let is_output = args.keyword() == "connect_output";
    args.count_in(if is_output { &[2] } else { &[3] })?;
    let external = if is_output { 0 } else { args.next()? };
    let node = args.position();
    args.seek(node + 1);
    let input = args.next()?;
    args.seek(node);
    let to = workspace.take_node(args)?;
    args.seek(args.len());
    push_within_limit(list(workspace), ExternalConnection { external, to, input }, args)
}
