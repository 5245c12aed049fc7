//! Generates property lines from the shapes in the dictionaries.

use std::collections::HashSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::draft::{DraftStatement, join};
use crate::Dialect;
use crate::compiler::dictionary::Naming;
use crate::compiler::dictionary::shape::Shape;
use crate::compiler::dictionary::{AnyProperties, rows};

const TEXTS: &[&str] = &["a", "b", "Dir/c.png", "\"two words\"", "\"a:{b}\"", "größe"];
const REALS: &[&str] = &["0", "1", "0.5", "2", "-1", "0.1", "0.25", "90", "-12.75", "1e-3", "4096"];

/// Generates a few of the properties that `object` has. Their syntax is valid, but OGRE may still
/// reject a line because of its value or because of the lines before it.
pub(super) fn properties(
    object: &dyn AnyProperties,
    dialect: Dialect,
) -> BoxedStrategy<Vec<DraftStatement>> {
    let lines: Vec<_> = rows(object)
        .filter(|row| row.exists_in(dialect))
        .map(|row| {
            let values = match row.naming {
                Some(Naming::Requires(kind)) => Just(first_name(&kind.to_string())).boxed(),
                _ => values(row.shape),
            };
            let (name, is_repeated) = (row.name(), row.is_repeated());
            values.prop_map(move |values| (name, is_repeated, values))
        })
        .collect();
    if lines.is_empty() {
        return Just(Vec::new()).boxed();
    }
    // Setting a property twice can leave nonsense: a second `metrics_mode` makes lengths NaN.
    let once_each = |mut lines: Vec<(&str, bool, String)>| {
        let mut seen = HashSet::new();
        lines.retain(|&(name, is_repeated, _)| is_repeated || seen.insert(name));
        lines.iter().map(|(name, _, values)| DraftStatement::line(join([*name, values]))).collect()
    };
    vec(Union::new(lines), 0..6).prop_map(once_each).boxed()
}

/// Returns the name of the first definition of a class, which is the one that other definitions
/// refer to.
pub(super) fn first_name(class: &str) -> String {
    name(class, 0)
}

pub(super) fn name(class: &str, number: usize) -> String {
    format!("{class}{number}")
}

pub(super) fn one_of(words: &'static [&'static str]) -> BoxedStrategy<String> {
    select(words).prop_map(String::from).boxed()
}

fn values(shape: Shape) -> BoxedStrategy<String> {
    let each = |parts: &[Shape]| parts.iter().copied().map(values).collect::<Vec<_>>();
    match shape {
        Shape::Bool(_) => one_of(Shape::BOOLEANS),
        Shape::Integer(_, largest) => prop_oneof![4 => 0..=largest.min(8), 1 => 0..=largest]
            .prop_map(|number| number.to_string())
            .boxed(),
        Shape::Real(_) => one_of(REALS),
        Shape::Text(_) => one_of(TEXTS),
        Shape::Words(words) => one_of(words),
        Shape::Sequence(parts) => each(parts).prop_map(join).boxed(),
        Shape::Choice(parts) => Union::new(each(parts)).boxed(),
        Shape::Optional(inner) => vec(values(*inner), 0..=1).prop_map(join).boxed(),
        Shape::Repeated(inner) => vec(values(*inner), 1..=4).prop_map(join).boxed(),
    }
}
