//! The objects that have a name of their own in a resource group.

use smol_str::SmolStr;

use super::next::*;
use super::*;
use crate::base::class::Class;
use crate::base::kinds::*;
use crate::{Properties, Span};

type AnyBox = Box<dyn std::any::Any + Send + Sync>;

/// The field of a definition that has what OGRE has no use for.
macro_rules! unknown {
    (CompositorNode, $it:expr) => {
        $it.contents.unknown
    };
    (ShadowNode, $it:expr) => {
        $it.contents.unknown
    };
    ($kind:ident, $it:expr) => {
        $it.unknown
    };
}

macro_rules! definitions {
    ($($kind:ident $word:tt $methods:tt $key:tt)*) => {
        /// Anything that a script can define.
        ///
        /// With the feature `json`, it goes through serde in both directions and in any format.
        /// Only its spans are lost. The types inside it serialize one way, as the commands print
        /// them.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Definition {$(
            #[doc = concat!("See [`", stringify!($kind), "`].")]
            $kind(Box<$kind>),
        )*}

        cached!(enum Definition { $($kind(Box<$kind>)),* });

        /// Evaluates `$body` with the box inside a definition, whatever type that holds.
        macro_rules! with_any {
            ($definition:expr, |$it:ident| $body:expr) => {
                match $definition { $(Definition::$kind($it) => $body,)* }
            };
        }
        pub(crate) use with_any;

        impl Definition {
            /// Which kind of definition this is. Each kind has its own names.
            pub fn kind(&self) -> ResourceKind {
                match self { $(Self::$kind(_) => ResourceKind::$kind,)* }
            }

            pub(crate) fn unknown(&self) -> &[Untyped] {
                match self { $(Self::$kind(it) => &unknown!($kind, it),)* }
            }

            pub(crate) fn unknown_mut(&mut self) -> &mut Vec<Untyped> {
                match self { $(Self::$kind(it) => &mut unknown!($kind, it),)* }
            }

            /// What an object of this class defines, with no name and with its defaults.
            pub(crate) fn blank(class: Class) -> Option<Self> {
                match ResourceKind::defined_by(class)? {
                    $(ResourceKind::$kind => Some(Self::$kind(Box::default())),)*
                    _ => None,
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

                pub(crate) fn named(self, name: SmolStr, header: Span) -> Self {
                    Self { name, origin: Origin::at(header), ..self }
                }
            }
        )*
    };
}
definition_kinds!(definitions);

impl Definition {
    /// The name.
    pub fn name(&self) -> &str {
        self.shared_name()
    }

    /// The header, unless the definition was made in code.
    pub fn span(&self) -> Option<&Span> {
        with_any!(self, |it| it.span())
    }

    /// The class that its dictionary names. A program's depends on its stage instead.
    pub(crate) fn class(&self) -> Class {
        fn of<T: Properties>(_: &T) -> Class {
            Class::of(T::dictionary().class())
        }
        with_any!(self, |it| of(&**it))
    }

    /// The bytes of its own fields, without what they point to.
    pub(crate) fn size(&self) -> usize {
        with_any!(self, |it| size_of_val(&**it))
    }

    pub(crate) fn shared_name(&self) -> &SmolStr {
        with_any!(self, |it| &it.name)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn serialize_for_json<S: serde::Serializer>(
        &self,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        with_any!(self, |it| serde::Serialize::serialize(it, to))
    }

    pub(crate) fn into_any(self) -> AnyBox {
        with_any!(self, |it| it)
    }
}
