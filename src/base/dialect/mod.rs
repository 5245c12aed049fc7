//! The supported versions of OGRE.
//!
//! Other modules never compare versions. They call a method of [`Dialect`] that is named after a
//! behaviour, or they use a set of [`Dialects`].

mod questions;

use std::fmt;
use std::str::FromStr;

use crate::base::source::UnknownName;

/// The version of OGRE whose behaviour the compiler reproduces. It parses from, and displays as,
/// `14`, `1.10` or `next`.
///
/// ```
/// use ogre_script::{Compiler, Dialect};
///
/// let text = "abstract material Base { technique { } }
///             material Wall : Base { technique Day { } }";
/// let techniques = |dialect| {
///     let compiled = Compiler::builder().dialect(dialect).build().compile_source(text);
///     compiled.material("Wall").unwrap().techniques().len()
/// };
/// assert_eq!((techniques(Dialect::V14), techniques(Dialect::V1_10)), (2, 1));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// OGRE 14, as of 14.5.2.
    #[default]
    V14,
    /// OGRE 1.6 to 1.11.1, as of 1.10.12. Gazebo Classic uses it.
    V1_10,
    /// Ogre-Next, as of 2.3.3. The new Gazebo renders with it.
    Next,
}

impl Dialect {
    /// The version that `upgrade` converts from, and the version that it converts to.
    pub(crate) const UPGRADE: (Self, Self) = (Self::V1_10, Self::V14);

    /// The dialect to suggest for a project that is full of datablocks and compositor nodes.
    pub(crate) const OF_DATABLOCKS: Self = Self::Next;

    pub(crate) const ALL: [Self; 3] = [Self::V14, Self::V1_10, Self::Next];

    #[cfg(feature = "project")]
    pub(crate) const OF_GAZEBO_CLASSIC: Self = Self::V1_10;

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::V14 => "14",
            Self::V1_10 => "1.10",
            Self::Next => "next",
        }
    }

    /// Returns the name of the engine, for use in messages.
    pub(crate) fn engine(self) -> &'static str {
        match self {
            Self::V14 => "OGRE 14",
            Self::V1_10 => "OGRE 1.10",
            Self::Next => "Ogre-Next",
        }
    }

    /// Returns `true` if users of this dialect can be expected to know a word that exists in
    /// `dialects`.
    ///
    /// Words that only Ogre-Next has are not suggested to other users, because they are everyday
    /// words, such as `load`, whose meaning in Ogre-Next those users would not know.
    pub(crate) fn may_suggest(self, dialects: Dialects) -> bool {
        dialects != NEXT || self == Self::Next
    }
}

/// A set of dialects, such as those that have a certain class, property or word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialects(u8);

pub(crate) const EVERY_DIALECT: Dialects = Dialects::of(&Dialect::ALL);
pub(crate) const OGRE_14: Dialects = Dialects::of(&[Dialect::V14]);
pub(crate) const OGRE_1_10: Dialects = Dialects::of(&[Dialect::V1_10]);
pub(crate) const NEXT: Dialects = Dialects::of(&[Dialect::Next]);
/// The original line of OGRE releases, from which Ogre-Next was forked.
pub(crate) const CLASSIC: Dialects = OGRE_14.and(OGRE_1_10);

impl Dialects {
    pub(crate) const fn and(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    const fn of(dialects: &[Dialect]) -> Self {
        match dialects {
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
            [] => Self(0),
        }
    }

    pub(crate) fn contains(self, dialect: Dialect) -> bool {
        self.0 & (1 << dialect as u8) != 0
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Dialect {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        Self::ALL
            .into_iter()
            .find(|dialect| dialect.name() == name)
            .ok_or_else(|| UnknownName::new(name, "14, 1.10 or next"))
    }
}
