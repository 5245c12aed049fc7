//! A compilation's definitions, kind by kind.

use super::Compilation;
use super::model::next::{CompositorNode, Datablock, ShadowNode, Workspace};
use super::model::*;

macro_rules! collections {
    ($($kind:ident: $all:ident, $one:ident;)*) => {
        impl Compilation {$(
            #[doc = concat!("Every [`", stringify!($kind), "`], in order.")]
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = &$kind> + Clone {
                self.definitions().iter().filter_map(|definition| match definition {
                    Definition::$kind(it) => Some(&**it),
                    _ => None,
                })
            }

            #[doc = concat!("The [`", stringify!($kind), "`] of this name.")]
            pub fn $one(&self, name: &str) -> Option<&$kind> {
                match self.definition(ResourceKind::$kind, name)? {
                    Definition::$kind(it) => Some(it),
                    _ => None,
                }
            }
        )*}
    };
}

collections! {
    Material: materials, material;
    Program: programs, program;
    Sampler: samplers, sampler;
    SharedParams: shared_param_sets, shared_param_set;
    ParticleSystem: particle_systems, particle_system;
    Compositor: compositors, compositor;
    Font: fonts, font;
    Overlay: overlays, overlay;
    OverlayElement: overlay_elements, overlay_element;
    Datablock: datablocks, datablock;
    CompositorNode: compositor_nodes, compositor_node;
    ShadowNode: shadow_nodes, shadow_node;
    Workspace: workspaces, workspace;
}
