//! The rows of a dictionary, for code that works on objects of any type.
//!
//! The model has dozens of types. Code that is generic over [`Properties`] is compiled once for
//! each of them, which slows the build. So the crate's own code takes a `dyn AnyProperties`.

use std::ops::Deref;

use super::args::{Args, Description, Host, Step};
use super::declaration::Declaration;
use super::lines::Lines;
use super::{Parameter, Properties};
use crate::base::diagnostic::code::Code;
use crate::base::dialect::Dialect;

/// One row of a dictionary. Its methods must be given an object of that dictionary's type.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    /// The row's position in its dictionary.
    pub(crate) index: usize,
    pub(super) declaration: &'static Declaration,
}

impl Deref for Row {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        self.declaration
    }
}

impl Row {
    /// Applies one statement.
    pub(crate) fn read(self, object: &mut dyn AnyProperties, args: &mut Args<'_>) -> Step {
        object.read_row(self.index, args)
    }

    /// Applies one statement as a script would, and reports nothing.
    pub(crate) fn replay(self, object: &mut dyn AnyProperties, words: &[&str], dialect: Dialect) {
        struct Silent;
        impl Host for Silent {
            fn report(&mut self, _: Code, _: Option<usize>, _: &dyn Fn() -> Description) {}
        }
        let _ = self.read(object, &mut self.args(words, Some(dialect), &mut Silent));
    }

    /// Replaces the content of `lines` with the row's value.
    pub(crate) fn write(self, object: &dyn AnyProperties, lines: &mut Lines) {
        lines.start(self.name);
        object.write_row(self.index, lines);
    }

    /// Returns the row's value as script text.
    pub(crate) fn text(self, object: &dyn AnyProperties) -> String {
        let mut lines = Lines::default();
        self.write(object, &mut lines);
        lines.into_text()
    }
}

/// The part of [`Properties`] that a trait object can have. The methods that take an index are
/// called through [`Row`].
pub(crate) trait AnyProperties {
    /// Returns the class of the dictionary, such as `pass`.
    fn class_word(&self) -> &'static str;
    /// Returns the function that makes a default object of this type.
    fn constructor(&self) -> Constructor;
    /// Returns the first row with this keyword, whether or not this object has it.
    fn row(&self, keyword: &str) -> Option<Row>;
    /// Returns the row that a keyword means for this object, in one dialect or in any.
    fn find_row(&self, keyword: &str, dialect: Option<Dialect>) -> Option<Row>;
    /// Returns the first row from this index on that this object has.
    fn next_row(&self, index: usize) -> Option<Row>;
    fn read_row(&mut self, index: usize, args: &mut Args<'_>) -> Step;
    fn write_row(&self, index: usize, lines: &mut Lines);
}

/// Returns the rows that an object has. A `Point` emitter, say, has no `width`.
pub(crate) fn rows(object: &dyn AnyProperties) -> impl Iterator<Item = Row> {
    std::iter::successors(object.next_row(0), |row| object.next_row(row.index + 1))
}

pub(crate) type Constructor = fn() -> Box<dyn AnyProperties>;

/// The [`Constructor`] of a type.
pub(crate) fn blank<T: Properties>() -> Box<dyn AnyProperties> {
    Box::new(T::default())
}

impl<T: Properties> AnyProperties for T {
    fn class_word(&self) -> &'static str {
        T::dictionary().class()
    }

    fn constructor(&self) -> Constructor {
        blank::<T>
    }

    fn row(&self, keyword: &str) -> Option<Row> {
        T::dictionary().row(keyword)
    }

    fn find_row(&self, keyword: &str, dialect: Option<Dialect>) -> Option<Row> {
        T::dictionary().search(keyword, Some(self), dialect)
    }

    fn next_row(&self, mut index: usize) -> Option<Row> {
        loop {
            let Parameter { declaration, access } = T::dictionary().parameters.get(index)?;
            if access.applies_to(self) {
                return Some(Row { index, declaration });
            }
            index += 1;
        }
    }

    fn read_row(&mut self, index: usize, args: &mut Args<'_>) -> Step {
        T::dictionary().parameters[index].access.read(self, args)
    }

    fn write_row(&self, index: usize, lines: &mut Lines) {
        T::dictionary().parameters[index].access.write(self, lines);
    }
}
