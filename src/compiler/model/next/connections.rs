//! How a workspace names its nodes and joins their channels.

use super::Workspace;
use super::values::{fatal, push};
use crate::base::text::number;
use crate::compiler::model::prelude::*;

record! {
    /// One use of a node in a workspace.
    pub struct NodeAlias {
        /// What the workspace calls it.
        name: str;
        /// The node.
        node: Link;
    }

    /// One channel that is joined to another.
    pub struct Connection {
        /// The node or alias that gives.
        from: Link;
        /// Its output channel.
        out: u32;
        /// The node or alias that takes.
        to: Link;
        /// Its input channel.
        #[json(rename = "in")]
        input: u32;
    }

    /// One of the application's textures or buffers that is given to a node.
    pub struct ExternalConnection {
        /// Its place in the application's list.
        external: u32;
        /// The node or alias that takes it.
        to: Link;
        /// Its input channel.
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
    fn place_of(&self, alias: &str) -> Result<usize, usize> {
        self.aliases.binary_search_by(|known| known.name().cmp(alias))
    }

    pub(crate) fn node_called(&self, alias: &str) -> Option<&Link> {
        Some(&self.aliases[self.place_of(alias).ok()?].node)
    }

    /// Takes an alias, or the name of a node, which must be defined by now.
    fn take_node(&mut self, args: &mut Args<'_>) -> Step<Link> {
        let Err(place) = self.place_of(args.peek().unwrap_or_default()) else {
            return args.local_name();
        };
        let node = args.link()?;
        args.list_of(self.aliases.len() + 1)?;
        self.aliases.insert(place, NodeAlias { name: node.name.clone(), node: node.clone() });
        Ok(node)
    }

    /// The nodes and aliases that its connections name.
    pub(crate) fn connected(&self) -> impl Iterator<Item = &Link> {
        let inner = self.connect.iter().chain(&self.connect_buffer);
        let outer = self.connect_external.iter().chain(&self.connect_buffer_external);
        inner.flat_map(|it| [&it.from, &it.to]).chain(outer.map(|it| &it.to))
    }
}

pub(super) fn read_alias(workspace: &mut Workspace, args: &mut Args<'_>) -> Step {
    args.count_in(&[2])?;
    let alias = NodeAlias { name: args.next()?, node: args.link()? };
    if alias.name() != alias.node() && args.channels_of(&alias.name).is_some() {
        let message = format!("the alias {} is the name of a node", Quoted(&alias.name));
        return Err(fatal(args, 0, &message, "choose another"));
    }
    args.list_of(workspace.aliases.len() + 1)?;
    match workspace.place_of(&alias.name) {
        Ok(place) => workspace.aliases[place] = alias,
        Err(place) => workspace.aliases.insert(place, alias),
    }
    Ok(())
}

pub(super) fn write_aliases(workspace: &Workspace, lines: &mut Lines) {
    let connected = foldhash::HashSet::from_iter(workspace.connected().map(|name| &**name));
    let is_implied = |it: &&NodeAlias| it.name() == it.node() && connected.contains(it.name());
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
        // Where the second node's name stands in a channel's place, the last number is used again.
        if offset != second {
            args.seek(offset);
            out = args.next()?;
        }
        args.seek(second + offset);
        let route = Connection { from: from.clone(), out, to: to.clone(), input: args.next()? };
        push(list(workspace), route, args)?;
    }
    Ok(())
}

/// Joins as many texture channels as both nodes have, whatever the keyword.
fn join_all(workspace: &mut Workspace, args: &mut Args<'_>) -> Step {
    let words = args.words();
    let is_alias = |name| workspace.node_called(name).is_some_and(|node| &**node != name);
    if let Some(at) = words.iter().position(|name| is_alias(name)) {
        let help = "give the numbers of the channels";
        return Err(fatal(args, at, "without numbers, a connection cannot take an alias", help));
    }
    if args.keyword().ends_with("buffer") {
        args.warn(code::IGNORED_VALUE, None, &|| {
            let message = "without numbers, `connect_buffer` joins textures and no buffers";
            (message.to_owned(), "give the numbers of the channels".to_owned())
        });
    }
    let counts = args.channels_of(words[0]).zip(args.channels_of(words[1]));
    let count = counts.map(|(from, to)| from.outputs.min(to.inputs));
    if count == Some(0) {
        args.warn(code::IGNORED_VALUE, None, &|| {
            let help = "the first node needs an `out`, and the second an `in`";
            ("this joins no channels".to_owned(), help.to_owned())
        });
        return Ok(());
    }
    let (from, to) = (workspace.take_node(args)?, workspace.take_node(args)?);
    (0..count.unwrap_or(0) as u32).try_for_each(|channel| {
        let route = Connection { from: from.clone(), out: channel, to: to.clone(), input: channel };
        push(&mut workspace.connect, route, args)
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
    push(list(workspace), ExternalConnection { external, to, input }, args)
}
