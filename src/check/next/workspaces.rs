//! The channels that a workspace joins, and those that it leaves open.

use foldhash::HashMap;

use crate::base::diagnostic::{Quoted, code};
use crate::check::checker::Checker;
use crate::compiler::dictionary::Link;
use crate::compiler::model::Definition;
use crate::compiler::model::next::{Connection, ExternalConnection, NodeContents, Workspace};

/// Textures and buffers have channels of their own.
struct Kind<'a> {
    /// The lines by which a node declares them.
    keywords: [&'static str; 2],
    inputs: fn(&NodeContents) -> Vec<u32>,
    outputs: fn(&NodeContents) -> usize,
    inner: &'a [Connection],
    outer: &'a [ExternalConnection],
}

pub(super) fn check(checker: &mut Checker<'_>) {
    for placed in checker.own_definitions() {
        let Definition::Workspace(workspace) = placed.definition else { continue };
        let textures = Kind {
            keywords: ["in", "out"],
            inputs: |node| node.inputs.iter().map(|input| input.channel).collect(),
            outputs: |node| node.out().len(),
            inner: &workspace.connect,
            outer: &workspace.connect_external,
        };
        let buffers = Kind {
            keywords: ["in_buffer", "out_buffer"],
            inputs: |node| {
                (0..).zip(node.in_buffer()).filter_map(|(at, it)| it.and(Some(at))).collect()
            },
            outputs: |node| node.out_buffer().len(),
            inner: &workspace.connect_buffer,
            outer: &workspace.connect_buffer_external,
        };
        textures.check(checker, workspace);
        buffers.check(checker, workspace);
    }
}

impl Kind<'_> {
    fn check(&self, checker: &mut Checker<'_>, workspace: &Workspace) {
        let (compiled, [input, output]) = (checker.compiled, self.keywords);
        // A node that does not exist is reported with the other references.
        let node =
            |alias: &str| Some(&compiled.compositor_node(workspace.node_called(alias)?)?.contents);
        for Connection { from, out, .. } in self.inner {
            if node(from).is_some_and(|node| *out as usize >= (self.outputs)(node)) {
                report_missing(checker, from, output, *out);
            }
        }
        let inputs = workspace
            .aliases
            .iter()
            .filter_map(|alias| Some((alias.name(), (self.inputs)(node(alias.name())?))));
        let inputs = HashMap::from_iter(inputs);
        let inner = self.inner.iter().map(|it| (&it.to, it.input));
        let mut joined = HashMap::default();
        for (to, channel) in self.outer.iter().map(|it| (&it.to, it.input)).chain(inner) {
            if inputs.get(&**to).is_some_and(|known| known.binary_search(&channel).is_err()) {
                report_missing(checker, to, input, channel);
            } else if let Some(earlier) = joined.insert((&**to, channel), to) {
                report_twice(checker, [earlier, to], input, channel);
            }
        }
        for alias in &workspace.aliases {
            let mut channels = inputs.get(alias.name()).into_iter().flatten();
            let open = channels.find(|&&channel| !joined.contains_key(&(alias.name(), channel)));
            if let Some((channel, span)) = open.zip(alias.node.span.clone()) {
                checker.sink.report(code::OPEN_CHANNEL, span, |draft| {
                    let node = Quoted(alias.name());
                    draft
                        .says(format!("nothing is connected to `{input} {channel}` of {node}"))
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
            .says(format!("{} has no channel `{keyword} {channel}`", Quoted(node)))
            .with_help("declare it in the node, or connect another; they are counted from 0")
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
            .says(format!("`{keyword} {channel}` of {} is connected twice", Quoted(second)))
            .with_related(first, "it is connected here too")
            .with_help("remove one of the two")
    });
}
