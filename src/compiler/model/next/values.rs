//! Helpers for the kinds of value that several of a node's statements share.

use crate::base::text::is_number;
use crate::compiler::model::prelude::*;

pub(super) const MASK: Shape = Integer("hexadecimal", 9);

/// Reads a mask, which is hexadecimal whether or not it starts with `0x`.
pub(super) fn take_mask(args: &mut Args<'_>) -> Step<u32> {
    args.check_surplus(1)?;
    let word = args.word(&MASK)?;
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let digits = unsigned.strip_prefix("0x").or(unsigned.strip_prefix("0X")).unwrap_or(unsigned);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let describe = || (format!("expected a hexadecimal mask, found {}", Quoted(word)), None);
        return Err(args.error(code::INVALID_VALUE, Some(0), &describe));
    }
    let magnitude = u64::from_str_radix(digits, 16).unwrap_or(u64::MAX) as u32;
    if magnitude > 9 && word.bytes().all(|byte| byte.is_ascii_digit()) {
        args.warn(code::MISREAD_NUMBER, Some(0), &|| {
            let help = "a mask is always hexadecimal: write it with `0x`";
            (format!("Ogre-Next reads {} as {magnitude}", Quoted(word)), help.to_owned())
        });
        args.offer_safe_fix(&|| vec![Rewrite::Value(0, format!("0x{word}"))]);
    }
    Ok(if word.starts_with('-') { magnitude.wrapping_neg() } else { magnitude })
}

pub(super) fn write_mask(mask: impl Into<u32>, lines: &mut Lines) {
    lines.bare(format_args!("{:#x}", mask.into()));
}

/// Reads a number, and rejects a word that has other text after the number.
pub(super) fn take_number<F: Field>(args: &mut Args<'_>) -> Step<F> {
    match args.peek() {
        Some(word) if !is_number(word) => args.word(&F::SHAPE).and(Err(args.invalid(&F::SHAPE))),
        _ => args.next(),
    }
}

/// Reports that the value at `index` makes Ogre-Next throw an exception.
pub(super) fn report_fatal(args: &mut Args<'_>, index: usize, message: &str, help: &str) -> Stop {
    args.error(code::INVALID_VALUE, Some(index), &|| {
        (message.to_owned(), Some(format!("{help}; Ogre-Next stops loading the group here")))
    })
}

/// Appends `item` to `list`, or fails if the list would exceed the length limit.
pub(super) fn push_within_limit<T>(list: &mut Vec<T>, item: T, args: &mut Args<'_>) -> Step {
    args.check_list_length(list.len() + 1)?;
    list.push(item);
    Ok(())
}

pub(super) fn write_each(names: &[Link], lines: &mut Lines) {
    for name in names {
        lines.put(name).end();
    }
}
