//! Inheriting from a base that is the object itself, or holds it.
//!
//! OGRE reads such a base while it changes it, so each child of the base is taken in the state
//! that the children before it have left it in.

use triomphe::Arc;

use super::merge::{Merger, TooLarge};
use super::pairing::Pairing;
use super::tree::{Child, Merged, ObjectNode, Scope, with_child};

impl Merger {
    /// Lays the object that is `levels` above `object` under it. 0 is the object itself.
    pub(super) fn apply_enclosing<'f>(
        &mut self,
        levels: usize,
        object: &mut ObjectNode<'f>,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<(), TooLarge> {
        object.edit_within(&mut self.meter)?;
        let base = as_it_stands(levels, object, scope);
        self.charge(base.size())?;
        // Any part of the base may have had to be copied.
        self.meter.charge(base.size().saturating_mul(size_of::<Merged<'_>>()))?;
        let base_objects = self.inherit_all_but_objects(&base, object.edit(), scope)?;
        let Pairing { mut partners, copies } =
            self.pair(&base_objects, &mut object.edit().children)?;
        // Either one child of the base leads to the object, or they are all the object's own.
        let (way_down, mut own_places) = match levels.checked_sub(1) {
            Some(below) => (Scope::chain(scope).nth(below).map(objects_before_child), Vec::new()),
            None => (None, places_after_wildcards(&base, &copies)),
        };

        let mut position = 0;
        for (at, mut base_child) in base_objects.into_iter().enumerate() {
            let (own_place, leads_down) =
                (own_places.get(at).copied().flatten(), way_down == Some(at));
            if leads_down {
                base_child = as_it_stands(levels - 1, object, scope);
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

/// Where each object in the block is, once each wildcard has given way to so many copies.
fn places_after_wildcards(object: &ObjectNode<'_>, copies: &[usize]) -> Vec<Option<usize>> {
    let (mut places, mut next, mut copies) = (Vec::new(), 0, copies.iter());
    for child in object.children() {
        let is_wildcard = child.as_object().is_some_and(|child| child.name().contains('*'));
        places.extend(child.as_object().map(|_| (!is_wildcard).then_some(next)));
        next += if is_wildcard { copies.next().copied().unwrap_or(0) } else { 1 };
    }
    places
}

/// The object that is `levels` above `innermost`, in its present state.
fn as_it_stands<'f>(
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
