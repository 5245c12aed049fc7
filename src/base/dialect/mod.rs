//! The OGRE versions. Other modules never compare them: they ask a question, or name a set.

mod questions;

use std::fmt;
use std::str::FromStr;

use crate::base::source::UnknownName;

/// The OGRE version whose results to give. It parses from, and displays as, `14`, `1.10` or
/// `next`.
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
    /// Ogre-Next, as of 2.3.3. New Gazebo draws with it.
    Next,
}

impl Dialect {
    /// The version that `upgrade` starts from, and the one that it leads to.
    pub(crate) const UPGRADE: (Self, Self) = (Self::V1_10, Self::V14);

    /// What a project that is full of datablocks and compositor nodes is meant for.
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

    /// What messages call the engine.
    pub(crate) fn engine(self) -> &'static str {
        match self {
            Self::V14 => "OGRE 14",
            Self::V1_10 => "OGRE 1.10",
            Self::Next => "Ogre-Next",
        }
    }

    /// Whether its users can be expected to know a word of these dialects. Ogre-Next's own words
    /// are too common, and too foreign, to be offered as advice to anybody else.
    pub(crate) fn has_heard_of(self, dialects: Dialects) -> bool {
        dialects != NEXT || self == Self::Next
    }
}

/// The dialects that have a class, a property or a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialects(u8);

pub(crate) const EVERY_DIALECT: Dialects = Dialects::of(&Dialect::ALL);
pub(crate) const OGRE_14: Dialects = Dialects::of(&[Dialect::V14]);
pub(crate) const OGRE_1_10: Dialects = Dialects::of(&[Dialect::V1_10]);
pub(crate) const NEXT: Dialects = Dialects::of(&[Dialect::Next]);
/// The branch of the engine that Ogre-Next left.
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
