//! A project's structure before it has names. Whatever refers to something else holds an
//! [`Index`] among the candidates, so that it still finds one when shrinking removes others.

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
    /// The top-level object that is, or holds, the heir.
    Outermost,
    Missing,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Import {
    /// Among the later files, because a cycle crashes OGRE. `None` is a missing file.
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
