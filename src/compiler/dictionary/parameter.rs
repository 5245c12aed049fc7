//! One row of a dictionary.

use std::fmt;

use super::args::{Args, Description, Host, Step, WrongCount};
use super::field::Value;
use super::lines::Lines;
use super::naming::{Link, Naming, ResourceKind};
use super::rewrite::Successor;
use super::shape::{Shape, ValueType};
use crate::base::diagnostic::code::Code;
use crate::base::dialect::{Dialect, Dialects, EVERY_DIALECT};

pub(crate) enum Access<T> {
    /// A plain field of a user-defined type.
    Field { get: fn(&T) -> &dyn Value, get_mut: fn(&mut T) -> &mut dyn Value },
    Functions {
        shape: Shape,
        /// Tests whether an object has the row. It is `None` if every object does.
        applies: Option<fn(&T) -> bool>,
        read: fn(&mut T, &mut Args<'_>) -> Step,
        write: fn(&T, &mut Lines),
        /// Resets the value. It receives the keyword so that one function can serve several rows.
        clear: fn(&mut T, &str),
        /// Returns the names in the row's field, if the field holds nothing but names.
        links: fn(&T) -> &[Link],
    },
}

/// One property of a class: its name, description and type, and how to read and write it.
pub struct Parameter<T> {
    name: &'static str,
    description: &'static str,
    access: Access<T>,
    dialects: Dialects,
    /// For a deprecated row, the advice on what to write instead. `{}` stands for the values.
    replacement: Option<&'static str>,
    pub(crate) successor: Successor,
    shorthand: bool,
    repeated: bool,
    /// Whether OGRE accepts any text, and uses a default for text that it cannot parse.
    pub(crate) loose: bool,
    pub(crate) naming: Option<Naming>,
    wrong_count: WrongCount,
    /// Whether the stored value can grow with the statement, rather than having a fixed size.
    pub(crate) keeps_text: bool,
}

impl<T> Parameter<T> {
    /// Creates a parameter that reads and writes one field. [`Value`] lists the types that the
    /// field can have.
    pub const fn new(
        name: &'static str,
        description: &'static str,
        get: fn(&T) -> &dyn Value,
        get_mut: fn(&mut T) -> &mut dyn Value,
    ) -> Self {
        Self::with_access(name, description, Access::Field { get, get_mut })
    }

    pub(crate) const fn with_access(
        name: &'static str,
        description: &'static str,
        access: Access<T>,
    ) -> Self {
        let keeps_text = match &access {
            Access::Field { .. } => true,
            Access::Functions { shape, .. } => shape.is_unbounded(),
        };
        Self {
            keeps_text,
            name,
            description,
            access,
            dialects: EVERY_DIALECT,
            replacement: None,
            successor: Successor::Unknown,
            shorthand: false,
            repeated: false,
            loose: false,
            naming: None,
            wrong_count: WrongCount::EndsLine,
        }
    }

    /// Returns the parameter's keyword.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Returns a one-line description of the parameter.
    pub fn description(&self) -> &'static str {
        self.description.trim()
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
        self.dialects.contains(dialect)
    }

    /// Returns advice on what to do instead, if OGRE 14 warns that the parameter is deprecated.
    pub fn deprecation(&self) -> Option<String> {
        self.advice("...")
    }

    /// Returns whether the parameter is only another way to set values that other parameters hold.
    pub fn is_shorthand(&self) -> bool {
        self.shorthand
    }

    /// Returns whether each statement adds to the value instead of replacing it.
    pub fn is_repeated(&self) -> bool {
        self.repeated
    }

    pub(crate) fn is_deprecated(&self) -> bool {
        self.replacement.is_some()
    }

    pub(crate) fn advice(&self, values: &str) -> Option<String> {
        Some(self.replacement?.replace("{}", values))
    }

    pub(crate) fn declared_shape(&self) -> Option<&Shape> {
        if let Access::Functions { shape, .. } = &self.access { Some(shape) } else { None }
    }

    pub(crate) fn shape(&self, object: &T) -> Shape {
        match self.access {
            Access::Field { get, .. } => get(object).shape(),
            Access::Functions { shape, .. } => shape,
        }
    }

    pub(crate) fn applies_to(&self, object: &T) -> bool {
        match self.access {
            Access::Functions { applies: Some(applies), .. } => applies(object),
            _ => true,
        }
    }

    /// Returns the names in the row's field, or an empty slice if the field holds more than names.
    pub(crate) fn links<'o>(&self, object: &'o T) -> &'o [Link] {
        match self.access {
            Access::Field { .. } => &[],
            Access::Functions { links, .. } => links(object),
        }
    }

    /// Prepares a statement's values for [`Self::read`]. `dialect` is `None` in `Properties::set`.
    pub(crate) fn args<'a>(
        &self,
        words: &'a [&'a str],
        dialect: Option<Dialect>,
        host: &'a mut dyn Host,
    ) -> Args<'a> {
        Args::new(self.name, self.loose, self.naming, self.wrong_count, words, dialect, host)
    }

    /// Applies one statement to `object`.
    pub(crate) fn read(&self, object: &mut T, args: &mut Args<'_>) -> Step {
        match self.access {
            Access::Field { get_mut, .. } => get_mut(object).read_into(args),
            Access::Functions { read, .. } => read(object, args),
        }
    }

    /// Applies one statement as a script would, without reporting any diagnostics.
    pub(crate) fn replay(&self, object: &mut T, words: &[&str], dialect: Dialect) {
        struct Silent;
        impl Host for Silent {
            fn report(&mut self, _: Code, _: Option<usize>, _: &dyn Fn() -> Description) {}
        }
        let _ = self.read(object, &mut self.args(words, Some(dialect), &mut Silent));
    }

    pub(crate) fn write(&self, object: &T, lines: &mut Lines) {
        lines.start(self.name);
        match self.access {
            Access::Field { get, .. } => get(object).write_to(lines),
            Access::Functions { write, .. } => write(object, lines),
        }
    }

    pub(crate) fn text(&self, object: &T) -> String {
        let mut lines = Lines::default();
        self.write(object, &mut lines);
        lines.into_text()
    }

    pub(crate) fn clear(&self, object: &mut T) {
        match self.access {
            Access::Field { get_mut, .. } => get_mut(object).clear(),
            Access::Functions { clear, .. } => clear(object, self.name),
        }
    }
}

/// The modifiers that a row of `model!` can have.
impl<T> Parameter<T> {
    /// Sets the keyword, for a row whose keyword differs from the name of its field.
    pub(crate) const fn keyword(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Limits the row to these dialects.
    pub(crate) const fn only(self, dialects: Dialects) -> Self {
        Self { dialects, ..self }
    }

    /// Limits the row to the objects that pass `test`.
    pub(crate) const fn when(mut self, test: fn(&T) -> bool) -> Self {
        if let Access::Functions { applies, .. } = &mut self.access {
            *applies = Some(test);
        }
        self
    }

    /// Marks a row for which OGRE skips the rest of the block if the number of values is wrong.
    pub(crate) const fn miscount_ends_block(self) -> Self {
        Self { wrong_count: WrongCount::EndsBlock, ..self }
    }

    /// Marks a row for which OGRE reads the first value and does not look for more.
    pub(crate) const fn first_only(self) -> Self {
        Self { wrong_count: WrongCount::IgnoresSurplus, ..self }
    }

    /// Marks the row as deprecated. `replacement` says what to write instead, and `{}` in it stands
    /// for the values.
    pub(crate) const fn deprecated(self, replacement: &'static str) -> Self {
        Self { replacement: Some(replacement), ..self }
    }

    /// Makes the fix for a deprecated line replace its keyword with this one.
    pub(crate) const fn renamed_to(self, keyword: &'static str) -> Self {
        Self { successor: Successor::Keyword(keyword), ..self }
    }

    /// Makes the fix for a deprecated line remove the line.
    pub(crate) const fn removable(self) -> Self {
        Self { successor: Successor::Nothing, ..self }
    }

    /// Marks a row that only sets values that other rows hold. Such a row is never written.
    pub(crate) const fn shorthand(self) -> Self {
        Self { shorthand: true, ..self }
    }

    /// Marks a row for which each statement adds to the value.
    pub(crate) const fn repeated(self) -> Self {
        Self { repeated: true, ..self }
    }

    /// Sets whether OGRE accepts any text for the row. If it does, a bad value is only a warning.
    pub(crate) const fn loose(self, loose: bool) -> Self {
        Self { loose, ..self }
    }

    /// Declares that the values are names of files or definitions, which must exist by the time the
    /// object is used. Checks and lists of dependencies then include those names.
    #[must_use]
    pub const fn mentions(self, kind: ResourceKind) -> Self {
        Self { naming: Some(Naming::Mentions(kind)), ..self }
    }

    /// Declares that the value names a definition that must already exist.
    pub(crate) const fn requires(self, kind: ResourceKind) -> Self {
        Self { naming: Some(Naming::Requires(kind)), ..self }
    }

    /// Declares that the row names an image and sets the image's options.
    pub(crate) const fn declares_texture(self) -> Self {
        Self { naming: Some(Naming::Declares), ..self }
    }
}

impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parameter").field("name", &self.name).finish_non_exhaustive()
    }
}
