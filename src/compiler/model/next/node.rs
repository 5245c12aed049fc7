//! `compositor_node`, and the parts that it has in common with a shadow node.

use super::buffer::{self, BUFFER, NodeBuffer};
use super::channels::{self, CHANNEL, Channels, NodeInput};
use super::texture::{self, NodeTexture, TEXTURE};
use super::{NodePass, TargetView};
use crate::compiler::model::LightType;
use crate::compiler::model::prelude::*;

model! {
    /// One step in rendering a frame. A node receives textures through its input channels, draws on
    /// textures, and passes textures on through its output channels.
    pub struct CompositorNode("compositor_node") in NEXT {
        header {
            /// The name by which workspaces refer to the node.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {}
        rows {
            /// Names the texture that arrives through a channel.
            input,
                read: |node, args| channels::read_input(&mut node.contents, args),
                write: |node, lines| for input in &node.contents.inputs {
                    lines.put(&input.channel).put(&input.name).end();
                },
                clear: |node, _| node.contents.inputs.clear(),
                shape: CHANNEL
                => keyword("in") repeated();
            /// Names the buffer that arrives through a channel.
            in_buffer,
                read: |node, args| channels::read_input_buffer(&mut node.contents, args),
                write: |node, lines| node.contents.in_buffer.write(lines),
                clear: |node, _| node.contents.in_buffer.0.clear(),
                shape: CHANNEL
                => repeated();
            /// A word by which the application can find the node.
            custom_id,
                read: |node, args| args.assign(&mut node.contents.custom_id),
                write: |node, lines| _ = lines.put(&node.contents.custom_id),
                clear: |node, _| node.contents.custom_id = None,
                shape: Link::SHAPE
                => first_only();
        }
        includes {
            /// The node's channels, textures and targets.
            #[json(flatten)]
            contents: (&NodeContents);
        }
    }

    /// The contents of a [`CompositorNode`] or a [`ShadowNode`](super::ShadowNode).
    pub struct NodeContents("compositor_node") in NEXT {
        properties {
            /// The textures that the node creates.
            textures: [NodeTexture],
                read: read_texture,
                write: |node, lines| texture::write_textures(&node.textures, lines),
                shape: TEXTURE
                => keyword("texture") repeated();
            /// The buffers that the node creates.
            buffers: [NodeBuffer],
                read: |node, args| buffer::read_buffer(&mut node.buffers, args),
                write: |node, lines| buffer::write_buffers(&node.buffers, lines),
                shape: BUFFER
                => keyword("buffer") repeated();
            /// Passes a texture on through a channel. The texture and any lower channels must be
            /// declared before this line.
            out: {Channels},
                read: channels::read_output,
                write: |node, lines| node.out.write(lines),
                shape: CHANNEL
                => repeated();
            /// Passes a buffer on through a channel.
            out_buffer: {Channels},
                read: channels::read_output_buffer,
                write: |node, lines| node.out_buffer.write(lines),
                shape: CHANNEL
                => repeated();
        }
        data {
            /// A word by which the application can find the node.
            custom_id: (Option<str>);
            /// The textures that the node receives, sorted by channel and then by name.
            #[json(rename = "in")]
            inputs: [NodeInput];
            in_buffer: {Channels};
            /// The views that `rtv` blocks create or change.
            rtvs: [TargetView];
            /// The targets that the node draws on, in order.
            targets: [NodeTarget];
            /// The unknown or misplaced properties and objects, which Ogre-Next does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// A texture or a view, together with the passes that draw on it.
    pub struct NodeTarget("target") in NEXT {
        header {
            /// The name of the texture or the view. It can be omitted if the passes draw nothing.
            name: (Option<Link>);
            /// The slice, or a cube's face in the order +X, -X, +Y, -Y, +Z, -Z.
            slice: u32;
        }
        properties {
            /// Whether the barriers of all the target's passes are issued at once.
            target_level_barrier: bool => first_only();
        }
        data {
            /// In a shadow node, the types of light for which the target is drawn.
            shadow_map_target_type: [LightType];
            /// The passes, in order.
            passes: [NodePass];
            /// The unknown or misplaced properties and objects, which Ogre-Next does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

impl NodeContents {
    /// Returns the name of the texture in each output channel.
    pub fn out(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.out.names()
    }

    /// Returns the name of the buffer in each input channel.
    pub fn in_buffer(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.in_buffer.names()
    }

    /// Returns the name of the buffer in each output channel.
    pub fn out_buffer(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.out_buffer.names()
    }

    pub(crate) fn passes(&self) -> impl Iterator<Item = &NodePass> {
        self.targets.iter().flat_map(|target| &target.passes)
    }

    /// Returns the names of the node's input textures and of the textures that it creates.
    pub(crate) fn texture_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.inputs.iter().map(NodeInput::name).chain(self.textures.iter().map(NodeTexture::name))
    }

    pub(crate) fn buffer_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.in_buffer().flatten().chain(self.buffers.iter().map(NodeBuffer::name))
    }

    /// Returns the view that an `rtv` block with this name starts from. Every texture has an
    /// implicit view of the same name.
    pub(crate) fn implied_view(&self, name: &str) -> TargetView {
        match self.textures.iter().find(|texture| texture.name() == name) {
            Some(texture) => TargetView::of(texture),
            None => TargetView { name: name.into(), ..TargetView::default() },
        }
    }
}

fn read_texture(node: &mut NodeContents, args: &mut Args<'_>) -> Step {
    let NodeContents { textures, inputs, rtvs, .. } = node;
    texture::declare(textures, args, false, |name| {
        inputs.iter().any(|input| input.name() == name)
            || rtvs.iter().any(|view| view.name() == name)
    })
}
