//! The numbered channels through which textures and buffers enter and leave a node.

use super::NodeContents;
use super::values::{push_within_limit, report_fatal};
use crate::base::diagnostic::suggest;
use crate::base::sorting::IndirectSort;
use crate::compiler::model::prelude::*;

pub(super) const CHANNEL: Shape = Sequence(&[Integer("channel", 7), Link::SHAPE]);

record! {
    /// An `in` of a node.
    pub struct NodeInput {
        /// The channel.
        channel: u32;
        /// The name of the texture within the node.
        name: Link;
    }
}

/// The name of the texture or buffer in each channel, indexed by channel. An unused channel is
/// `None`.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub(crate) struct Channels(pub(crate) Vec<Option<Link>>);

impl Channels {
    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.0.iter().map(Option::as_deref)
    }

    pub(super) fn write(&self, lines: &mut Lines) {
        for (channel, name) in self.0.iter().enumerate().filter(|(_, name)| name.is_some()) {
            lines.bare(channel).put(name).end();
        }
    }

    /// Sets a channel and drops all the higher channels, as Ogre-Next does.
    fn set_last_channel(&mut self, channel: usize, name: Link, args: &mut Args<'_>) -> Step {
        args.check_list_length(channel + 1)?;
        if let Some(lost) = self.names().skip(channel + 1).flatten().next() {
            args.warn(code::OVERRIDDEN_SETTING, None, &|| {
                let message = format!(
                    "this discards the channels with higher numbers, such as {}",
                    Quoted(lost)
                );
                (message, "list the channels from 0 upwards".to_owned())
            });
        }
        self.0.resize(channel, None);
        self.0.push(Some(name));
        Ok(())
    }
}

impl NodeContents {
    /// Rewrites the outputs as Ogre-Next stores them.
    ///
    /// An output that forwards an input is stored as just that input's channel number, and a
    /// skipped output is stored as input 0. Each of these gets the name of the first input on its
    /// channel.
    pub(crate) fn normalise_outputs(&mut self) {
        let inputs = &self.inputs;
        for output in &mut self.out.0 {
            let input =
                |name: &Link| Some(inputs.iter().find(|input| input.name == *name)?.channel);
            let Some(channel) = output.as_ref().map_or(Some(0), input) else { continue };
            let first =
                inputs.iter().find(|input| input.channel == channel).map(|input| &input.name);
            if first != output.as_ref() {
                *output = first.cloned();
            }
        }
    }
}

fn take_channel(args: &mut Args<'_>) -> Step<(u32, Link)> {
    args.count_in(&[2])?;
    Ok((args.next()?, args.local_name()?))
}

pub(super) fn read_input(node: &mut NodeContents, args: &mut Args<'_>) -> Step {
    let (channel, name) = take_channel(args)?;
    if node
        .texture_names()
        .chain(node.rtvs.iter().map(|view| view.name()))
        .any(|known| known == &*name)
    {
        let message = format!("the name {} is already in use", Quoted(&name));
        return Err(report_fatal(args, 1, &message, "rename one of the two"));
    }
    push_within_limit(&mut node.inputs, NodeInput { channel, name }, args)?;
    node.inputs.indirect_sort_by(|a, b| (a.channel, a.name()).cmp(&(b.channel, b.name())));
    Ok(())
}

pub(super) fn read_input_buffer(node: &mut NodeContents, args: &mut Args<'_>) -> Step {
    let (channel, name) = take_channel(args)?;
    let (channels, channel) = (&mut node.in_buffer.0, channel as usize);
    args.check_list_length(channel + 1)?;
    channels.resize(channels.len().max(channel + 1), None);
    channels[channel] = Some(name);
    Ok(())
}

pub(super) fn read_output(node: &mut NodeContents, args: &mut Args<'_>) -> Step {
    let (channel, name) = take_channel(args)?;
    require_declared_above(&name, node.texture_names(), "texture", args)?;
    node.out.set_last_channel(channel as usize, name, args)
}

pub(super) fn read_output_buffer(node: &mut NodeContents, args: &mut Args<'_>) -> Step {
    let (channel, name) = take_channel(args)?;
    require_declared_above(&name, node.buffer_names(), "buffer", args)?;
    node.out_buffer.set_last_channel(channel as usize, name, args)
}

fn require_declared_above<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
    what: &str,
    args: &mut Args<'_>,
) -> Step {
    if !args.in_script() || known.clone().any(|declared| declared == name) {
        return Ok(());
    }
    let meant = suggest::nearest(name, known);
    let help = meant.map_or("move this line below its declaration".to_owned(), |meant| {
        format!("declare it above, or write {}", Quoted(meant))
    });
    let stop = report_fatal(args, 1, &format!("no {what} above is called {}", Quoted(name)), &help);
    args.offer_guess(&|| {
        meant.map(|meant| Rewrite::Value(1, crate::compiler::syntax::quoted(meant).into_owned()))
    });
    Err(stop)
}

cached!(for Channels as Vec<Option<Link>>, |channels| channels.0.clone(), |all| Some(Self(all)));
