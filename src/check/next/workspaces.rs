//! Checks the channels that a workspace connects, and reports inputs that it leaves unconnected.

use foldhash::HashMap;

use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;
use crate::compiler::dictionary::Link;
use crate::compiler::model::Definition;
use crate::compiler::model::next::{Connection, ExternalConnection, NodeContents, Workspace};

/// One kind of channel. Textures and buffers each have their own set of channels.
struct ChannelKind<'a> {
    /// The keywords with which a node declares its inputs and its outputs.
    keywords: [&'static str; 2],
    inputs: fn(&NodeContents) -> Vec<u32>,
    outputs: fn(&NodeContents) -> usize,
    internal: &'a [Connection],
    external: &'a [ExternalConnection],
}

pub(super) fn check(checker: &mut Checker<'_>) {
    for placed in checker.own_definitions() {
        let Definition::Workspace(workspace) = placed.definition else { continue };
        let textures = ChannelKind {
            keywords: ["in", "out"],
            inputs: |node| node.inputs.iter().map(|input| input.channel).collect(),
            outputs: |node| node.out().len(),
            internal: &workspace.connect,
            external: &workspace.connect_external,
        };
        let buffers = ChannelKind {
            keywords: ["in_buffer", "out_buffer"],
            inputs: |node| {
                (0..)
                    .zip(node.in_buffer())
                    .filter_map(|(channel, name)| name.and(Some(channel)))
                    .collect()
            },
            outputs: |node| node.out_buffer().len(),
            internal: &workspace.connect_buffer,
            external: &workspace.connect_buffer_external,
        };
        textures.check(checker, workspace);
        buffers.check(checker, workspace);
    }
}

impl ChannelKind<'_> {
    fn check(&self, checker: &mut Checker<'_>, workspace: &Workspace) {
        let (compiled, [input, output]) = (checker.compiled, self.keywords);
        // A node that does not exist is reported with the other references.
        let node =
            |alias: &str| Some(&compiled.compositor_node(workspace.node_called(alias)?)?.contents);
        for Connection { from, out, .. } in self.internal {
            if node(from).is_some_and(|node| *out as usize >= (self.outputs)(node)) {
                report_missing(checker, from, output, *out);
            }
        }
        let inputs = workspace
            .aliases
            .iter()
            .filter_map(|alias| Some((alias.name(), (self.inputs)(node(alias.name())?))));
        let inputs = HashMap::from_iter(inputs);
        let internal = self.internal.iter().map(|connection| (&connection.to, connection.input));
        let mut connected = HashMap::default();
        for (to, channel) in self
            .external
            .iter()
            .map(|connection| (&connection.to, connection.input))
            .chain(internal)
        {
            if inputs.get(&**to).is_some_and(|known| known.binary_search(&channel).is_err()) {
                report_missing(checker, to, input, channel);
            } else if let Some(earlier) = connected.insert((&**to, channel), to) {
                report_twice(checker, [earlier, to], input, channel);
            }
        }
        for alias in &workspace.aliases {
            let mut channels = inputs.get(alias.name()).into_iter().flatten();
            let open = channels.find(|&&channel| !connected.contains_key(&(alias.name(), channel)));
            if let Some((channel, span)) = open.zip(alias.node.span.clone()) {
                checker.sink.report(code::OPEN_CHANNEL, span, |draft| {
                    let node = Quoted(alias.name());
                    draft
                        .with_message(format!(
                            "nothing is connected to `{input} {channel}` of {node}"
                        ))
                        .with_help("connect it here or from code, or the workspace draws nothing")
                });
            }
        }
    }
}

fn report_missing(checker: &mut Checker<'_>, node: &Link, keyword: &str, channel: u32) {
    let Some(span) = node.span.clone() else { return };
    checker.sink.report(code::UNDEFINED_REFERENCE, span, |draft| {
        draft
            .with_message(format!("{} has no channel `{keyword} {channel}`", Quoted(node)))
            .with_help(
                "declare it in the node, or connect another channel; channels are numbered from 0",
            )
    });
}

fn report_twice(
    checker: &mut Checker<'_>,
    [first, second]: [&Link; 2],
    keyword: &str,
    channel: u32,
) {
    let Some((first, span)) = first.span.clone().zip(second.span.clone()) else { return };
    checker.sink.report(code::OVERRIDDEN_SETTING, span, |draft| {
        draft
            .with_message(format!("`{keyword} {channel}` of {} is connected twice", Quoted(second)))
            .with_related(first, "it is connected here too")
            .with_help("remove one of the two")
    });
}
