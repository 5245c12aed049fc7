//! The types that a property's values can have, and how each is read and written.

mod numbers;
mod reading;
mod value;

pub(crate) use numbers::{RGB, integer};
use value::Zeroed;
pub use value::{Choice, Value};

use smol_str::{SmolStr, SmolStrBuilder};

use super::args::{Args, Step};
use super::lines::Lines;
use super::naming::Link;
use super::shape::Shape;
use crate::base::text;

pub trait Field: Sized {
    const SHAPE: Shape;

    /// Reads a value from the next words.
    fn take(args: &mut Args<'_>) -> Step<Self>;

    fn write(&self, lines: &mut Lines);

    /// Reads a whole statement as OGRE's `StringConverter` does, using a default for text that it
    /// cannot parse.
    fn convert(args: &mut Args<'_>) -> Step<Self> {
        args.at_most(Self::SHAPE.most())?;
        Self::take(args)
    }
}

/// Reads a scalar for a loose row. Only the start of the first word counts, and a bad value is
/// zero.
fn convert_scalar<F: Field + Zeroed>(args: &mut Args<'_>) -> Step<F> {
    let Ok(value) = F::take(args) else { return Ok(F::ZERO) };
    args.ignore_rest();
    Ok(value)
}

pub(crate) fn boolean(word: &str) -> Option<bool> {
    match word {
        "on" | "true" | "yes" => Some(true),
        "off" | "false" | "no" => Some(false),
        _ => None,
    }
}

impl Field for bool {
    const SHAPE: Shape = Shape::Bool("bool");

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let word = args.word(&Self::SHAPE)?;
        boolean(word)
            .or_else(|| if args.is_loose() { text::parse(word) } else { None })
            .ok_or_else(|| args.invalid(&Self::SHAPE))
    }

    fn write(&self, lines: &mut Lines) {
        lines.bare(if *self { "on" } else { "off" });
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        convert_scalar(args)
    }
}

/// Consumes the remaining words and joins them with spaces, which is how a loose row reads text.
pub(crate) fn joined(args: &mut Args<'_>) -> SmolStr {
    let words = args.rest();
    args.seek(args.len());
    let [first, rest @ ..] = words else { return SmolStr::default() };
    if rest.is_empty() {
        return SmolStr::new(first);
    }
    let mut text = SmolStrBuilder::new();
    text.push_str(first);
    for word in rest {
        text.push(' ');
        text.push_str(word);
    }
    text.finish()
}

impl Field for SmolStr {
    const SHAPE: Shape = Shape::Text("text");

    fn take(args: &mut Args<'_>) -> Step<Self> {
        args.word(&Self::SHAPE).map(Self::new)
    }

    fn write(&self, lines: &mut Lines) {
        lines.word(self);
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        Ok(joined(args))
    }
}

impl Field for Link {
    const SHAPE: Shape = Shape::NAME;

    fn take(args: &mut Args<'_>) -> Step<Self> {
        args.link()
    }

    fn write(&self, lines: &mut Lines) {
        lines.word(self);
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        let name = joined(args);
        Ok(args.link_to(0, &name))
    }
}

impl Field for String {
    const SHAPE: Shape = SmolStr::SHAPE;

    fn take(args: &mut Args<'_>) -> Step<Self> {
        args.word(&Self::SHAPE).map(Self::from)
    }

    fn write(&self, lines: &mut Lines) {
        lines.word(self);
    }
}

/// As in OGRE, an empty name means that there is no value.
impl<F: Field> Field for Option<F> {
    const SHAPE: Shape = F::SHAPE;

    fn take(args: &mut Args<'_>) -> Step<Self> {
        if matches!(F::SHAPE, Shape::Text(_)) && args.accept("") {
            Ok(None)
        } else {
            F::take(args).map(Some)
        }
    }

    fn write(&self, lines: &mut Lines) {
        if let Some(value) = self {
            value.write(lines);
        }
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        if matches!(F::SHAPE, Shape::Text(_)) && matches!(args.rest(), [] | [""]) {
            Ok(None)
        } else {
            F::convert(args).map(Some)
        }
    }
}

/// A bad value is reported and skipped.
impl<F: Field> Field for Vec<F> {
    const SHAPE: Shape = Shape::Repeated(&F::SHAPE);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        Ok(std::iter::from_fn(|| args.optional().transpose()).flatten().collect())
    }

    fn write(&self, lines: &mut Lines) {
        for value in self {
            value.write(lines);
        }
    }
}
