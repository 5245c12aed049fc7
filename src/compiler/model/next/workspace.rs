//! `workspace`.

use super::buffer::{self, BUFFER, NodeBuffer};
use super::connections::{self, CONNECTION, Connection, EXTERNAL, ExternalConnection, NodeAlias};
use super::texture::{self, NodeTexture, TEXTURE};
use crate::compiler::model::prelude::*;

model! {
    /// The nodes that draw a frame, and how their channels are joined.
    pub struct Workspace("workspace") in NEXT {
        header {
            /// The name that the application knows it by.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// The textures that all its nodes can use. Their names start with `global_`.
            textures: [NodeTexture],
                read: |it, args| texture::declare(&mut it.textures, args, true, |_| false),
                write: |it, lines| texture::write_textures(&it.textures, lines),
                shape: TEXTURE
                => keyword("texture") repeated();
            /// The buffers that all its nodes can use.
            buffers: [NodeBuffer],
                read: |it, args| buffer::read_buffer(&mut it.buffers, args),
                write: |it, lines| buffer::write_buffers(&it.buffers, lines),
                shape: BUFFER
                => keyword("buffer") repeated();
            /// Its nodes, by name. A node that is connected under its own name needs no `alias`.
            aliases: [NodeAlias],
                read: connections::read_alias,
                write: connections::write_aliases,
                shape: Sequence(&[Text("alias"), Text("node")])
                => keyword("alias") mentions(ResourceKind::CompositorNode) repeated();
            /// Joins one node's output channels to another's inputs. Without numbers, it joins all.
            connect: [Connection],
                read: |it, args| connections::read(it, args, |it| &mut it.connect),
                write: |it, lines| it.connect.iter().for_each(|route| route.write(lines)),
                shape: CONNECTION
                => requires(ResourceKind::CompositorNode) repeated();
            /// The same for buffers. Without numbers, it joins textures.
            connect_buffer: [Connection],
                read: |it, args| connections::read(it, args, |it| &mut it.connect_buffer),
                write: |it, lines| it.connect_buffer.iter().for_each(|route| route.write(lines)),
                shape: CONNECTION
                => requires(ResourceKind::CompositorNode) repeated();
            /// Gives one of the application's textures to a node's channel.
            connect_external: [ExternalConnection],
                read: |it, args| {
                    connections::read_external(it, args, |it| &mut it.connect_external)
                },
                write: |it, lines| it.connect_external.iter().for_each(|route| route.write(lines)),
                shape: EXTERNAL
                => requires(ResourceKind::CompositorNode) repeated();
            /// Gives one of the application's buffers to a node's channel.
            connect_buffer_external: [ExternalConnection],
                read: |it, args| {
                    connections::read_external(it, args, |it| &mut it.connect_buffer_external)
                },
                write: |it, lines| {
                    it.connect_buffer_external.iter().for_each(|route| route.write(lines))
                },
                shape: EXTERNAL
                => requires(ResourceKind::CompositorNode) repeated();
        }
        rows {
            /// `connect_external 0`, which is the final target.
            connect_output,
                read: |it, args| {
                    connections::read_external(it, args, |it| &mut it.connect_external)
                },
                write: |_, _| (),
                shape: Sequence(&[Text("node"), Integer("channel", 7)])
                => requires(ResourceKind::CompositorNode) shorthand() repeated();
        }
        data {
            /// What Ogre-Next has no use for here.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}
