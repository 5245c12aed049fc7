//! Byte scanning for the grammar's leaves. Each function takes an offset and returns where a
//! run ends. Sixteen bytes are tested at once, so a run's length costs no branch.

use std::ops::Range;

use memchr::memmem;
use wide::u8x16;

const LANES: usize = 16;

/// Whether `byte` ends a word.
#[inline]
pub(crate) const fn is_delimiter(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n' | b'{' | b'}' | b':')
}

/// Whether `byte`, after a gap, is sure to start a word.
#[inline(always)]
pub(super) fn starts_simple_word(byte: u8) -> bool {
    const SIMPLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = !is_delimiter(byte as u8) && !matches!(byte as u8, b'"' | b'$' | b'/');
            byte += 1;
        }
        table
    };
    SIMPLE[usize::from(byte)]
}

#[inline(always)]
fn any_of<const N: usize>(chunk: u8x16, wanted: [u8; N]) -> u32 {
    let matches = wanted
        .into_iter()
        .fold(u8x16::ZERO, |found, byte| found | chunk.simd_eq(u8x16::splat(byte)));
    matches.to_bitmask()
}

/// The first offset from `at` whose byte is (or, if `present` is false, is not) in `set`.
#[inline(always)]
fn find<const N: usize>(bytes: &[u8], mut at: usize, set: [u8; N], present: bool) -> usize {
    while let Some(chunk) = bytes.get(at..).and_then(<[u8]>::first_chunk::<LANES>) {
        let found = any_of(u8x16::from_array(*chunk), set);
        let stops = if present { found } else { !found & 0xffff };
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += LANES;
    }
    while bytes.get(at).is_some_and(|byte| set.contains(byte) != present) {
        at += 1;
    }
    at
}

#[inline(always)]
pub(super) fn word_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, *b" \t\r\n{}:", true)
}

#[inline(always)]
pub(super) fn blanks_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, *b" \t", false)
}

#[inline(always)]
pub(super) fn whitespace_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, *b" \t\r\n", false)
}

pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, *b"\r\n", true)
}

pub(super) fn line_start(bytes: &[u8], at: usize) -> usize {
    memchr::memrchr2(b'\r', b'\n', &bytes[..at]).map_or(0, |before| before + 1)
}

/// Visits the word at `at`, and each further one that is one space away and needs no second look.
/// Returns where the last one ends.
#[inline(always)]
pub(super) fn simple_words(
    bytes: &[u8],
    mut at: usize,
    mut visit: impl FnMut(usize, usize),
) -> usize {
    loop {
        let end = word_end(bytes, at + 1);
        visit(at, end);
        match bytes.get(end..end + 2) {
            Some(&[b' ', next]) if starts_simple_word(next) => at = end + 1,
            _ => return end,
        }
    }
}

/// A short line that has no brace or colon.
pub(super) struct PlainLine {
    start: usize,
    pub(super) end: usize,
    /// A bit for each byte from `start` that is part of a word.
    in_word: u64,
}

/// The line from `start`, if it starts with a simple word and ends within 64 bytes.
#[inline(always)]
pub(super) fn plain_line(bytes: &[u8], start: usize) -> Option<PlainLine> {
    if !starts_simple_word(*bytes.get(start)?) {
        return None;
    }
    let mut blanks = 0;
    for offset in (0..u64::BITS as usize).step_by(LANES) {
        let chunk = u8x16::from_array(*bytes.get(start + offset..)?.first_chunk()?);
        blanks |= u64::from(any_of(chunk, *b" \t")) << offset;
        let stops = any_of(chunk, *b"\r\n{}:");
        if stops != 0 {
            let length = offset + stops.trailing_zeros() as usize;
            let (end, in_word) = (start + length, !blanks & ((1 << length) - 1));
            let ends_line = matches!(bytes[end], b'\r' | b'\n');
            return ends_line.then_some(PlainLine { start, end, in_word });
        }
    }
    None
}

impl PlainLine {
    #[inline(always)]
    pub(super) fn first_word<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.start..][..self.in_word.trailing_ones() as usize]
    }

    #[inline(always)]
    pub(super) fn words(&self) -> impl Iterator<Item = Range<usize>> {
        // A bit is set wherever a word starts or ends.
        let mut edges = self.in_word ^ (self.in_word << 1);
        let mut next_edge = move || {
            let edge = (edges != 0).then(|| self.start + edges.trailing_zeros() as usize);
            edges &= edges.wrapping_sub(1);
            edge
        };
        std::iter::from_fn(move || Some(next_edge()?..next_edge()?))
    }
}

/// Past the quotation mark that closes the quote at `at`.
pub(super) fn quote_end(bytes: &[u8], at: usize) -> Option<usize> {
    memchr::memchr_iter(b'"', &bytes[at + 1..])
        .find(|&before| bytes[at + before] != b'\\')
        .map(|before| at + before + 2)
}

/// A comment, with any others that its last slash opens.
pub(super) struct Comment {
    pub(super) end: usize,
    pub(super) closed: bool,
    /// Whether it ends as `//` does, at the end of a line.
    pub(super) runs_to_line_end: bool,
}

pub(super) fn comment(bytes: &[u8], at: usize) -> Option<Comment> {
    if bytes.get(at) != Some(&b'/') {
        return None;
    }
    let mut next = at + 1;
    loop {
        match bytes.get(next) {
            Some(b'/') => {
                return Some(Comment {
                    end: line_end(bytes, next),
                    closed: true,
                    runs_to_line_end: true,
                });
            }
            Some(b'*') => match memmem::find(&bytes[next..], b"*/") {
                Some(length) => next += length + 2,
                None => {
                    return Some(Comment {
                        end: bytes.len(),
                        closed: false,
                        runs_to_line_end: false,
                    });
                }
            },
            _ => {
                return (next > at + 1).then_some(Comment {
                    end: next,
                    closed: true,
                    runs_to_line_end: false,
                });
            }
        }
    }
}

/// A quote that spans lines, and whose last mark looks more like the opening of another.
pub(crate) fn is_runaway(bytes: &[u8], quote: Range<usize>) -> bool {
    bytes.get(quote.end).is_some_and(|&next| !is_delimiter(next))
        && line_end(&bytes[..quote.end], quote.start) < quote.end
}
