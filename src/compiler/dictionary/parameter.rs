//! One property of a class, as users of the library see it.

use std::fmt;

use super::access::Access;
use super::args::WrongCount;
use super::declaration::Declaration;
use super::field::Value;
use super::naming::{Naming, ResourceKind};
use super::rewrite::Successor;
use super::shape::{Shape, ValueType};
use crate::base::dialect::{Dialect, Dialects};

/// One property of a class: its name, description and type, and how to read and write it.
pub struct Parameter<T: 'static> {
    pub(crate) declaration: Declaration,
    pub(crate) access: Access<T>,
}

impl<T> Parameter<T> {
    /// Creates a parameter that stands for a field. [`Value`] lists the types that it can have.
    pub const fn new(
        name: &'static str,
        description: &'static str,
        get: fn(&T) -> &dyn Value,
        get_mut: fn(&mut T) -> &mut dyn Value,
    ) -> Self {
        let declaration = Declaration::of_field(name, description);
        Self { declaration, access: Access::Field { get, get_mut } }
    }

    /// Returns the keyword.
    pub const fn name(&self) -> &'static str {
        self.declaration.name()
    }

    /// Returns a one-line description of the parameter.
    pub fn description(&self) -> &'static str {
        self.declaration.description()
    }

    /// Returns the syntax of the parameter's value.
    pub fn value_type(&self) -> ValueType
    where
        T: Default,
    {
        ValueType(self.shape(&T::default()))
    }

    /// Returns whether scripts of this dialect can use the parameter.
    pub fn exists_in(&self, dialect: Dialect) -> bool {
        self.declaration.exists_in(dialect)
    }

    /// Returns advice on what to do instead, if OGRE 14 warns that the parameter is deprecated.
    pub fn deprecation(&self) -> Option<String> {
        self.declaration.advice("...")
    }

    /// Returns whether the parameter is only another way to set values that other parameters hold.
    pub fn is_shorthand(&self) -> bool {
        self.declaration.is_shorthand()
    }

    /// Returns whether each statement adds to the value instead of replacing it.
    pub fn is_repeated(&self) -> bool {
        self.declaration.is_repeated()
    }

    pub(crate) fn shape(&self, object: &T) -> Shape {
        match self.access {
            Access::Field { get, .. } => get(object).shape(),
            _ => self.declaration.shape,
        }
    }
}

/// The modifiers that a row of `model!` can have.
impl<T> Parameter<T> {
    /// Sets the keyword, if it is not the name of the field.
    pub(crate) const fn keyword(mut self, name: &'static str) -> Self {
        self.declaration.name = name;
        self
    }

    /// Sets the dialects that have the property.
    pub(crate) const fn only(mut self, dialects: Dialects) -> Self {
        self.declaration.dialects = dialects;
        self
    }

    /// Gives the property only to the objects that pass the test.
    pub(crate) const fn when(mut self, test: fn(&T) -> bool) -> Self {
        if let Access::Functions { applies, .. } = &mut self.access {
            *applies = Some(test);
        }
        self
    }

    /// After a wrong number of values, OGRE skips the rest of the block.
    pub(crate) const fn miscount_ends_block(mut self) -> Self {
        self.declaration.wrong_count = WrongCount::EndsBlock;
        self
    }

    /// OGRE reads the first value, and does not look for more.
    pub(crate) const fn first_only(mut self) -> Self {
        self.declaration.wrong_count = WrongCount::IgnoresSurplus;
        self
    }

    /// Marks the property as deprecated. In `replacement`, `{}` stands for the values.
    pub(crate) const fn deprecated(mut self, replacement: &'static str) -> Self {
        self.declaration.replacement = Some(replacement);
        self
    }

    /// A deprecated line is fixed by giving it this keyword.
    pub(crate) const fn renamed_to(mut self, keyword: &'static str) -> Self {
        self.declaration.successor = Successor::Keyword(keyword);
        self
    }

    /// A deprecated line is fixed by removing it.
    pub(crate) const fn removable(mut self) -> Self {
        self.declaration.successor = Successor::Nothing;
        self
    }

    /// The property only sets what other rows hold, and so is never written.
    pub(crate) const fn shorthand(mut self) -> Self {
        self.declaration.shorthand = true;
        self
    }

    /// Each statement adds to the value.
    pub(crate) const fn repeated(mut self) -> Self {
        self.declaration.repeated = true;
        self
    }

    /// OGRE takes any text, so a fault is only a warning.
    pub(crate) const fn loose(mut self, loose: bool) -> Self {
        self.declaration.loose = loose;
        self
    }

    /// Declares that the values are names of files or definitions, which must exist by the time the
    /// object is used. Checks and lists of dependencies then include those names.
    #[must_use]
    pub const fn mentions(mut self, kind: ResourceKind) -> Self {
        self.declaration.naming = Some(Naming::Mentions(kind));
        self
    }

    /// Declares that the value names a definition that must already exist.
    pub(crate) const fn requires(mut self, kind: ResourceKind) -> Self {
        self.declaration.naming = Some(Naming::Requires(kind));
        self
    }

    /// The property names an image, and sets the options for loading it.
    pub(crate) const fn declares_texture(mut self) -> Self {
        self.declaration.naming = Some(Naming::Declares);
        self
    }
}

impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parameter").field("name", &self.name()).finish_non_exhaustive()
    }
}
