//! What a translator does with the objects inside its own.

use std::any::Any;

use super::statement::Flow;
use super::{Context, unknown};
use crate::base::class::Class;
use crate::base::diagnostic::code;
use crate::compiler::model::Untyped;
use crate::compiler::resolve::Object;

/// Applies an object to a model that has its defaults.
pub(super) type Fill<T> = fn(&mut Context<'_>, Object<'_>, &mut T);

impl Context<'_> {
    /// Translates a child for which its parent has a place.
    #[inline(always)]
    pub(super) fn nested<T: Any>(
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

    /// Like [`Self::nested`], and adds the result to a list.
    #[inline(always)]
    pub(super) fn add<T: Any>(
        &mut self,
        list: &mut Vec<T>,
        child: Object<'_>,
        built_in: impl FnOnce(&mut Self, Object<'_>) -> Option<T>,
    ) -> Flow {
        if let Some(value) = self.nested(child, built_in) {
            self.make_room(list)?;
            list.push(value);
        }
        Ok(())
    }

    /// Like [`Self::add`], for a child that is large, and so is best built where it will stay.
    #[inline(always)]
    pub(super) fn add_in_place<T: Any + Default>(
        &mut self,
        list: &mut Vec<T>,
        parent: Object<'_>,
        child: Object<'_>,
        fill: Fill<T>,
    ) -> Flow {
        if self.extensions.translator(child).is_some() {
            return self.add(list, child, |_, _| None);
        }
        if list.len() == list.capacity() {
            // Counting the siblings costs less than moving large ones as the list grows.
            let class = child.class_id();
            let siblings = parent.objects().filter(|other| other.class_id() == class).count();
            let room = siblings.saturating_sub(list.len()).max(1);
            // A child's rare fields can take as much again as it does.
            self.out.meter.charge(2 * room * size_of::<T>())?;
            list.reserve_exact(room);
        }
        list.resize_with(list.len() + 1, T::default);
        if let Some(place) = list.last_mut() {
            fill(self, child, place);
        }
        Ok(())
    }

    /// Makes room for one more child. Most lists hold one or two, and `Vec` would start at four.
    pub(super) fn make_room<T>(&mut self, list: &mut Vec<T>) -> Flow {
        // While a longer list doubles, the old one is still there.
        let slots = if list.len() < 2 { 1 } else { 3 };
        self.out.meter.charge(slots * size_of::<T>())?;
        match list.len() {
            0 => *list = Vec::with_capacity(1),
            1 => list.reserve_exact(1),
            _ => {}
        }
        Ok(())
    }

    /// Deals with a child for which its parent has no place.
    pub(super) fn other(
        &mut self,
        child: Object<'_>,
        parent: Object<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        if !child.is_abstract() && !self.anywhere(child) {
            // Without the plug-in, nothing says where its blocks may stand.
            let code = code::MISPLACED_OBJECT.error_if(child.class_id() != Class::ShaderSystem);
            kept.push(unknown::object(self, child, parent.class(), code));
        }
        Ok(())
    }

    /// Deals with a child of a parent whose translator in OGRE passes over all children.
    pub(super) fn ignored(
        &mut self,
        child: Object<'_>,
        parent: Object<'_>,
        kept: &mut Vec<Untyped>,
    ) -> Flow {
        if !child.is_abstract()
            && (self.extensions.translator(child).is_none() || !self.anywhere(child))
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
