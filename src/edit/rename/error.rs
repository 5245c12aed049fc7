//! The errors that renaming can return.

use crate::base::diagnostic::Quoted;
use crate::names::Kind;

/// The reason why nothing was renamed. Its `Display` output is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct RenameError(pub(super) Reason);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Reason {
    #[error("the new name has more `*` than the old name")]
    SpareStar,
    #[error("{} cannot be the name of a {}", Quoted(.1), .0)]
    Invalid(Kind, String),
    #[error("in {}, {} contains a byte that OGRE reads as punctuation", .1, Quoted(.0))]
    Misread(String, &'static str),
    #[error("there is no {} called {}{}", .0, Quoted(.1), .2)]
    Unknown(Kind, String, String),
    #[error("{} is an animation frame or a cube face: rename the name that it is derived \
        from", Quoted(.0))]
    Derived(String),
    #[error("{} is used as a base, and OGRE cannot find a base whose name needs quotation \
        marks", Quoted(.0))]
    QuotedBase(String),
    #[error("another {} is already called {}", .0, Quoted(.1))]
    Taken(Kind, String),
    #[error("{0} cannot be changed: {1}")]
    Mesh(String, String),
    #[error("{0}")]
    Refused(String),
}
