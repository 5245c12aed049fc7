//! Methods that read typed values from a statement and write them back as text.

use super::Field;
use crate::Dialect;
use crate::compiler::dictionary::args::{Args, Step};
use crate::compiler::dictionary::lines::Lines;

impl Args<'_> {
    pub(crate) fn next<F: Field>(&mut self) -> Step<F> {
        F::take(self)
    }

    pub(crate) fn optional<F: Field>(&mut self) -> Step<Option<F>> {
        if self.peek().is_some() { self.next().map(Some) } else { Ok(None) }
    }

    /// Reads the next value. If it is invalid and the dialect continues after a bad value, returns
    /// `substitute`.
    pub(crate) fn next_or<F: Field>(&mut self, substitute: F) -> Step<F> {
        self.next().or_else(|stop| {
            if self.has(Dialect::substitutes_bad_words) { Ok(substitute) } else { Err(stop) }
        })
    }

    /// Reads a value into each of `places` in turn, stopping at the first invalid value.
    pub(crate) fn fill<'p, F: Field + 'p>(
        &mut self,
        places: impl IntoIterator<Item = &'p mut F>,
    ) -> Step {
        places.into_iter().try_for_each(|place| self.next().map(|value| *place = value))
    }

    /// Reads the whole statement into `field`.
    pub(crate) fn assign<F: Field>(&mut self, field: &mut F) -> Step {
        *field = self.whole()?;
        Ok(())
    }

    /// Like [`Self::assign`], for a property where OGRE treats any unknown value as `otherwise`.
    pub(crate) fn assign_or<F: Field>(&mut self, field: &mut F, otherwise: F) -> Step {
        *field = self.whole().unwrap_or(otherwise);
        Ok(())
    }

    pub(crate) fn whole<F: Field>(&mut self) -> Step<F> {
        if self.is_loose() {
            return F::convert(self);
        }
        self.check_surplus(const { F::SHAPE.most() })?;
        self.next()
    }
}

impl Lines {
    pub(crate) fn put(&mut self, value: &impl Field) -> &mut Self {
        value.write(self);
        self
    }
}
