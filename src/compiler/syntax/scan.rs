//! Helpers that scan the text around an offset, which error recovery uses to describe a problem.

use std::ops::Range;

use super::characters::{is_blank, is_line_character, is_word_character};

fn run_end(bytes: &[u8], at: usize, is_in_run: impl Fn(u8) -> bool) -> usize {
    at + bytes.iter().skip(at).take_while(|&&byte| is_in_run(byte)).count()
}

pub(super) fn word_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, is_word_character)
}

pub(super) fn blanks_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, is_blank)
}

pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    run_end(bytes, at, is_line_character)
}

pub(super) fn line_start(bytes: &[u8], at: usize) -> usize {
    memchr::memrchr2(b'\r', b'\n', &bytes[..at]).map_or(0, |before| before + 1)
}

/// Returns `true` if the byte at `at` would continue a word that precedes it.
pub(super) fn continues_word(bytes: &[u8], at: usize) -> bool {
    bytes.get(at).is_some_and(|&byte| is_word_character(byte))
}

/// Returns `true` if a quoted string probably lacks its closing mark. Such a string spans several
/// lines, and the mark that ends it looks like the start of another string.
pub(crate) fn is_runaway(bytes: &[u8], quote: Range<usize>) -> bool {
    continues_word(bytes, quote.end) && line_end(&bytes[..quote.end], quote.start) < quote.end
}
