//! How a row reaches its value in an object.

use super::args::{Args, Step};
use super::field::Value;
use super::lines::Lines;
use super::naming::Link;

pub(crate) enum Access<T: 'static> {
    /// A plain field of a caller's type.
    Field { get: fn(&T) -> &dyn Value, get_mut: fn(&mut T) -> &mut dyn Value },
    /// A row of one of the model's types.
    Functions {
        /// `None` for a row that every object has.
        applies: Option<fn(&T) -> bool>,
        read: fn(&mut T, &mut Args<'_>) -> Step,
        write: fn(&T, &mut Lines),
        /// Takes the keyword, so that one function can serve several rows.
        clear: fn(&mut T, &str),
        /// `None` unless the row's field consists of names alone.
        links: Option<fn(&T) -> &[Link]>,
    },
    /// A row of a part that the object holds, such as the sampling of a texture unit.
    Part { part: &'static dyn PartAccess<T>, index: usize },
}

/// The methods of [`Access`] for the rows of one part. Each takes the row's index in that part.
pub(crate) trait PartAccess<T>: Sync {
    fn applies_to(&self, index: usize, object: &T) -> bool;
    fn read(&self, index: usize, object: &mut T, args: &mut Args<'_>) -> Step;
    fn write(&self, index: usize, object: &T, lines: &mut Lines);
    fn clear(&self, index: usize, object: &mut T, keyword: &str);
    fn links<'o>(&self, index: usize, object: &'o T) -> &'o [Link];
}

// A derived implementation would ask for `T: Copy`.
impl<T> Clone for Access<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Access<T> {}

impl<T> Access<T> {
    pub(crate) fn applies_to(&self, object: &T) -> bool {
        match *self {
            Self::Functions { applies: Some(applies), .. } => applies(object),
            Self::Part { part, index } => part.applies_to(index, object),
            _ => true,
        }
    }

    pub(crate) fn read(&self, object: &mut T, args: &mut Args<'_>) -> Step {
        match *self {
            Self::Field { get_mut, .. } => get_mut(object).read_into(args),
            Self::Functions { read, .. } => read(object, args),
            Self::Part { part, index } => part.read(index, object, args),
        }
    }

    pub(crate) fn write(&self, object: &T, lines: &mut Lines) {
        match *self {
            Self::Field { get, .. } => get(object).write_to(lines),
            Self::Functions { write, .. } => write(object, lines),
            Self::Part { part, index } => part.write(index, object, lines),
        }
    }

    pub(crate) fn clear(&self, object: &mut T, keyword: &str) {
        match *self {
            Self::Field { get_mut, .. } => get_mut(object).clear(),
            Self::Functions { clear, .. } => clear(object, keyword),
            Self::Part { part, index } => part.clear(index, object, keyword),
        }
    }

    pub(crate) fn links<'o>(&self, object: &'o T) -> &'o [Link] {
        match *self {
            Self::Functions { links: Some(links), .. } => links(object),
            Self::Part { part, index } => part.links(index, object),
            _ => &[],
        }
    }
}
