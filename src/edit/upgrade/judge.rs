//! Compares what OGRE 14 builds with what OGRE 1.10 built. An edit may only bring the two closer
//! together.

use foldhash::HashMap;

use super::normal_form::{CASTER_SUFFIX, normal_form};
use crate::Compilation;
use crate::base::source::Label;
use crate::compiler::model::{Definition, ResourceKind};
use crate::edit::proof::Attempt;
use crate::edit::trial::Objection;
use crate::inspect::compare::{Change, Part, changes, pairs};

/// The definitions that OGRE 1.10 built from the original project.
pub(super) struct Goal<'a> {
    pub(super) compiled: &'a Compilation,
    by_key: HashMap<Key<'a>, &'a Definition>,
}

/// Identifies a definition by its kind, name and file, and by the number of earlier definitions
/// that share all three.
pub(super) type Key<'a> = ((ResourceKind, &'a str, Option<&'a Label>), usize);

pub(super) fn keyed(compiled: &Compilation) -> Vec<(Key<'_>, &Definition)> {
    let mut counts = HashMap::<_, usize>::default();
    let definitions = compiled.registry.definitions.iter().map(|definition| {
        let identity = (
            definition.kind(),
            definition.name(),
            definition.span().map(|span| span.source().label()),
        );
        let count = counts.entry(identity).or_default();
        *count += 1;
        ((identity, *count - 1), definition)
    });
    definitions.collect()
}

impl<'a> Goal<'a> {
    pub(super) fn new(compiled: &'a Compilation) -> Self {
        Self { compiled, by_key: keyed(compiled).into_iter().collect() }
    }

    /// Returns OGRE 1.10's version of the definition with this key.
    pub(super) fn version_of<'d>(&'d self, key: &Key<'d>) -> Option<&'d Definition> {
        self.by_key.get(key).copied()
    }

    /// Returns the objections to an attempt. `before` is what OGRE 14 built without the attempt's
    /// edits.
    pub(super) fn objections(&self, before: &Compilation, attempt: &Attempt<'_>) -> Vec<Objection> {
        let after = attempt.after;
        let mut objections = attempt.trial.harms(before, after);
        for (old, new) in pairs(&keyed(before), &keyed(after), |(key, _)| key) {
            let wanted = old.or(new).and_then(|(key, _)| self.version_of(key));
            let [old, new] = [old, new].map(|entry| entry.map(|&(_, definition)| definition));
            objections.extend(match (old, new, wanted) {
                _ if old == new => None,
                (Some(old), Some(new), _) => {
                    let wanted = || wanted.map(|definition| normal_form(definition, self.compiled));
                    let change = unwanted_change(
                        &normal_form(old, before),
                        &normal_form(new, after),
                        wanted,
                    );
                    change.map(|change| Objection::about(old, change))
                }
                // OGRE 14 had misread a header, and now builds the same definitions as 1.10.
                (Some(_), None, None) | (None, Some(_), Some(_)) => None,
                (None, Some(new), None) if new.name().contains(CASTER_SUFFIX) => None,
                _ => Objection::to_any_change(old, new),
            });
        }
        objections
    }
}

/// Returns the first setting that changed from `old` to `new` without getting its wanted value.
fn unwanted_change(
    old: &Definition,
    new: &Definition,
    wanted: impl Fn() -> Option<Definition>,
) -> Option<Change> {
    let wanted = (old != new).then(wanted)?;
    if wanted.as_ref() == Some(new) {
        return None;
    }
    let new = Part::of(new);
    let mut made = changes(&Part::of(old), &new);
    if let Some(wanted) = wanted {
        let left = changes(&Part::of(&wanted), &new);
        let is_within = |inner: &Change, block: &Change| {
            let is_block = block.before.is_none() && block.after.is_some();
            is_block && inner.path.starts_with(&format!("{}/{} ", block.path, block.key))
        };
        made.retain(|change| {
            let is_same = |other: &Change| (&other.path, &other.key) == (&change.path, &change.key);
            left.iter()
                .any(|other| is_same(other) || is_within(other, change) || is_within(change, other))
        });
    }
    made.into_iter().next()
}
