//! Holds what OGRE 14 builds against what 1.10 built: an edit may only bring the two closer.

use foldhash::HashMap;

use super::normal_form::{CASTER_SUFFIX, normal_form};
use crate::Compilation;
use crate::base::source::Label;
use crate::compiler::model::{Definition, ResourceKind};
use crate::edit::proof::Attempt;
use crate::edit::trial::Objection;
use crate::inspect::compare::{Change, Part, changes, pairs};

/// What OGRE 1.10 built from the project as it came.
pub(super) struct Goal<'a> {
    pub(super) compiled: &'a Compilation,
    by_key: HashMap<Key<'a>, &'a Definition>,
}

/// A definition's kind, name and file, and how many before it have all three.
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

    /// What 1.10 made of a definition that 14 built.
    pub(super) fn version_of<'d>(&'d self, key: &Key<'d>) -> Option<&'d Definition> {
        self.by_key.get(key).copied()
    }

    /// `before` is what 14 built without the edits.
    pub(super) fn objections(&self, before: &Compilation, attempt: &Attempt<'_>) -> Vec<Objection> {
        let after = attempt.compiler.compile_unpublished();
        let mut objections = attempt.trial.harms(before, &after);
        for (old, new) in pairs(&keyed(before), &keyed(&after), |(key, _)| key) {
            let wanted = old.or(new).and_then(|(key, _)| self.version_of(key));
            let [old, new] = [old, new].map(|it| it.map(|&(_, definition)| definition));
            objections.extend(match (old, new, wanted) {
                _ if old == new => None,
                (Some(old), Some(new), _) => {
                    let wanted = || wanted.map(|it| normal_form(it, self.compiled));
                    let change =
                        stray_change(&normal_form(old, before), &normal_form(new, &after), wanted);
                    change.map(|change| Objection::about(old, change))
                }
                // 14 had misread a header, and now builds what 1.10 did.
                (Some(_), None, None) | (None, Some(_), Some(_)) => None,
                (None, Some(new), None) if new.name().contains(CASTER_SUFFIX) => None,
                _ => Objection::to_any_change(old, new),
            });
        }
        objections
    }
}

/// A setting that has become something other than what is wanted.
fn stray_change(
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
            let is_same = |it: &Change| (&it.path, &it.key) == (&change.path, &change.key);
            left.iter().any(|it| is_same(it) || is_within(it, change) || is_within(change, it))
        });
    }
    made.into_iter().next()
}
