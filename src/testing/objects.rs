//! Drafts of objects, with some of the properties that their dictionaries have.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::Union;

use super::draft::DraftStatement;
use super::values::properties;
use crate::Dialect;
use crate::compiler::dictionary::AnyProperties;

pub(super) type Draft = BoxedStrategy<DraftStatement>;
pub(super) type Drafts = BoxedStrategy<Vec<DraftStatement>>;

pub(super) fn none() -> Drafts {
    Just(Vec::new()).boxed()
}

pub(super) fn some(objects: Draft) -> Drafts {
    vec(objects, 0..3).boxed()
}

pub(super) fn any_of(choices: impl IntoIterator<Item = Draft>) -> Draft {
    Union::new(choices).boxed()
}

pub(super) fn leaf(header: &str, start: &dyn AnyProperties, dialect: Dialect) -> Draft {
    object(header, start, [], dialect)
}

/// `start` is what OGRE has after the header, which decides what properties there are.
pub(super) fn object<const N: usize>(
    header: &str,
    start: &dyn AnyProperties,
    children: [Drafts; N],
    dialect: Dialect,
) -> Draft {
    block(header, std::iter::once(properties(start, dialect)).chain(children).collect())
}

/// An object that holds the statements of each part in turn.
pub(super) fn block(header: &str, parts: Vec<Drafts>) -> Draft {
    let header = header.to_owned();
    parts.prop_map(move |parts| DraftStatement::object(&header, parts.concat())).boxed()
}
