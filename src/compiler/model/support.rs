//! Small pieces that the model's types share.

use std::fmt;

use crate::Span;
use crate::compiler::dictionary::args::{Args, Step};

/// State that is no part of an object's value: it is not compared, shown or written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Transient<T>(pub(crate) T);

impl<T> PartialEq for Transient<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Transient<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("_")
    }
}

/// Where a definition came from: its header, unless it was made in code.
pub(crate) type Origin = Transient<Option<Span>>;

impl Origin {
    pub(crate) fn at(header: Span) -> Self {
        Self(Some(header))
    }
}

/// Adds `item` to `list`, in the place of the one that `is_same` picks if there is one.
pub(super) fn upsert<T>(
    list: &mut Vec<T>,
    item: T,
    args: &mut Args<'_>,
    is_same: impl Fn(&T, &T) -> bool,
) -> Step {
    match list.iter_mut().find(|known| is_same(known, &item)) {
        Some(known) => *known = item,
        None => {
            args.list_of(list.len() + 1)?;
            list.push(item);
        }
    }
    Ok(())
}
