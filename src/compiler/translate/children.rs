//! How a translator handles the objects that are nested in the object it is translating.

use std::any::Any;

use super::statement::Flow;
use super::{Context, unknown};
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::compiler::model::Untyped;
use crate::compiler::resolve::Object;

/// A function that translates an object into an existing default value.
pub(super) type Fill<T> = fn(&mut Context<'_>, Object<'_>, &mut T);

impl Context<'_> {
    /// Translates a child of a class that its parent expects. Uses the application's translator for
    /// the class if there is one, and otherwise `built_in`.
    #[inline(always)]
    pub(super) fn translate_nested<T: Any>(
        &mut self,
        child: Object<'_>,
        built_in: impl FnOnce(&mut Self, Object<'_>) -> Option<T>,
    ) -> Option<T> {
        match self.extensions.translator(child) {
            None => built_in(self, child),
            Some(translator) => {
                translator(child, self).and_then(|output| self.take_or_keep(output))
            }
        }
    }

    /// Like [`Self::translate_nested`], but appends the result to `list`.
    #[inline(always)]
    pub(super) fn add_child<T: Any>(
        &mut self,
        list: &mut Vec<T>,
        child: Object<'_>,
        built_in: impl FnOnce(&mut Self, Object<'_>) -> Option<T>,
    ) -> Flow {
        if let Some(value) = self.translate_nested(child, built_in) {
            self.make_room(list)?;
            list.push(value);
        }
        Ok(())
    }

    /// Like [`Self::add_child`], but builds the child directly in the list. This avoids moving a
    /// large value.
    #[inline(always)]
    pub(super) fn add_child_in_place<T: Any + Default>(
        &mut self,
        list: &mut Vec<T>,
        parent: Object<'_>,
        child: Object<'_>,
        fill: Fill<T>,
    ) -> Flow {
        if self.extensions.translator(child).is_some() {
            return self.add_child(list, child, |_, _| None);
        }
        if list.len() == list.capacity() {
            // Counting the siblings is cheaper than moving large values each time the list grows.
            let class = child.class_id();
            let siblings = parent.objects().filter(|other| other.class_id() == class).count();
            let room = siblings.saturating_sub(list.len()).max(1);
            // The child's `Rare` fields can take as much memory again as the child itself.
            self.out.meter.charge(2 * room * size_of::<T>())?;
            list.reserve_exact(room);
        }
        list.resize_with(list.len() + 1, T::default);
        if let Some(place) = list.last_mut() {
            fill(self, child, place);
        }
        Ok(())
    }

    /// Reserves room for one more child, and charges it to the memory budget. Most lists hold only
    /// one or two children, whereas `Vec` would start with room for four.
    pub(super) fn make_room<T>(&mut self, list: &mut Vec<T>) -> Flow {
        // While a longer list doubles its capacity, the old allocation is still alive.
        let slots = if list.len() < 2 { 1 } else { 3 };
        self.out.meter.charge(slots * size_of::<T>())?;
        match list.len() {
            0 => *list = Vec::with_capacity(1),
            1 => list.reserve_exact(1),
            _ => {}
        }
        Ok(())
    }

    /// Handles a child of a class that its parent does not expect. A definition, or an object of
    /// one of the application's classes, is translated. Any other object is reported and added to
    /// `kept`, unless it is abstract.
    pub(super) fn unexpected_child(
        &mut self,
        child: Object<'_>,
        parent: Object<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        if !child.is_abstract() && !self.translate_standalone(child) {
            // Only the shader system plug-in says where its blocks are allowed, so a misplaced one
            // is just a warning.
            let code = code::MISPLACED_OBJECT.error_if(child.class_id() != Class::ShaderSystem);
            kept.push(unknown::object(self, child, parent.class(), code));
        }
        Ok(())
    }

    /// Handles a child of an object whose translator in OGRE ignores all children. The child gets a
    /// warning and is added to `kept`, unless the application translates it.
    pub(super) fn ignored_child(
        &mut self,
        child: Object<'_>,
        parent: Object<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        if !child.is_abstract()
            && (self.extensions.translator(child).is_none() || !self.translate_standalone(child))
        {
            kept.push(unknown::object(
                self,
                child,
                parent.class(),
                code::MISPLACED_OBJECT.as_warning(),
            ));
        }
        Ok(())
    }
}
