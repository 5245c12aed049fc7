//! The resolved tree.
//!
//! A subtree that no pass changes is only a view of the script, and is shared by all the objects
//! that inherit it. An object gets a [`Merged`] node only if it changes.

use foldhash::HashMap;
use triomphe::Arc;

use crate::base::memory::{Meter, OutOfMemory};
use crate::compiler::ast::{self, Assignment, Item};

/// Up to this many names, a linear search beats a hash table.
pub(super) const MAX_LINEAR_SEARCH: usize = 16;

#[derive(Clone)]
pub(super) enum Child<'f> {
    Property(ast::Property<'f>, Option<Expanded<'f>>),
    Object(ObjectNode<'f>),
}

impl<'f> Child<'f> {
    pub(super) fn written(item: Item<'f>) -> Option<Self> {
        match item {
            Item::Property(property) => Some(Self::Property(property, None)),
            Item::Object(written) => {
                Some(Self::Object(ObjectNode { written, merged: None, copied: false }))
            }
            _ => None,
        }
    }

    pub(super) fn as_object(&self) -> Option<&ObjectNode<'f>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }
}

/// The values of a statement after its variables have been replaced.
#[derive(Clone)]
pub(super) struct Expanded<'f> {
    pub(super) values: Arc<[ExpandedValue<'f>]>,
    /// Whether some values are missing because a variable could not be expanded.
    pub(super) incomplete: bool,
}

#[derive(Clone, Copy)]
pub(super) struct ExpandedValue<'f> {
    pub(super) text: &'f str,
    /// The token in the statement, which is either the value itself or the variable that produced
    /// it.
    pub(super) atom: ast::Atom<'f>,
    /// The `set` statement that contains the text, if it came from one.
    pub(super) set: Option<Assignment<'f>>,
}

#[derive(Clone)]
pub(super) struct ObjectNode<'f> {
    pub(super) written: ast::Object<'f>,
    pub(super) merged: Option<Arc<Merged<'f>>>,
    /// Whether this node is a copy. As in OGRE, a copy and all of its descendants lose their bases,
    /// and any inherited properties that have not been added to their children yet.
    pub(super) copied: bool,
}

#[derive(Clone)]
pub(super) struct Merged<'f> {
    /// The name, or an empty string if there is none. A copy of a wildcard has the name that it
    /// matched.
    pub(super) name: &'f str,
    pub(super) values: Option<Expanded<'f>>,
    pub(super) variables: Variables<'f>,
    pub(super) children: Vec<Child<'f>>,
    /// The properties from bases. They are moved into `children` only when the object is finished.
    pub(super) inherited: Vec<Child<'f>>,
    pub(super) has_bases: bool,
    /// Whether the first base is left for the overlay element's translator to apply.
    pub(super) has_template: bool,
    pub(super) size: usize,
    /// The height of the subtree, counting only merged nodes. The parser has already limited the
    /// depth of written nodes.
    pub(super) height: usize,
    pub(super) needs_expanding: bool,
}

impl<'f> ObjectNode<'f> {
    pub(super) fn name(&self) -> &'f str {
        self.merged
            .as_ref()
            .map_or_else(|| self.written.name().unwrap_or_default(), |merged| merged.name)
    }

    pub(super) fn size(&self) -> usize {
        self.merged.as_ref().map_or_else(|| self.written.size(), |merged| merged.size)
    }

    pub(super) fn height(&self) -> usize {
        self.merged.as_ref().map_or(0, |merged| merged.height)
    }

    pub(super) fn needs_expanding(&self) -> bool {
        self.merged
            .as_ref()
            .map_or_else(|| self.written.needs_expanding(), |merged| merged.needs_expanding)
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.written.id() == other.written.id()
            && self.merged.as_ref().map(Arc::as_ptr) == other.merged.as_ref().map(Arc::as_ptr)
    }

    pub(super) fn children(&self) -> impl Iterator<Item = Child<'f>> {
        let mut merged = self.merged.as_ref().map(|merged| merged.children.iter());
        let mut written = self.written.block();
        std::iter::from_fn(move || match &mut merged {
            Some(merged) => merged.next().cloned(),
            None => written.find_map(Child::written),
        })
    }

    /// Like [`Self::edit`], but charges `meter` if a new node has to be allocated.
    pub(super) fn edit_and_charge(
        &mut self,
        meter: &mut Meter,
    ) -> Result<&mut Merged<'f>, OutOfMemory> {
        let had_own_node = self.merged.as_ref().is_some_and(Arc::is_unique);
        let merged = self.edit();
        if !had_own_node {
            let slots = merged.children.len() + 2 * merged.variables.all.capacity();
            meter.charge(size_of::<Merged<'_>>() + (slots + 1) * size_of::<Child<'_>>())?;
        }
        Ok(merged)
    }

    /// Returns the object's node for modification, creating or cloning the node if necessary.
    pub(super) fn edit(&mut self) -> &mut Merged<'f> {
        let written = self.written;
        let merged = Arc::make_mut(self.merged.get_or_insert_with(|| Merged::of(written)));
        if std::mem::take(&mut self.copied) {
            merged.inherited.clear();
            (merged.has_bases, merged.has_template) = (false, false);
            for child in &mut merged.children {
                if let Child::Object(object) = child {
                    object.copied = true;
                }
            }
        }
        merged
    }
}

impl<'f> Merged<'f> {
    fn of(written: ast::Object<'f>) -> Arc<Self> {
        let mut children = Vec::with_capacity(written.block().count());
        for item in written.block() {
            children.extend(Child::written(item));
        }
        Arc::new(Self {
            name: written.name().unwrap_or_default(),
            values: None,
            variables: Variables::of(written),
            children,
            inherited: Vec::new(),
            has_bases: written.inherits(),
            has_template: true,
            size: written.size(),
            height: 1,
            needs_expanding: written.needs_expanding(),
        })
    }

    /// Recomputes `size`, `height` and `needs_expanding` from the children.
    pub(super) fn measure(&mut self) {
        (self.size, self.height) = (1 + self.variables.all.len() + self.name.len() / 128, 1);
        for child in &self.children {
            match child {
                Child::Property(property, _) => {
                    self.size += property.size();
                    self.needs_expanding |= property.needs_expanding();
                }
                Child::Object(object) => {
                    self.size = self.size.saturating_add(object.size());
                    self.height = self.height.max(object.height() + 1);
                    self.needs_expanding |= object.needs_expanding();
                }
            }
        }
    }
}

/// An object's variables, by name.
#[derive(Clone, Default)]
pub(super) struct Variables<'f> {
    all: Vec<Variable<'f>>,
    /// Maps names to indices in `all`. It is `None` until there are more than [`MAX_LINEAR_SEARCH`]
    /// variables.
    index: Option<Box<HashMap<&'f str, usize>>>,
}

#[derive(Clone, Copy)]
struct Variable<'f> {
    name: &'f str,
    set: Assignment<'f>,
}

impl<'f> Variables<'f> {
    pub(super) fn of(object: ast::Object<'f>) -> Self {
        let mut variables = Self::default();
        for set in object.variables() {
            variables.set(set);
        }
        variables
    }

    fn position(&self, name: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(name).copied(),
            None => self.all.iter().position(|known| known.name == name),
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<Assignment<'f>> {
        Some(self.all[self.position(name)?].set)
    }

    pub(super) fn set(&mut self, set: Assignment<'f>) {
        let name = set.name();
        if let Some(position) = self.position(name) {
            self.all[position].set = set;
            return;
        }
        self.all.push(Variable { name, set });
        match &mut self.index {
            Some(index) => _ = index.insert(name, self.all.len() - 1),
            None if self.all.len() > MAX_LINEAR_SEARCH => {
                self.index =
                    Some(Box::new(self.all.iter().map(|known| known.name).zip(0..).collect()))
            }
            None => {}
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Assignment<'f>> {
        self.all.iter().map(|variable| variable.set)
    }
}

/// A linked list of the ancestors of the object that is being processed, innermost first.
pub(super) struct Scope<'s, 'f> {
    pub(super) written: ast::Object<'f>,
    pub(super) object: &'s Merged<'f>,
    /// The index of the child that is being processed. Its slot holds a placeholder in the
    /// meantime.
    pub(super) child: usize,
    pub(super) outer: Option<&'s Scope<'s, 'f>>,
}

impl<'f> Scope<'_, 'f> {
    pub(super) fn chain(scope: Option<&Self>) -> impl Iterator<Item = &Self> {
        std::iter::successors(scope, |scope| scope.outer)
    }

    pub(super) fn variable(scope: Option<&Self>, name: &str) -> Option<Assignment<'f>> {
        Self::chain(scope).find_map(|scope| scope.object.variables.get(name))
    }
}

/// Runs `work` on the child at `index`, if it is an object, in the scope of its parent.
pub(super) fn with_child<'f, E>(
    written: ast::Object<'f>,
    object: &mut Merged<'f>,
    index: usize,
    outer: Option<&Scope<'_, 'f>>,
    work: impl FnOnce(&mut ObjectNode<'f>, &Scope<'_, 'f>) -> Result<(), E>,
) -> Result<(), E> {
    let Child::Object(slot) = &mut object.children[index] else { return Ok(()) };
    let mut child = ObjectNode { merged: slot.merged.take(), ..*slot };
    let result = work(&mut child, &Scope { written, object, child: index, outer });
    object.children[index] = Child::Object(child);
    result
}
