//! The objects that have a name of their own in a resource group.

use smol_str::SmolStr;

use super::next::*;
use super::*;
use crate::base::class::Class;
use crate::base::kinds::*;
use crate::{Properties, Span};

type AnyBox = Box<dyn std::any::Any + Send + Sync>;

/// Expands to the field that holds a definition's unknown properties and objects.
macro_rules! unknown {
    (CompositorNode, $definition:expr) => {
        $definition.contents.unknown
    };
    (ShadowNode, $definition:expr) => {
        $definition.contents.unknown
    };
    ($kind:ident, $definition:expr) => {
        $definition.unknown
    };
}

macro_rules! definitions {
    ($($kind:ident $word:tt $methods:tt $key:tt)*) => {
        /// Anything that a script can define.
        ///
        /// With the feature `json`, a definition can be serialized and deserialized in any serde
        /// format, and only its spans are lost. The types inside it can only be serialized, in the
        /// form that the commands print.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Definition {$(
            #[doc = concat!("See [`", stringify!($kind), "`].")]
            $kind(Box<$kind>),
        )*}

        cached!(enum Definition { $($kind(Box<$kind>)),* });

        /// Evaluates `$body` with the boxed value inside a definition, whatever its type.
        macro_rules! with_any {
            ($definition:expr, |$inner:ident| $body:expr) => {
                match $definition { $(Definition::$kind($inner) => $body,)* }
            };
        }
        pub(crate) use with_any;

        impl Definition {
            /// Returns the kind of the definition. Each kind has its own namespace.
            pub fn kind(&self) -> ResourceKind {
                match self { $(Self::$kind(_) => ResourceKind::$kind,)* }
            }

            pub(crate) fn unknown(&self) -> &[Untyped] {
                match self { $(Self::$kind(definition) => &unknown!($kind, definition),)* }
            }

            pub(crate) fn unknown_mut(&mut self) -> &mut Vec<Untyped> {
                match self { $(Self::$kind(definition) => &mut unknown!($kind, definition),)* }
            }

            /// Returns an unnamed default definition of the kind that this class defines.
            pub(crate) fn blank(class: Class) -> Option<Self> {
                match ResourceKind::defined_by(class)? {
                    $(ResourceKind::$kind => Some(Self::$kind(Box::default())),)*
                    _ => None,
                }
            }

            /// Converts `value` to a definition, or returns it unchanged if it has another type.
            pub(crate) fn downcast(value: AnyBox) -> Result<Self, AnyBox> {
                Err(value)
                    $(.or_else(|value| value.downcast().map(Self::$kind)))*
                    .or_else(|value| value.downcast().map(|boxed: Box<Self>| *boxed))
            }
        }

        $(
            impl From<$kind> for Definition {
                fn from(definition: $kind) -> Self {
                    Self::$kind(Box::new(definition))
                }
            }

            impl $kind {
                /// Returns the location of the header, or `None` if this was created in code.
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
    /// Returns the name of the definition.
    pub fn name(&self) -> &str {
        self.shared_name()
    }

    /// Returns the location of the header, or `None` if the definition was created in code.
    pub fn span(&self) -> Option<&Span> {
        with_any!(self, |definition| definition.span())
    }

    /// Returns the class that the definition's dictionary names. This is not a program's class in a
    /// script, which depends on its stage.
    pub(crate) fn class(&self) -> Class {
        fn of<T: Properties>(_: &T) -> Class {
            Class::of(T::dictionary().class())
        }
        with_any!(self, |definition| of(&**definition))
    }

    /// Returns the size in bytes of the definition's own fields, excluding the data they point to.
    pub(crate) fn size(&self) -> usize {
        with_any!(self, |definition| size_of_val(&**definition))
    }

    pub(crate) fn shared_name(&self) -> &SmolStr {
        with_any!(self, |definition| &definition.name)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn serialize_for_json<S: serde::Serializer>(
        &self,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        with_any!(self, |definition| serde::Serialize::serialize(definition, to))
    }

    pub(crate) fn into_any(self) -> AnyBox {
        with_any!(self, |definition| definition)
    }
}
