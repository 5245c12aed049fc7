//! Inheriting from a base that is the object itself, or that contains the object.
//!
//! OGRE modifies such a base while it is reading it. Each child of the base is therefore inherited
//! with the changes that inheriting the earlier children has made to it.

use triomphe::Arc;

use super::merge::{Merger, TooLarge};
use super::pairing::Pairing;
use super::tree::{Child, Merged, ObjectNode, Scope, with_child};

impl Merger {
    /// Applies the ancestor that is `levels` above `object` as a base of `object`. Level 0 is the
    /// object itself.
    pub(super) fn apply_enclosing<'f>(
        &mut self,
        levels: usize,
        object: &mut ObjectNode<'f>,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<(), TooLarge> {
        object.edit_and_charge(&mut self.meter)?;
        let base = snapshot_of_ancestor(levels, object, scope);
        self.charge(base.size())?;
        // In the worst case, every node of the base was copied.
        self.meter.charge(base.size().saturating_mul(size_of::<Merged<'_>>()))?;
        let base_objects = self.inherit_all_but_objects(&base, object.edit(), scope)?;
        let Pairing { mut partners, copies } =
            self.pair(&base_objects, &mut object.edit().children)?;
        // If the base is an ancestor, one of its children is or contains the object. If the base is
        // the object itself, all of its children are the object's own.
        let (way_down, mut own_places) = match levels.checked_sub(1) {
            Some(below) => (Scope::chain(scope).nth(below).map(objects_before_child), Vec::new()),
            None => (None, places_after_wildcards(&base, &copies)),
        };

        let mut position = 0;
        for (at, mut base_child) in base_objects.into_iter().enumerate() {
            let (own_place, leads_down) =
                (own_places.get(at).copied().flatten(), way_down == Some(at));
            if leads_down {
                base_child = snapshot_of_ancestor(levels - 1, object, scope);
            }
            let (written, merged) = (object.written, object.edit());
            if let Some(changed) = own_place.and_then(|place| merged.children[place].as_object()) {
                base_child = changed.clone();
            }
            base_child.copied = true;
            if let Some(index) = partners[at] {
                with_child(written, merged, index, scope, |child, scope| {
                    if leads_down || own_place == Some(index) {
                        self.apply_enclosing(levels, child, Some(scope))
                    } else {
                        self.apply(&base_child, child, Some(scope))
                    }
                })?;
                position = index;
            } else {
                self.charge(base_child.size() + merged.children.len() / 8)?;
                merged.children.insert(position, Child::Object(base_child));
                let places = partners.iter_mut().chain(&mut own_places).flatten();
                for place in places.filter(|place| **place >= position) {
                    *place += 1;
                }
            }
            position += 1;
        }
        self.measure(object.edit(), scope)
    }
}

fn objects_before_child(scope: &Scope<'_, '_>) -> usize {
    scope.object.children[..scope.child].iter().filter_map(Child::as_object).count()
}

/// Returns the index that each child object will have after the wildcards are replaced by their
/// copies, or `None` for a wildcard. `copies` holds the number of copies of each wildcard.
fn places_after_wildcards(object: &ObjectNode<'_>, copies: &[usize]) -> Vec<Option<usize>> {
    let (mut places, mut next, mut copies) = (Vec::new(), 0, copies.iter());
    for child in object.children() {
        let is_wildcard = child.as_object().is_some_and(|child| child.name().contains('*'));
        places.extend(child.as_object().map(|_| (!is_wildcard).then_some(next)));
        next += if is_wildcard { copies.next().copied().unwrap_or(0) } else { 1 };
    }
    places
}

/// Returns a snapshot of the ancestor that is `levels` above `innermost`, including the changes
/// made so far.
fn snapshot_of_ancestor<'f>(
    levels: usize,
    innermost: &ObjectNode<'f>,
    scope: Option<&Scope<'_, 'f>>,
) -> ObjectNode<'f> {
    let mut innermost = innermost.clone();
    innermost.edit().measure();
    Scope::chain(scope).take(levels).fold(innermost, |child, scope| {
        let mut merged = scope.object.clone();
        merged.children[scope.child] = Child::Object(child);
        merged.measure();
        ObjectNode { written: scope.written, merged: Some(Arc::new(merged)), copied: false }
    })
}
