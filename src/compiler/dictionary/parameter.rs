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
    /// A plain field of a caller's type.
    Field { get: fn(&T) -> &dyn Value, get_mut: fn(&mut T) -> &mut dyn Value },
    Functions {
        shape: Shape,
        /// `None` for a row that every value has.
        applies: Option<fn(&T) -> bool>,
        read: fn(&mut T, &mut Args<'_>) -> Step,
        write: fn(&T, &mut Lines),
        /// Takes the keyword, so that one function can serve several rows.
        clear: fn(&mut T, &str),
        /// The names in the row's field, if it holds nothing else.
        links: fn(&T) -> &[Link],
    },
}

/// One property of a class: its name, description and type, and how to read and write it.
pub struct Parameter<T> {
    name: &'static str,
    description: &'static str,
    access: Access<T>,
    dialects: Dialects,
    /// What to write instead. `{}` stands for the values.
    replacement: Option<&'static str>,
    pub(crate) successor: Successor,
    shorthand: bool,
    repeated: bool,
    /// Whether OGRE takes any text, with a default for what it cannot read.
    pub(crate) loose: bool,
    pub(crate) naming: Option<Naming>,
    wrong_count: WrongCount,
    /// Whether what it stores can grow with the statement, rather than fit a field.
    pub(crate) keeps_text: bool,
}

impl<T> Parameter<T> {
    /// A parameter that stands for a field. [`Value`] lists the types that it can have.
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

    /// The keyword.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What the parameter means, in a line.
    pub fn description(&self) -> &'static str {
        self.description.trim()
    }

    /// The form of the value.
    pub fn value_type(&self) -> ValueType
    where
        T: Default,
    {
        ValueType(self.shape(&T::default()))
    }

    /// Whether scripts of this dialect have the parameter.
    pub fn exists_in(&self, dialect: Dialect) -> bool {
        self.dialects.contains(dialect)
    }

    /// If OGRE 14 warns about the parameter, what to do instead.
    pub fn deprecation(&self) -> Option<String> {
        self.advice("...")
    }

    /// Whether this only spells, in another way, what other parameters hold.
    pub fn is_shorthand(&self) -> bool {
        self.shorthand
    }

    /// Whether each statement adds to the value rather than replaces it.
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

    /// The names that the row holds, if its field is made of names alone.
    pub(crate) fn links<'o>(&self, object: &'o T) -> &'o [Link] {
        match self.access {
            Access::Field { .. } => &[],
            Access::Functions { links, .. } => links(object),
        }
    }

    /// A statement's values, ready to be [read](Self::read). `dialect` is `None` in `set`.
    pub(crate) fn args<'a>(
        &self,
        words: &'a [&'a str],
        dialect: Option<Dialect>,
        host: &'a mut dyn Host,
    ) -> Args<'a> {
        Args::new(self.name, self.loose, self.naming, self.wrong_count, words, dialect, host)
    }

    /// Applies one statement.
    pub(crate) fn read(&self, object: &mut T, args: &mut Args<'_>) -> Step {
        match self.access {
            Access::Field { get_mut, .. } => get_mut(object).read_into(args),
            Access::Functions { read, .. } => read(object, args),
        }
    }

    /// Applies one statement as a script would, and reports nothing.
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
    /// The word in scripts, if that is not the name of the field.
    pub(crate) const fn keyword(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The dialects that have it.
    pub(crate) const fn only(self, dialects: Dialects) -> Self {
        Self { dialects, ..self }
    }

    /// Only the values that pass the test have it.
    pub(crate) const fn when(mut self, test: fn(&T) -> bool) -> Self {
        if let Access::Functions { applies, .. } = &mut self.access {
            *applies = Some(test);
        }
        self
    }

    /// After a wrong number of values, OGRE skips the rest of the block.
    pub(crate) const fn counted(self) -> Self {
        Self { wrong_count: WrongCount::EndsBlock, ..self }
    }

    /// OGRE reads the first value, and does not look for more.
    pub(crate) const fn first_only(self) -> Self {
        Self { wrong_count: WrongCount::IgnoresSurplus, ..self }
    }

    /// What to write instead. `{}` stands for the values.
    pub(crate) const fn deprecated(self, replacement: &'static str) -> Self {
        Self { replacement: Some(replacement), ..self }
    }

    /// A deprecated line is mended by giving it this keyword.
    pub(crate) const fn now_called(self, keyword: &'static str) -> Self {
        Self { successor: Successor::Keyword(keyword), ..self }
    }

    /// A deprecated line is mended by removing it.
    pub(crate) const fn removable(self) -> Self {
        Self { successor: Successor::Nothing, ..self }
    }

    /// It only sets what other rows hold, and so is never written.
    pub(crate) const fn shorthand(self) -> Self {
        Self { shorthand: true, ..self }
    }

    /// Each statement adds to the value.
    pub(crate) const fn repeated(self) -> Self {
        Self { repeated: true, ..self }
    }

    /// OGRE takes any text, so a fault is only a warning.
    pub(crate) const fn loose(self, loose: bool) -> Self {
        Self { loose, ..self }
    }

    /// Says that the values name files or definitions, which are needed once the object is used.
    /// Checks and lists of dependencies then see them.
    #[must_use]
    pub const fn mentions(self, kind: ResourceKind) -> Self {
        Self { naming: Some(Naming::Mentions(kind)), ..self }
    }

    /// It names a definition that must have been made already.
    pub(crate) const fn requires(self, kind: ResourceKind) -> Self {
        Self { naming: Some(Naming::Requires(kind)), ..self }
    }

    /// It names an image, and gives it its options.
    pub(crate) const fn declares_texture(self) -> Self {
        Self { naming: Some(Naming::Declares), ..self }
    }
}

impl<T> fmt::Debug for Parameter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parameter").field("name", &self.name).finish_non_exhaustive()
    }
}
