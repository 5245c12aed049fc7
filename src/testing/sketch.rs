//! The structure of a project before its names are chosen.
//!
//! A reference is stored as an [`Index`] into its candidates, so that it still refers to something
//! when shrinking removes other candidates.

use proptest::sample::Index;

use super::kinds::Kind;

#[derive(Clone, Debug)]
pub(super) enum Item {
    /// A property or a `set`.
    Line(String),
    Object(Object),
    Import(Import),
}

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub(super) kind: &'static Kind,
    pub(super) is_abstract: bool,
    pub(super) label: &'static str,
    pub(super) bases: Vec<Base>,
    pub(super) block: Vec<Item>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Base {
    OfSameClass(Index),
    OfAnyClass(Index),
    /// The top-level object that contains the heir, or the heir itself if it is at the top level.
    Outermost,
    Missing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Import {
    /// The imported file, or `None` for a missing file. It is chosen among the later files, because
    /// a cycle of imports crashes OGRE.
    pub(super) file: Option<Index>,
    pub(super) target: Target,
    pub(super) is_quoted: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    Everything,
    Object(Index),
    Missing,
}
