//! Compact storage for fields that few objects set.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::compiler::dictionary::args::{Args, Step};
use crate::compiler::dictionary::field::Field;
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::dictionary::shape::Shape;

/// A field that takes only one word of memory until it is changed. It dereferences to a `T`, and
/// compares like one.
///
/// Most passes and texture units keep nearly all their defaults, so this makes a material a third
/// smaller.
#[derive(Clone)]
pub(crate) struct Rare<T>(Option<Box<T>>);

/// A type whose default value is available as a `'static` reference, such as a list or an option.
pub(crate) trait StaticDefault: Default + PartialEq + 'static {
    fn static_default() -> &'static Self;
}

impl<T: PartialEq + 'static> StaticDefault for Vec<T> {
    fn static_default() -> &'static Self {
        const { &Vec::new() }
    }
}

impl<T: PartialEq + 'static> StaticDefault for Option<T> {
    fn static_default() -> &'static Self {
        const { &None }
    }
}

impl<T: Default> Rare<T> {
    pub(crate) fn into_inner(self) -> T {
        self.0.map(|value| *value).unwrap_or_default()
    }
}

impl<T> Default for Rare<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: StaticDefault> From<T> for Rare<T> {
    fn from(value: T) -> Self {
        Self((value != *T::static_default()).then(|| Box::new(value)))
    }
}

impl<T: StaticDefault> Deref for Rare<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or_else(|| T::static_default())
    }
}

/// Borrowing the field mutably allocates its storage.
impl<T: StaticDefault> DerefMut for Rare<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

impl<'a, T: PartialEq + 'static> IntoIterator for &'a Rare<Vec<T>> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: StaticDefault> PartialEq for Rare<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: StaticDefault + fmt::Debug> fmt::Debug for Rare<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

impl<T: StaticDefault + Field> Field for Rare<T> {
    const SHAPE: Shape = T::SHAPE;

    fn take(args: &mut Args<'_>) -> Step<Self> {
        T::take(args).map(Self::from)
    }

    fn write(&self, lines: &mut Lines) {
        T::write(self, lines);
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        T::convert(args).map(Self::from)
    }
}

#[cfg(feature = "json")]
impl<T: StaticDefault + serde::Serialize> serde::Serialize for Rare<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

#[cfg(feature = "json")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Rare<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<T>()
    }
}
