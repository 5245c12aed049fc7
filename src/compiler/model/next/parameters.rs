//! How a datablock reads its parameters. Ogre-Next passes them to the datablock as text, and hardly
//! any value is rejected.

use crate::base::text::{is_number, number};
use crate::compiler::model::prelude::*;

words! {
    /// How a layer is blended with the layers below it.
    pub enum LayerBlendMode {
        NormalNonPremul = "NormalNonPremul", NormalPremul = "NormalPremul", Add = "Add",
        Subtract = "Subtract", Multiply = "Multiply", Multiply2x = "Multiply2x", Screen = "Screen",
        Overlay = "Overlay", Lighten = "Lighten", Darken = "Darken", GrainExtract = "GrainExtract",
        GrainMerge = "GrainMerge", Difference = "Difference",
    }
}

pub(crate) const LAST_UV_SET: u8 = 7;
pub(super) const UV_SET: Shape = Integer("uv_set", LAST_UV_SET as u32);

/// Splits any values that contain spaces, as Ogre-Next does, and then reads them with `read`.
pub(super) fn split<T>(args: &mut Args<'_>, read: impl FnOnce(&mut Args<'_>) -> T) -> T {
    if args.words().iter().all(|word| !word.is_empty() && !word.contains([' ', '\t'])) {
        return read(args);
    }
    let words = Vec::from_iter(args.words().iter().flat_map(|word| word.split_ascii_whitespace()));
    read(&mut args.with_words(&words))
}

/// Reads one number of a vector. If `must_be_only_number` is true, the whole word must be a number.
/// Ogre-Next allows trailing text only after a vector's last number.
pub(super) fn take_real(args: &mut Args<'_>, must_be_only_number: bool) -> Step<f32> {
    match args.peek() {
        Some(word) if must_be_only_number && !is_number(word) => {
            args.word(&f32::SHAPE).and(Err(args.invalid(&f32::SHAPE)))
        }
        _ => args.next(),
    }
}

/// Reads the first `N` numbers. Returns `otherwise` if any of them is missing or invalid.
pub(super) fn vector<const N: usize>(args: &mut Args<'_>, otherwise: [f32; N]) -> [f32; N] {
    let read = |args: &mut Args<'_>| -> Step<_> {
        let mut numbers = otherwise;
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = take_real(args, index + 1 < N)?;
        }
        args.ignore_rest();
        Ok(numbers)
    };
    split(args, read).unwrap_or(otherwise)
}

pub(super) fn colour(args: &mut Args<'_>, otherwise: Colour) -> Colour {
    split(args, |args| args.colour_or(otherwise))
}

pub(super) fn starts_with_digit(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
}

pub(super) fn take_uv_set(args: &mut Args<'_>) -> Step<u8> {
    if !args.peek().is_some_and(starts_with_digit) {
        if args.word(&UV_SET).is_ok() {
            args.invalid(&UV_SET);
        }
        return Ok(0);
    }
    let at = args.position();
    match args.peek().and_then(number::decimal) {
        Some((set, _)) if set as u8 > LAST_UV_SET => {
            let stop = drop_datablock(args, at, "it is not a valid UV set", "the sets are 0 to 7");
            args.offer_guess(&|| Some(Rewrite::Value(at, "0".to_owned())));
            Err(stop)
        }
        _ => args.next(),
    }
}

/// Reports that the value at `index` makes Ogre-Next drop the datablock. Ogre-Next itself only logs
/// the reason.
pub(super) fn drop_datablock(args: &mut Args<'_>, index: usize, why: &str, help: &str) -> Stop {
    let word = Quoted(args.words()[index]);
    args.warn(code::DROPPED_DEFINITION, Some(index), &|| {
        (format!("Ogre-Next drops the whole datablock because of {word}: {why}"), help.to_owned())
    });
    Stop::Object
}
