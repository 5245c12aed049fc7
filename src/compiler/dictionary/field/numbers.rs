//! Numbers, angles, vectors and colours, with a warning where OGRE misreads one.

use smallvec::SmallVec;

use super::{Field, Zeroed, convert_scalar};
use crate::Dialect;
use crate::base::diagnostic::{Quoted, code};
use crate::base::text::{Angle, Colour, number};
use crate::compiler::dictionary::args::{Args, Step, Stop};
use crate::compiler::dictionary::lines::Lines;
use crate::compiler::dictionary::rewrite::Rewrite;
use crate::compiler::dictionary::shape::Shape;

/// Reads a vector for a loose row. The words are split again at spaces, and one bad component makes
/// the whole vector zero.
fn convert_vector<F: Field + Zeroed>(args: &mut Args<'_>) -> Step<F> {
    let exactly = |args: &mut Args<'_>| {
        if args.has(Dialect::converts_leading_numbers) {
            return F::take(args).inspect(|_| args.ignore_rest()).unwrap_or(F::ZERO);
        }
        args.at_most(const { F::SHAPE.most() }).and_then(|()| F::take(args)).unwrap_or(F::ZERO)
    };
    if args.len() >= 3 {
        return Ok(exactly(args));
    }
    let words: SmallVec<[&str; 4]> =
        args.rest().iter().flat_map(|word| word.split_ascii_whitespace()).collect();
    Ok(exactly(&mut args.with_words(&words)))
}

/// Checks `rest`, the text that follows the number in `word`.
///
/// Scripts often have numbers such as `0.5f` or `1,`, so this warns only if digits are lost.
#[cold]
fn check_suffix(
    args: &mut Args<'_>,
    word: &str,
    rest: &str,
    shape: &Shape,
    value: &dyn std::fmt::Display,
) -> Step {
    if !args.in_script() {
        return Err(args.invalid(shape));
    }
    let has_decimal_comma = |word: &str| word.matches(',').count() == 1 && !word.contains('.');
    let loses_digits = |rest: &str| rest.contains(|digit| matches!(digit, '1'..='9'));
    // One warning is enough for all the misread numbers on a line.
    if rest.split("//").next().is_some_and(loses_digits) && args.is_first_misreading() {
        let values = args.words();
        args.warn(code::MISREAD_NUMBER, Some(args.position() - 1), &|| {
            let help = match shape {
                Shape::Real(_) if has_decimal_comma(word) => {
                    let mend = |word: &&str| {
                        word.replace(',', if has_decimal_comma(word) { "." } else { "," })
                    };
                    let mended = values.iter().map(mend).collect::<Vec<_>>().join(" ");
                    format!("use a decimal point: {}", Quoted(&mended))
                }
                Shape::Integer(_, 255) if word.starts_with("0.") => {
                    "this takes a whole number from 0 to 255, not a fraction".to_owned()
                }
                Shape::Integer(..) if rest.starts_with(['.', ',', 'e', 'E', '8', '9']) => {
                    "this takes a whole number, without leading zeros".to_owned()
                }
                _ => "separate numbers with spaces".to_owned(),
            };
            (format!("OGRE reads {} as {value}", Quoted(word)), help)
        });
        if matches!(shape, Shape::Real(_)) && has_decimal_comma(word) {
            let with_commas = values.iter().enumerate().filter(|(_, word)| has_decimal_comma(word));
            let mend = |(at, word): (usize, &&str)| Rewrite::Value(at, word.replace(',', "."));
            args.offer_guess_with_edits(&|| with_commas.clone().map(mend).collect());
        }
    }
    Ok(())
}

#[cold]
fn check_plus_sign(args: &mut Args<'_>, word: &str) -> Step {
    if !args.is_loose() || args.has(Dialect::converts_plus_sign) {
        return Ok(());
    }
    let at = args.position() - 1;
    args.warn(code::MISREAD_NUMBER, Some(at), &|| {
        let message = format!("Ogre-Next cannot read {} here, and uses a default", Quoted(word));
        (message, "remove the `+`".to_owned())
    });
    args.offer_guess(&|| Some(Rewrite::Value(at, word[1..].to_owned())));
    Err(Stop::Property)
}

impl Field for f64 {
    const SHAPE: Shape = Shape::Real("real");

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let word = args.word(&Self::SHAPE)?;
        if word.starts_with('+') {
            check_plus_sign(args, word)?;
        }
        let Some((value, rest)) = number::real(word) else {
            return Err(args.invalid(&Self::SHAPE));
        };
        if !rest.is_empty() {
            check_suffix(args, word, rest, &Self::SHAPE, &value)?;
        }
        Ok(value)
    }

    fn write(&self, lines: &mut Lines) {
        lines.bare(self);
    }
}

impl Field for f32 {
    const SHAPE: Shape = f64::SHAPE;

    fn take(args: &mut Args<'_>) -> Step<Self> {
        f64::take(args).map(|value| value as Self)
    }

    /// Writes as many digits as are needed to read back the same number.
    fn write(&self, lines: &mut Lines) {
        if *self == 0.0 || (1e-6..1e12).contains(&self.abs()) {
            lines.bare(self);
        } else {
            lines.bare(format_args!("{self:e}"));
        }
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        convert_scalar(args)
    }
}

/// Reads the next integer, and truncates it with `narrow` as OGRE's cast would.
pub(crate) fn integer<I: Into<i128> + Copy>(
    args: &mut Args<'_>,
    shape: &Shape,
    narrow: impl Fn(i128) -> I,
) -> Step<I> {
    let word = args.word(shape)?;
    if word.starts_with('+') {
        check_plus_sign(args, word)?;
    }
    let is_decimal = args.has(Dialect::reads_only_decimals);
    let number = if is_decimal { number::decimal(word) } else { number::integer(word) };
    let Some((written, rest)) = number else { return Err(args.invalid(shape)) };
    let value = narrow(written);
    let read: i128 = value.into();
    let is_octal =
        !is_decimal && word.starts_with('0') && written > 7 && !word.contains(['x', 'X']);
    // A mask of `-1` is meant to wrap around, so it gets no warning.
    let is_all_ones = written == -1 && read == u32::MAX.into() && args.in_script();
    if !rest.is_empty() {
        check_suffix(args, word, rest, shape, &read)?;
    } else if is_octal || (read != written && !is_all_ones) {
        let help =
            if is_octal { "a leading zero makes it octal" } else { "the number is out of range" };
        args.warn(code::MISREAD_NUMBER, Some(args.position() - 1), &|| {
            (format!("OGRE reads {} as {read}", Quoted(word)), help.to_owned())
        });
    }
    Ok(value)
}

macro_rules! integers {
    ($($type:ty: $convert:path),*) => {$(
        impl Field for $type {
            const SHAPE: Shape = Shape::Integer("integer", <$type>::MAX as u32);

            fn take(args: &mut Args<'_>) -> Step<Self> {
                integer(args, &Self::SHAPE, |value| $convert(value) as Self)
            }

            fn write(&self, lines: &mut Lines) {
                lines.bare(self);
            }

            fn convert(args: &mut Args<'_>) -> Step<Self> {
                convert_scalar(args)
            }
        }
    )*};
}

integers!(u8: number::unsigned, u16: number::unsigned, u32: number::unsigned, i32: number::signed);

impl Field for Angle {
    const SHAPE: Shape = Shape::Real("degrees");

    fn take(args: &mut Args<'_>) -> Step<Self> {
        args.next().map(Self::from_degrees)
    }

    fn write(&self, lines: &mut Lines) {
        self.degrees().write(lines);
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        convert_scalar(args)
    }
}

impl<const N: usize> Field for [f32; N] {
    const SHAPE: Shape = Shape::Sequence(&[f32::SHAPE; N]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let mut reals = [0.0; N];
        for real in &mut reals {
            *real = args.next()?;
        }
        Ok(reals)
    }

    fn write(&self, lines: &mut Lines) {
        for real in self {
            real.write(lines);
        }
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        convert_vector(args)
    }
}

impl Args<'_> {
    /// Reads a colour. A channel that cannot be read takes its value from `otherwise`.
    pub(crate) fn colour_or(&mut self, otherwise: Colour) -> Colour {
        let mut channels = otherwise.rgba();
        let count = self.count_in(&[3, 4]).map_or(0, |()| self.len());
        for channel in &mut channels[..count] {
            *channel = self.next().unwrap_or(*channel);
        }
        let [red, green, blue, alpha] = channels;
        Colour::new(red, green, blue, alpha)
    }
}

pub(crate) const RGB: Shape =
    Shape::Sequence(&[Shape::Real("r"), Shape::Real("g"), Shape::Real("b")]);

impl Field for Colour {
    const SHAPE: Shape = Shape::Sequence(&[RGB, Shape::Optional(&Shape::Real("a"))]);

    fn take(args: &mut Args<'_>) -> Step<Self> {
        let [red, green, blue] = args.next()?;
        Ok(Self::new(red, green, blue, args.optional()?.unwrap_or(1.0)))
    }

    fn write(&self, lines: &mut Lines) {
        if self.alpha() == 1.0 { self.rgb().write(lines) } else { self.rgba().write(lines) }
    }

    fn convert(args: &mut Args<'_>) -> Step<Self> {
        if args.has(Dialect::converts_leading_numbers) && args.len() > 1 {
            return Ok(args.colour_or(Self::BLACK));
        }
        convert_vector(args)
    }
}
