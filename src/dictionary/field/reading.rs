//! Taking typed values from a statement, and putting them into lines.

use super::Field;
use crate::Dialect;
use crate::dictionary::args::{Args, Step};
use crate::dictionary::lines::Lines;

impl Args<'_> {
    #[inline]
    pub(crate) fn next<F: Field>(&mut self) -> Step<F> {
        F::take(self)
    }

    #[inline]
    pub(crate) fn optional<F: Field>(&mut self) -> Step<Option<F>> {
        if self.peek().is_some() { self.next().map(Some) } else { Ok(None) }
    }

    /// The next value, or in a dialect that carries on after a bad one, `substitute`.
    pub(crate) fn next_or<F: Field>(&mut self, substitute: F) -> Step<F> {
        self.next().or_else(|stop| {
            if self.has(Dialect::substitutes_bad_words) { Ok(substitute) } else { Err(stop) }
        })
    }

    /// Reads the whole statement into `field`.
    #[inline]
    pub(crate) fn assign<F: Field>(&mut self, field: &mut F) -> Step {
        *field = self.whole()?;
        Ok(())
    }

    /// Like [`Self::assign`], where OGRE takes anything that it does not know for `otherwise`.
    pub(crate) fn assign_or<F: Field>(&mut self, field: &mut F, otherwise: F) -> Step {
        *field = self.whole().unwrap_or(otherwise);
        Ok(())
    }

    #[inline]
    pub(crate) fn whole<F: Field>(&mut self) -> Step<F> {
        if self.is_loose() {
            return F::convert(self);
        }
        self.at_most(const { F::SHAPE.most() })?;
        self.next()
    }
}

impl Lines {
    pub(crate) fn put(&mut self, value: &impl Field) -> &mut Self {
        value.write(self);
        self
    }
}
