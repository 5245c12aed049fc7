//! Names that refer to files and to other definitions.

use std::fmt;
use std::ops::Deref;

use smol_str::SmolStr;

use crate::Span;
use crate::base::class::Class;
use crate::base::kinds::resource_kinds;

// Resources in different groups can have the same name. The other kinds do not belong to a group.
const PER_GROUP: bool = true;
const GLOBAL: bool = false;

macro_rules! resource_kind {
    ($(
        #[$doc:meta] $kind:ident $word:tt $(=> ($class:pat, $names:ident) $methods:tt $key:tt)?;
    )*) => {
        /// The kind of thing that a name in a script refers to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(
            feature = "json",
            derive(serde::Serialize, schemars::JsonSchema),
            serde(rename_all = "snake_case")
        )]
        #[non_exhaustive]
        pub enum ResourceKind { $(#[$doc] $kind,)* }

        impl ResourceKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind),*];

            /// Returns the kind of definition that an object of this class creates.
            pub(crate) fn defined_by(class: Class) -> Option<Self> {
                use Class::*;
                match class {
                    $($($class => Some(Self::$kind),)?)*
                    _ => None,
                }
            }

            /// Returns whether two resource groups can each have a definition with the same name.
            pub(crate) fn has_groups(self) -> bool {
                match self {
                    $($(Self::$kind => $names,)?)*
                    _ => false,
                }
            }
        }

        impl std::str::FromStr for ResourceKind {
            type Err = crate::UnknownName;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                match word {
                    $($word => Ok(Self::$kind),)*
                    _ => Err(crate::UnknownName::among(word, &[$($word),*])),
                }
            }
        }

        impl fmt::Display for ResourceKind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$kind => $word,)* })
            }
        }
    };
}
resource_kinds!(resource_kind);

impl ResourceKind {
    /// Returns whether a name of this kind refers to a file rather than to a definition.
    pub fn is_file(self) -> bool {
        use ResourceKind::{File, FontFile, Mesh, Script, Shader, Skeleton, Texture};
        matches!(self, Texture | Shader | FontFile | Script | Mesh | Skeleton | File)
    }

    /// Returns the kind that a reference to this kind has. A datablock is referred to as a
    /// material.
    pub(crate) fn as_referred_to(self) -> Self {
        if self == Self::Datablock { Self::Material } else { self }
    }
}

/// How a row uses the resource that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// OGRE looks for the resource only when the object is used.
    Mentions(ResourceKind),
    /// The resource must already be defined.
    Requires(ResourceKind),
    /// The resource is an image, and the row sets its options.
    Declares,
}

impl Naming {
    pub(crate) fn kind(self) -> ResourceKind {
        match self {
            Self::Mentions(kind) | Self::Requires(kind) => kind,
            Self::Declares => ResourceKind::Texture,
        }
    }
}

/// The name of a resource, and where it was written. Equality compares only the name.
#[derive(Clone, Default)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema), serde(transparent))]
pub struct Link {
    pub(crate) name: SmolStr,
    #[cfg_attr(feature = "json", serde(skip))]
    pub(crate) span: Option<Span>,
}

impl Link {
    /// Returns a link with the same location and a derived name, such as that of an animation
    /// frame.
    pub(crate) fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), span: self.span.clone() }
    }
}

impl From<&str> for Link {
    fn from(name: &str) -> Self {
        Self { name: name.into(), span: None }
    }
}

impl Deref for Link {
    type Target = str;

    fn deref(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}
