//! The field types that a user-defined dictionary can have.

use super::Field;
use crate::base::text::{Angle, Colour};
use crate::compiler::dictionary::args::{Args, Step};
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::dictionary::shape::Shape;

/// A type that the field of a [`Parameter::new`](crate::dictionary::Parameter::new) can have.
///
/// These are `bool`, `u8`, `u16`, `u32`, `i32`, `f32`, `[f32; N]`, [`Angle`], [`Colour`], `String`,
/// any [`Choice`], and a `Vec` or `Option` of one of these types. The trait is sealed.
pub trait Value: Erased {}

impl<F: Field + Zeroed> Value for F {}

/// An enumeration of your own, whose values are words in a script.
///
/// ```
/// #[derive(Clone, Copy, PartialEq)]
/// enum Channel {
///     Music,
///     Effects,
/// }
///
/// impl ogre_script::dictionary::Choice for Channel {
///     const WORDS: &[&str] = &["music", "effects"];
///     const VALUES: &[Self] = &[Self::Music, Self::Effects];
/// }
/// ```
pub trait Choice: Copy + PartialEq + 'static {
    /// The word for each value in a script.
    const WORDS: &'static [&'static str];
    /// The values, in the same order as [`Self::WORDS`].
    const VALUES: &'static [Self];
}

impl<C: Choice> Field for C {
    const SHAPE: Shape = {
        assert!(C::WORDS.len() == C::VALUES.len(), "each value needs one word");
        Shape::Words(C::WORDS)
    };

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let word = args.word(&Self::SHAPE)?;
        let place = C::WORDS.iter().position(|known| *known == word);
        place.map(|place| C::VALUES[place]).ok_or_else(|| args.invalid(&Self::SHAPE))
    }

    fn write(&self, lines: &mut Lines) {
        if let Some(place) = C::VALUES.iter().position(|value| value == self) {
            lines.word(C::WORDS[place]);
        }
    }
}

impl<C: Choice> Zeroed for C {
    const ZERO: Self = C::VALUES[0];
}

pub trait Erased {
    fn shape(&self) -> Shape;
    fn read_into(&mut self, args: &mut Args<'_>) -> Step;
    fn write_to(&self, lines: &mut Lines);
    fn clear(&mut self);
}

impl<F: Field + Zeroed> Erased for F {
    fn shape(&self) -> Shape {
        F::SHAPE
    }

    fn read_into(&mut self, args: &mut Args<'_>) -> Step {
        args.assign(self)
    }

    fn write_to(&self, lines: &mut Lines) {
        self.write(lines);
    }

    fn clear(&mut self) {
        *self = F::ZERO;
    }
}

/// A substitute for `Default`, which is not implemented for arrays of every length.
pub trait Zeroed {
    const ZERO: Self;
}

macro_rules! zeroed {
    ($($(<$($generic:ident)+ $(: $bound:ty)?>)? for $type:ty = $zero:expr;)*) => {$(
        impl$(<$($generic)+ $(: $bound)?>)? Zeroed for $type {
            const ZERO: Self = $zero;
        }
    )*};
}

zeroed! {
    for bool = false;
    for u8 = 0;
    for u16 = 0;
    for u32 = 0;
    for i32 = 0;
    for f32 = 0.0;
    for Angle = Angle::from_degrees(0.0);
    for Colour = Colour::BLACK;
    for String = String::new();
    <const N: usize> for [f32; N] = [0.0; N];
    <F> for Option<F> = None;
    <F> for Vec<F> = Vec::new();
}
