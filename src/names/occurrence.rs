//! A single occurrence of a name.

use std::fmt;

use smol_str::SmolStr;

use crate::Span;
use crate::base::class::Class;
use crate::compiler::ast::Word;
use crate::compiler::model::ResourceKind;

/// The kind of thing that a name refers to. Each kind has its own namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Resource(ResourceKind),
    /// A variable. Its name is stored without the `$`.
    Variable,
    /// A top-level object of a nested class, such as an `abstract pass`.
    Template,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "json",
    derive(serde::Serialize, schemars::JsonSchema),
    serde(rename_all = "lowercase")
)]
pub(crate) enum Role {
    Definition,
    Base,
    Import,
    Reference,
}

/// The top-level object that contains an occurrence, either directly or through inheritance.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Owner {
    pub(crate) class: SmolStr,
    pub(crate) name: SmolStr,
}

#[derive(Clone)]
pub(crate) enum Place {
    Script(Word),
    /// A span that stands for the whole mesh.
    Mesh(Span),
}

#[derive(Clone)]
pub(crate) struct Occurrence {
    pub(crate) kind: Kind,
    pub(crate) name: SmolStr,
    pub(crate) role: Role,
    pub(crate) place: Place,
    pub(crate) owner: Option<Owner>,
}

impl Occurrence {
    pub(crate) fn span(&self) -> &Span {
        match &self.place {
            Place::Script(word) => &word.span,
            Place::Mesh(span) => span,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Resource(kind) => kind.fmt(f),
            Self::Variable => f.write_str("variable"),
            Self::Template => f.write_str("base"),
        }
    }
}

/// Returns the kind of name that an object of this class has.
pub(crate) fn kind_of(class: Class) -> Kind {
    ResourceKind::defined_by(class)
        .map_or(Kind::Template, |kind| Kind::Resource(kind.as_referred_to()))
}
