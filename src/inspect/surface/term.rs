//! Arithmetic on the colours that a surface can represent. An operation returns `None` if its
//! result cannot be represented.

use super::{BLACK, Rgb};

/// A constant colour, optionally multiplied by one texture.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) factor: Rgb,
    /// The index of the texture unit.
    pub(super) texture: Option<usize>,
}

impl Term {
    pub(super) const ZERO: Self = Self::plain(BLACK);
    pub(super) const ONE: Self = Self::plain([1.0; 3]);

    pub(super) const fn plain(factor: Rgb) -> Self {
        Self { factor, texture: None }
    }

    pub(super) fn is_zero(self) -> bool {
        self.factor == BLACK
    }

    pub(super) fn tinted(self, tint: Rgb) -> Self {
        Self { factor: std::array::from_fn(|at| self.factor[at] * tint[at]), ..self }
    }

    pub(super) fn plus(self, other: Self) -> Option<Self> {
        if self.is_zero() || other.is_zero() {
            return Some(if self.is_zero() { other } else { self });
        }
        let factor = std::array::from_fn(|at| self.factor[at] + other.factor[at]);
        (self.texture == other.texture).then_some(Self { factor, ..self })
    }

    fn times(self, other: Self) -> Option<Self> {
        if self.is_zero() || other.is_zero() {
            return Some(Self::ZERO);
        }
        (self.texture.is_none() || other.texture.is_none()).then_some(Self {
            texture: self.texture.or(other.texture),
            ..self.tinted(other.factor)
        })
    }
}

/// A colour of the form `lit * lighting + constant`, where `lighting` is the result of lighting.
#[derive(Clone, Copy)]
pub(super) struct Mix {
    pub(super) lit: Term,
    pub(super) constant: Term,
}

impl Mix {
    pub(super) const LIT: Self = Self { lit: Term::ONE, constant: Term::ZERO };

    pub(super) fn grey(value: f32) -> Self {
        Term::plain([value; 3]).into()
    }

    pub(super) fn has_texture(self) -> bool {
        [self.lit, self.constant].iter().any(|term| term.texture.is_some() && !term.is_zero())
    }

    pub(super) fn scaled(self, by: f32) -> Self {
        Self { lit: self.lit.tinted([by; 3]), constant: self.constant.tinted([by; 3]) }
    }

    pub(super) fn plus(self, other: Self) -> Option<Self> {
        Some(Self { lit: self.lit.plus(other.lit)?, constant: self.constant.plus(other.constant)? })
    }

    pub(super) fn minus(self, other: Self) -> Option<Self> {
        self.plus(other.scaled(-1.0))
    }

    pub(super) fn times(self, other: Self) -> Option<Self> {
        if !self.lit.is_zero() && !other.lit.is_zero() {
            return None;
        }
        let lit = self.lit.times(other.constant)?.plus(self.constant.times(other.lit)?)?;
        Some(Self { lit, constant: self.constant.times(other.constant)? })
    }

    /// Returns `self * share + other * (1 - share)`.
    pub(super) fn blended(self, other: Self, share: Self) -> Option<Self> {
        self.times(share)?.plus(other.times(Self::grey(1.0).minus(share)?)?)
    }

    /// Clamps the result of a layer. A plain colour is limited to the range 0 to 1. Any other
    /// colour gives `None` if it has a negative factor.
    pub(super) fn clamped(self) -> Option<Self> {
        if self.lit.is_zero() && !self.has_texture() {
            return Some(
                Term::plain(self.constant.factor.map(|value| value.clamp(0.0, 1.0))).into(),
            );
        }
        [self.lit.factor, self.constant.factor]
            .as_flattened()
            .iter()
            .all(|&value| value >= 0.0)
            .then_some(self)
    }
}

impl From<Term> for Mix {
    fn from(constant: Term) -> Self {
        Self { lit: Term::ZERO, constant }
    }
}
