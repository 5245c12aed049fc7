//! What a row says about its property, apart from how to reach the value in an object.

use super::args::{Args, Host, WrongCount};
use super::naming::Naming;
use super::rewrite::Successor;
use super::shape::Shape;
use crate::base::dialect::{Dialect, Dialects, EVERY_DIALECT};

/// The keyword, the syntax and the quirks of a property.
#[derive(Clone, Copy)]
pub(crate) struct Declaration {
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    /// The syntax of the values. For a caller's field, only the field's value knows the true one.
    pub(crate) shape: Shape,
    /// Whether this is a plain field of a caller's type.
    pub(crate) is_field: bool,
    pub(super) dialects: Dialects,
    /// What to write instead, if the property is deprecated. `{}` stands for the values.
    pub(super) replacement: Option<&'static str>,
    pub(crate) successor: Successor,
    pub(super) shorthand: bool,
    pub(super) repeated: bool,
    /// Whether OGRE takes any text, and uses a default for text that it cannot read.
    pub(crate) loose: bool,
    pub(crate) naming: Option<Naming>,
    pub(super) wrong_count: WrongCount,
    /// Whether the stored value can grow with the statement, rather than have a fixed size.
    pub(crate) keeps_text: bool,
}

impl Declaration {
    pub(crate) const fn new(name: &'static str, description: &'static str, shape: Shape) -> Self {
        Self {
            name,
            description,
            shape,
            is_field: false,
            dialects: EVERY_DIALECT,
            replacement: None,
            successor: Successor::Unknown,
            shorthand: false,
            repeated: false,
            loose: false,
            naming: None,
            wrong_count: WrongCount::EndsLine,
            keeps_text: shape.is_unbounded(),
        }
    }

    pub(crate) const fn of_field(name: &'static str, description: &'static str) -> Self {
        let any_words = Shape::Repeated(&Shape::Text("value"));
        Self { is_field: true, ..Self::new(name, description, any_words) }
    }

    pub(crate) const fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn description(&self) -> &'static str {
        self.description.trim()
    }

    pub(crate) fn exists_in(&self, dialect: Dialect) -> bool {
        self.dialects.contains(dialect)
    }

    pub(crate) fn is_shorthand(&self) -> bool {
        self.shorthand
    }

    pub(crate) fn is_repeated(&self) -> bool {
        self.repeated
    }

    pub(crate) fn is_deprecated(&self) -> bool {
        self.replacement.is_some()
    }

    /// Returns what to write instead of a deprecated line with these values.
    pub(crate) fn advice(&self, values: &str) -> Option<String> {
        Some(self.replacement?.replace("{}", values))
    }

    /// Prepares a statement's values for reading. `dialect` is `None` in `Properties::set`.
    pub(crate) fn args<'a>(
        &self,
        words: &'a [&'a str],
        dialect: Option<Dialect>,
        host: &'a mut dyn Host,
    ) -> Args<'a> {
        Args::new(self.name, self.loose, self.naming, self.wrong_count, words, dialect, host)
    }
}
