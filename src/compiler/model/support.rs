//! Small pieces that the model's types share.

use std::fmt;

use crate::Span;
use crate::compiler::dictionary::args::{Args, Step};

/// State that is not part of an object's value. It is not compared, shown or written.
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

/// The location of a definition's header, or `None` if the definition was created in code.
pub(crate) type Origin = Transient<Option<Span>>;

impl Origin {
    pub(crate) fn at(header: Span) -> Self {
        Self(Some(header))
    }
}

/// Replaces the first entry of `list` for which `is_same` is true with `item`. If there is no such
/// entry, appends `item`.
pub(super) fn upsert<T>(
    list: &mut Vec<T>,
    item: T,
    args: &mut Args<'_>,
    is_same: impl Fn(&T, &T) -> bool,
) -> Step {
    match list.iter_mut().find(|known| is_same(known, &item)) {
        Some(known) => *known = item,
        None => {
            args.check_list_length(list.len() + 1)?;
            list.push(item);
        }
    }
    Ok(())
}
