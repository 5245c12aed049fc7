//! Converting values to and from text.

use super::{Angle, Colour, Quaternion, number};

/// A type that OGRE converts to and from text. The trait is sealed.
///
/// | Type | Reads | Writes |
/// |---|---|---|
/// | `bool` | Any text that starts with one of the words below | `true` or `false` |
/// | `i32`, `u32`, `i64`, `u64` | The longest numeric prefix, wrapped to fit | Decimal |
/// | `f32`, `f64`, [`Angle`] | The longest numeric prefix | Six significant digits |
/// | `[f32; N]`, [`Quaternion`] | Exactly one number for each component | The numbers |
/// | `[[f32; N]; N]` | A matrix, row by row | The numbers, row by row |
/// | [`Colour`] | Three or four numbers | Four numbers |
/// | `Vec<String>` | Words | The words, joined by spaces |
///
/// The words for a `bool` are `true`, `yes`, `on`, `1`, `false`, `no`, `off` and `0`, in any case.
/// An integer that starts with `0x` is hexadecimal, and one that starts with `0` is octal.
pub trait Convert: sealed::Convert {}

impl<T: sealed::Convert> Convert for T {}

/// Parses a value as OGRE does. Returns `None` where OGRE would fall back to a default.
pub fn parse<T: Convert>(text: &str) -> Option<T> {
    T::from_text(text)
}

/// Formats a value as OGRE does.
pub fn format<T: Convert>(value: &T) -> String {
    value.to_text()
}

mod sealed {
    pub trait Convert: Sized {
        fn from_text(text: &str) -> Option<Self>;
        fn to_text(&self) -> String;
    }
}

macro_rules! convert {
    ($(
        $type:ty $([$size:ident])? : |$text:ident| $parse:expr, |$value:ident| $format:expr;
    )*) => {$(
        impl$(<const $size: usize>)? sealed::Convert for $type {
            fn from_text($text: &str) -> Option<Self> {
                $parse
            }

            fn to_text(&self) -> String {
                let $value = self;
                $format
            }
        }
    )*};
}

convert! {
    bool: |text| boolean(text), |value| value.to_string();
    i32: |text| parse::<i64>(text).map(|value| value as i32), |value| value.to_string();
    u32: |text| parse::<u64>(text).map(|value| value as u32), |value| value.to_string();
    i64: |text| number::integer(text).map(|(value, _)| number::signed(value)),
        |value| value.to_string();
    u64: |text| number::integer(text).map(|(value, _)| number::unsigned(value)),
        |value| value.to_string();
    f32: |text| parse::<f64>(text).map(|value| value as f32),
        |value| number::general((*value).into());
    f64: |text| number::real(text).map(|(value, _)| value), |value| number::general(*value);
    Angle: |text| parse(text).map(Angle::from_degrees), |angle| format(&angle.degrees());
    Quaternion: |text| parse(text).map(Quaternion::from_wxyz), |rotation| format(&rotation.wxyz());
    Colour: |text| colour(text), |colour| format(&colour.rgba());
    Vec<String>: |text| Some(text.split_ascii_whitespace().map(String::from).collect()),
        |words| words.join(" ");
    [f32; N] [N]: |text| vector(text), |vector| join(vector);
    [[f32; N]; N] [N]: |text| matrix(text), |rows| join(rows.as_flattened());
}

fn colour(text: &str) -> Option<Colour> {
    vector::<4>(text).map(Colour::from).or_else(|| vector::<3>(text).map(Colour::from))
}

fn vector<const N: usize>(text: &str) -> Option<[f32; N]> {
    let mut vector = [0.0; N];
    fill(&mut vector, text)?;
    Some(vector)
}

fn matrix<const N: usize>(text: &str) -> Option<[[f32; N]; N]> {
    let mut rows = [[0.0; N]; N];
    fill(rows.as_flattened_mut(), text)?;
    Some(rows)
}

fn boolean(text: &str) -> Option<bool> {
    let starts_with =
        |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    if ["true", "yes", "on", "1"].into_iter().any(starts_with) {
        return Some(true);
    }
    ["false", "no", "off", "0"].into_iter().any(starts_with).then_some(false)
}

fn fill(reals: &mut [f32], text: &str) -> Option<()> {
    let mut words = text.split_ascii_whitespace();
    for real in reals {
        *real = parse(words.next()?)?;
    }
    words.next().is_none().then_some(())
}

fn join(reals: &[f32]) -> String {
    reals.iter().map(format).collect::<Vec<_>>().join(" ")
}
