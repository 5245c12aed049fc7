//! The objects that have a name of their own in a resource group.

use super::next::{CompositorNode, Datablock, ShadowNode, Workspace};
use super::{
    Compositor, Font, Material, Overlay, OverlayElement, ParticleSystem, Program, ResourceKind,
    Sampler, SharedParams,
};
use crate::Span;

type AnyBox = Box<dyn std::any::Any + Send + Sync>;

macro_rules! definitions {
    ($($kind:ident),*) => {
        /// Anything that a script can define.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Definition {$(
            #[doc = concat!("See [`", stringify!($kind), "`].")]
            $kind(Box<$kind>),
        )*}

        impl Definition {
            /// Which kind of definition this is. Each kind has its own names.
            pub fn kind(&self) -> ResourceKind {
                match self {
                    $(Self::$kind(_) => ResourceKind::$kind,)*
                }
            }

            /// The name.
            pub fn name(&self) -> &str {
                self.shared_name()
            }

            /// The header, unless the definition was made in code.
            pub fn span(&self) -> Option<&Span> {
                match self {
                    $(Self::$kind(it) => it.span(),)*
                }
            }

            /// The bytes of its own fields, without what they point to.
            pub(crate) fn size(&self) -> usize {
                match self {
                    $(Self::$kind(_) => size_of::<$kind>(),)*
                }
            }

            pub(crate) fn shared_name(&self) -> &smol_str::SmolStr {
                match self {
                    $(Self::$kind(it) => &it.name,)*
                }
            }

            #[cfg(feature = "cli")]
            pub(crate) fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$kind(it) => serde::Serialize::serialize(it, to),)*
                }
            }

            pub(crate) fn into_any(self) -> AnyBox {
                match self {
                    $(Self::$kind(it) => it,)*
                }
            }

            /// The definition in `value`, or `value` back if it is of another type.
            pub(crate) fn downcast(value: AnyBox) -> Result<Self, AnyBox> {
                Err(value)
                    $(.or_else(|value| value.downcast().map(Self::$kind)))*
                    .or_else(|value| value.downcast().map(|it: Box<Self>| *it))
            }
        }

        $(
            impl From<$kind> for Definition {
                fn from(definition: $kind) -> Self {
                    Self::$kind(Box::new(definition))
                }
            }

            impl $kind {
                /// The header, unless this was made in code.
                pub fn span(&self) -> Option<&Span> {
                    self.origin.0.as_ref()
                }
            }
        )*
    };
}

definitions!(
    Material,
    Program,
    Sampler,
    SharedParams,
    ParticleSystem,
    Compositor,
    Font,
    Overlay,
    OverlayElement,
    Datablock,
    CompositorNode,
    ShadowNode,
    Workspace
);
