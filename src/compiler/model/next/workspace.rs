//! Workspaces, which connect compositor nodes.

use super::buffer::{self, BUFFER, NodeBuffer};
use super::connections::{self, CONNECTION, Connection, EXTERNAL, ExternalConnection, NodeAlias};
use super::texture::{self, NodeTexture, TEXTURE};
use crate::compiler::model::prelude::*;

model! {
    /// The nodes that draw a frame, and how their channels are joined.
    pub struct Workspace("workspace") in NEXT {
        header {
            /// The name by which the application refers to the workspace.
            name: str;
            #[json(flatten)]
            origin: {Origin};
        }
        properties {
            /// The textures that all the nodes can use. Their names start with `global_`.
            textures: [NodeTexture],
                read: |workspace, args| {
                    texture::declare(&mut workspace.textures, args, true, |_| false)
                },
                write: |workspace, lines| texture::write_textures(&workspace.textures, lines),
                shape: TEXTURE
                => keyword("texture") repeated();
            /// The buffers that all the nodes can use.
            buffers: [NodeBuffer],
                read: |workspace, args| buffer::read_buffer(&mut workspace.buffers, args),
                write: |workspace, lines| buffer::write_buffers(&workspace.buffers, lines),
                shape: BUFFER
                => keyword("buffer") repeated();
            /// The workspace's nodes, sorted by name. A node that is connected under its own name
            /// needs no `alias`.
            aliases: [NodeAlias],
                read: connections::read_alias,
                write: connections::write_aliases,
                shape: Sequence(&[Text("alias"), Text("node")])
                => keyword("alias") mentions(ResourceKind::CompositorNode) repeated();
            /// Connects one node's output channels to another node's input channels. Without
            /// channel numbers, it connects as many channels as both nodes have.
            connect: [Connection],
                read: |workspace, args| {
                    connections::read(workspace, args, |workspace| &mut workspace.connect)
                },
                write: |workspace, lines| {
                    workspace.connect.iter().for_each(|route| route.write(lines))
                },
                shape: CONNECTION
                => requires(ResourceKind::CompositorNode) repeated();
            /// Like `connect`, for buffers. Without channel numbers, it connects textures instead.
            connect_buffer: [Connection],
                read: |workspace, args| {
                    connections::read(workspace, args, |workspace| &mut workspace.connect_buffer)
                },
                write: |workspace, lines| {
                    workspace.connect_buffer.iter().for_each(|route| route.write(lines))
                },
                shape: CONNECTION
                => requires(ResourceKind::CompositorNode) repeated();
            /// Connects one of the application's textures to a node's input channel.
            connect_external: [ExternalConnection],
                read: |workspace, args| {
                    connections::read_external(workspace, args, |workspace| {
                        &mut workspace.connect_external
                    })
                },
                write: |workspace, lines| {
                    workspace.connect_external.iter().for_each(|route| route.write(lines))
                },
                shape: EXTERNAL
                => requires(ResourceKind::CompositorNode) repeated();
            /// Connects one of the application's buffers to a node's input channel.
            connect_buffer_external: [ExternalConnection],
                read: |workspace, args| {
                    connections::read_external(workspace, args, |workspace| {
                        &mut workspace.connect_buffer_external
                    })
                },
                write: |workspace, lines| {
                    workspace.connect_buffer_external.iter().for_each(|route| route.write(lines))
                },
                shape: EXTERNAL
                => requires(ResourceKind::CompositorNode) repeated();
        }
        rows {
            /// Connects the final target to a node's input channel, like `connect_external 0`.
            connect_output,
                read: |workspace, args| {
                    connections::read_external(workspace, args, |workspace| {
                        &mut workspace.connect_external
                    })
                },
                write: |_, _| (),
                shape: Sequence(&[Text("node"), Integer("channel", 7)])
                => requires(ResourceKind::CompositorNode) shorthand() repeated();
        }
        data {
            /// The unknown or misplaced properties and objects, which Ogre-Next does not use.
            #[json(skip_serializing_if = "Vec::is_empty")]
            unknown: [Untyped];
        }
    }
}
