//! The syntax of a property's values. Messages, the property reference and the test generators all
//! use it.

use crate::base::sorting::IndirectSort;
use std::fmt;

/// The syntax of a property's values.
///
/// The string in each of the first four variants is the value's name in the property reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Bool(&'static str),
    /// An integer, with the largest value that fits.
    Integer(&'static str, u32),
    Real(&'static str),
    Text(&'static str),
    Words(&'static [&'static str]),
    Sequence(&'static [Shape]),
    Choice(&'static [Shape]),
    Optional(&'static Shape),
    /// One or more repetitions.
    Repeated(&'static Shape),
}

/// The maximum number of words that a message lists in full.
const MAX_WORDS_LISTED: usize = 16;

impl Shape {
    /// The name of a file or of a definition.
    pub(crate) const NAME: Self = Self::Text("name");

    pub(crate) const BOOLEANS: &[&str] = &["on", "off", "true", "false", "yes", "no"];

    /// Returns the largest number of values that the shape accepts.
    pub(crate) const fn most(&self) -> usize {
        let (Self::Sequence(parts) | Self::Choice(parts)) = self else {
            return match self {
                Self::Optional(inner) => inner.most(),
                Self::Repeated(_) => usize::MAX,
                _ => 1,
            };
        };
        let (mut index, mut most) = (0, 0_usize);
        while index < parts.len() {
            let part = parts[index].most();
            most = match self {
                Self::Sequence(_) => most.saturating_add(part),
                _ if part > most => part,
                _ => most,
            };
            index += 1;
        }
        most
    }

    /// Returns whether the shape accepts free text or an unlimited number of values.
    pub(crate) const fn is_unbounded(&self) -> bool {
        let mut parts = match *self {
            Self::Text(_) | Self::Repeated(_) => return true,
            Self::Optional(inner) => return inner.is_unbounded(),
            Self::Sequence(parts) | Self::Choice(parts) => parts,
            _ => return false,
        };
        while let [part, rest @ ..] = parts {
            if part.is_unbounded() {
                return true;
            }
            parts = rest;
        }
        false
    }

    /// Returns every fixed word that can occur in the shape.
    pub(crate) fn words(&self) -> Vec<&'static str> {
        match *self {
            Self::Bool(_) => Self::BOOLEANS.to_vec(),
            Self::Words(words) => words.to_vec(),
            Self::Sequence(parts) | Self::Choice(parts) => {
                parts.iter().flat_map(Self::words).collect()
            }
            Self::Optional(inner) | Self::Repeated(inner) => inner.words(),
            _ => Vec::new(),
        }
    }

    /// Describes the expected value in a phrase, such as "a whole number".
    pub(crate) fn describe(&self) -> String {
        match *self {
            Self::Bool(_) => "`on` or `off`".to_owned(),
            Self::Integer(..) => "a whole number".to_owned(),
            Self::Real(_) => "a number".to_owned(),
            Self::Text(name) => format!("a {name}"),
            Self::Words([word]) => format!("`{word}`"),
            Self::Words(words) if words.len() <= MAX_WORDS_LISTED => {
                format!("one of `{}`", words.join("`, `"))
            }
            Self::Words(words) => format!("a word such as `{}`", words[0]),
            Self::Choice(parts) => {
                parts.iter().map(Self::describe).collect::<Vec<_>>().join(", or ")
            }
            Self::Sequence(parts) => parts.first().map(Self::describe).unwrap_or_default(),
            Self::Optional(inner) | Self::Repeated(inner) => inner.describe(),
        }
    }

    /// Writes the shape as a manual would. If `nested` is true, alternatives are put in
    /// parentheses.
    fn write(&self, f: &mut fmt::Formatter<'_>, nested: bool) -> fmt::Result {
        let (open, close) = if nested { ("(", ")") } else { ("", "") };
        let join = |f: &mut fmt::Formatter<'_>, parts: &[Self], separator, nested| {
            parts.iter().enumerate().try_for_each(|(index, part)| {
                f.write_str(if index == 0 { "" } else { separator })?;
                part.write(f, nested)
            })
        };
        match *self {
            Self::Bool(name) | Self::Integer(name, _) | Self::Real(name) | Self::Text(name) => {
                write!(f, "<{name}>")
            }
            Self::Words([word]) => f.write_str(word),
            Self::Words(words) if words.len() > MAX_WORDS_LISTED && !f.alternate() => {
                write!(f, "{open}{}|...{close}", words[..2].join("|"))
            }
            Self::Words(words) => write!(f, "{open}{}{close}", words.join("|")),
            Self::Sequence(parts) => join(f, parts, " ", true),
            Self::Choice(parts) => f
                .write_str(open)
                .and_then(|()| join(f, parts, " | ", false))
                .and_then(|()| f.write_str(close)),
            Self::Optional(inner) => f
                .write_str("[")
                .and_then(|()| inner.write(f, false))
                .and_then(|()| f.write_str("]")),
            Self::Repeated(inner) => inner.write(f, true).and_then(|()| f.write_str("...")),
        }
    }
}

/// The syntax of a parameter's value.
///
/// It displays as a manual would show it, such as `<r> <g> <b> [<a>] | vertexcolour`. Long lists
/// of words are cut short unless the format is `{:#}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueType(pub(crate) Shape);

impl ValueType {
    /// Returns the fixed words that the value can contain, such as the words of an enumeration, in
    /// alphabetical order.
    pub fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        let mut words = self.0.words();
        words.indirect_sort();
        words.dedup();
        words.into_iter()
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f, false)
    }
}
