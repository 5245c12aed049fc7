//! Strategies that draft objects, using random properties from their dictionaries.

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

/// Drafts an object with random properties, followed by `children`. `start` is the value that OGRE
/// has after reading the header, and decides which properties are available.
pub(super) fn object<const N: usize>(
    header: &str,
    start: &dyn AnyProperties,
    children: [Drafts; N],
    dialect: Dialect,
) -> Draft {
    block(header, std::iter::once(properties(start, dialect)).chain(children).collect())
}

/// Drafts an object that contains the statements of each part, in order.
pub(super) fn block(header: &str, parts: Vec<Drafts>) -> Draft {
    let header = header.to_owned();
    parts.prop_map(move |parts| DraftStatement::object(&header, parts.concat())).boxed()
}
