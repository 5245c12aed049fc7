//! The inner half of the second pass, which merges one base into one object.

use smallvec::SmallVec;

use super::tree::{Child, Merged, ObjectNode, Scope, Variables, with_child};
use crate::Dialect;
use crate::base::diagnostic::Sink;
use crate::base::memory::{Meter, OutOfMemory};

/// The limit that an object has exceeded.
#[derive(Clone, Copy)]
pub(super) enum TooLarge {
    Size,
    Height,
    Memory,
}

impl From<OutOfMemory> for TooLarge {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

/// The estimated memory for one element in a list of children or variables. It is doubled because
/// half of the list's capacity can be unused.
const BYTES_PER_SLOT: usize = 2 * size_of::<Child<'_>>();

/// Merges bases into objects, within the limits.
pub(super) struct Merger {
    pub(super) dialect: Dialect,
    pub(super) sink: Sink,
    /// How much more the current object may grow.
    pub(super) budget: usize,
    pub(super) height_limit: usize,
    pub(super) meter: Meter,
}

impl Merger {
    pub(super) fn charge(&mut self, size: usize) -> Result<(), TooLarge> {
        let left = self.budget.checked_sub(size);
        self.budget = left.unwrap_or(0);
        left.map(drop).ok_or(TooLarge::Size)
    }

    pub(super) fn measure(
        &self,
        merged: &mut Merged<'_>,
        scope: Option<&Scope<'_, '_>>,
    ) -> Result<(), TooLarge> {
        merged.measure();
        if merged.height + Scope::chain(scope).count() > self.height_limit + 1 {
            Err(TooLarge::Height)
        } else {
            Ok(())
        }
    }

    pub(super) fn apply<'f>(
        &mut self,
        base: &ObjectNode<'f>,
        object: &mut ObjectNode<'f>,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<(), TooLarge> {
        let written = object.written;
        let merged = object.edit_and_charge(&mut self.meter)?;
        let base_objects = self.inherit_all_but_objects(base, merged, scope)?;
        if base_objects.is_empty()
            && merged.children.iter().all(|child| child.as_object().is_none())
        {
            return self.measure(merged, scope);
        }
        let partners = self.pair(&base_objects, &mut merged.children)?.partners;
        // An unpaired child of the base is inserted after the partner of the last paired child
        // before it.
        let mut position = 0;
        let mut unpaired = SmallVec::<[(usize, ObjectNode<'f>); 4]>::new();
        for (base_child, &partner) in base_objects.iter().zip(&partners) {
            if let Some(index) = partner {
                with_child(written, merged, index, scope, |child, scope| {
                    self.apply(base_child, child, Some(scope))
                })?;
                position = index + 1;
            } else {
                self.charge(base_child.size())?;
                self.meter.charge(BYTES_PER_SLOT)?;
                unpaired.push((position, base_child.clone()));
            }
        }
        if !unpaired.is_empty() {
            insert_all(&mut merged.children, unpaired);
        }
        self.measure(merged, scope)
    }

    /// Inherits the base's variables and properties. Returns the base's child objects, which the
    /// caller must pair with the object's own.
    pub(super) fn inherit_all_but_objects<'f>(
        &mut self,
        base: &ObjectNode<'f>,
        merged: &mut Merged<'f>,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<SmallVec<[ObjectNode<'f>; 4]>, TooLarge> {
        // Pairing visits each of the object's children, so it has a cost even for a small base.
        self.charge(1 + merged.children.len() / 8)?;
        match &base.merged {
            Some(base) => self.inherit_variables(&base.variables, merged, scope)?,
            None if base.written.sets_variables() => {
                self.inherit_variables(&Variables::of(base.written), merged, scope)?;
            }
            None => {}
        }

        let mut base_objects = SmallVec::<[ObjectNode<'f>; 4]>::new();
        for child in base.children() {
            match child {
                Child::Object(object) => base_objects.push(ObjectNode { copied: true, ..object }),
                Child::Property(property, _) => {
                    self.charge(property.size())?;
                    self.meter.charge(BYTES_PER_SLOT)?;
                    merged.inherited.push(child);
                }
            }
        }

        Ok(base_objects)
    }

    /// Inherits each of the base's variables, unless the object or one of its ancestors already
    /// sets it.
    fn inherit_variables<'f>(
        &mut self,
        base: &Variables<'f>,
        object: &mut Merged<'f>,
        scope: Option<&Scope<'_, 'f>>,
    ) -> Result<(), TooLarge> {
        for set in base.iter() {
            self.charge(1)?;
            if object
                .variables
                .get(set.name())
                .or_else(|| Scope::variable(scope, set.name()))
                .is_none()
            {
                self.meter.charge(2 * BYTES_PER_SLOT)?;
                object.variables.set(set);
            }
        }
        Ok(())
    }
}

/// Inserts each object before the child that is currently at the given index.
fn insert_all<'f>(
    children: &mut Vec<Child<'f>>,
    mut objects: SmallVec<[(usize, ObjectNode<'f>); 4]>,
) {
    objects.sort_by_key(|&(position, _)| position);
    let mut own =
        std::mem::replace(children, Vec::with_capacity(children.len() + objects.len())).into_iter();
    let mut taken = 0;
    for (position, object) in objects {
        children.extend(own.by_ref().take(position - taken));
        children.push(Child::Object(object));
        taken = position;
    }
    children.extend(own);
}
