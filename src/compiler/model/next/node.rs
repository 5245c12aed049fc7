//! `compositor_node`, and what it shares with a shadow node.

use super::buffer::{self, BUFFER, NodeBuffer};
use super::channels::{self, CHANNEL, Channels, NodeInput};
use super::texture::{self, NodeTexture, TEXTURE};
use super::{NodePass, TargetView};
use crate::compiler::model::LightType;
use crate::compiler::model::prelude::*;

model! {
    /// A step of a frame: it takes textures through channels, draws on some, and passes some on.
    pub struct CompositorNode("compositor_node") in NEXT {
        header {
            /// The name that workspaces know it by.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {}
        rows {
            /// Names the texture that arrives through a channel.
            input,
                read: |it, args| channels::read_input(&mut it.contents, args),
                write: |it, lines| for input in &it.contents.inputs {
                    lines.put(&input.channel).put(&input.name).end();
                },
                clear: |it, _| it.contents.inputs.clear(),
                shape: CHANNEL
                => keyword("in") repeated();
            /// Names the buffer that arrives through a channel.
            in_buffer,
                read: |it, args| channels::read_input_buffer(&mut it.contents, args),
                write: |it, lines| it.contents.in_buffer.write(lines),
                clear: |it, _| it.contents.in_buffer.0.clear(),
                shape: CHANNEL
                => repeated();
            /// A word by which the application can find the node.
            custom_id,
                read: |it, args| args.assign(&mut it.contents.custom_id),
                write: |it, lines| _ = lines.put(&it.contents.custom_id),
                clear: |it, _| it.contents.custom_id = None,
                shape: Link::SHAPE
                => first_only();
        }
        includes {
            /// All that is in it.
            #[json(flatten)]
            contents: (&NodeContents);
        }
    }

    /// What a [`CompositorNode`] or a [`ShadowNode`](super::ShadowNode) holds.
    pub struct NodeContents("compositor_node") in NEXT {
        properties {
            /// The textures that it makes for itself.
            textures: [NodeTexture],
                read: read_texture,
                write: |it, lines| texture::write_textures(&it.textures, lines),
                shape: TEXTURE
                => keyword("texture") repeated();
            /// The buffers that it makes for itself.
            buffers: [NodeBuffer],
                read: |it, args| buffer::read_buffer(&mut it.buffers, args),
                write: |it, lines| buffer::write_buffers(&it.buffers, lines),
                shape: BUFFER
                => keyword("buffer") repeated();
            /// Passes a texture on through a channel. The texture, and lower channels, come first.
            out: {Channels},
                read: channels::read_output,
                write: |it, lines| it.out.write(lines),
                shape: CHANNEL
                => repeated();
            /// Passes a buffer on through a channel.
            out_buffer: {Channels},
                read: channels::read_output_buffer,
                write: |it, lines| it.out_buffer.write(lines),
                shape: CHANNEL
                => repeated();
        }
        data {
            /// The word by which the application can find it.
            custom_id: (Option<str>);
            /// The textures that it is given, by channel and name.
            #[json(rename = "in")]
            inputs: [NodeInput];
            in_buffer: {Channels};
            /// The views that an `rtv` block makes or changes.
            rtvs: [TargetView];
            /// What it draws on, in order.
            targets: [NodeTarget];
            /// What Ogre-Next has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }

    /// A texture or a view, and the passes that draw on it.
    pub struct NodeTarget("target") in NEXT {
        header {
            /// The texture or the view. Passes that draw nothing need none.
            name: (Option<Link>);
            /// The slice, or a cube's face in the order +X, -X, +Y, -Y, +Z, -Z.
            slice: u32;
        }
        properties {
            /// Whether the barriers of all its passes are issued at once.
            target_level_barrier: bool => first_only();
        }
        data {
            /// In a shadow node, the lights for which it is drawn.
            shadow_map_target_type: [LightType];
            /// The passes, in order.
            passes: [NodePass];
            /// What Ogre-Next has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}

impl NodeContents {
    /// The texture that leaves through each channel.
    pub fn out(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.out.names()
    }

    /// The buffer that arrives through each channel.
    pub fn in_buffer(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.in_buffer.names()
    }

    /// The buffer that leaves through each channel.
    pub fn out_buffer(&self) -> impl ExactSizeIterator<Item = Option<&str>> + Clone {
        self.out_buffer.names()
    }

    pub(crate) fn passes(&self) -> impl Iterator<Item = &NodePass> {
        self.targets.iter().flat_map(|target| &target.passes)
    }

    /// Those of its inputs and of its own textures.
    pub(crate) fn texture_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.inputs.iter().map(NodeInput::name).chain(self.textures.iter().map(NodeTexture::name))
    }

    pub(crate) fn buffer_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.in_buffer().flatten().chain(self.buffers.iter().map(NodeBuffer::name))
    }

    /// What an `rtv` block of this name starts from: each texture has a view of its own.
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
        inputs.iter().any(|it| it.name() == name) || rtvs.iter().any(|it| it.name() == name)
    })
}
