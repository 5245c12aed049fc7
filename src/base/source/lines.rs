//! Line and column numbers, which are computed on demand.
//!
//! A table stores the position at every [`STRIDE`] bytes. Any other position is found by counting
//! from the preceding entry, so lookups are fast even in a long file or a long line.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::{memchr_iter, memchr2_iter};

use super::encoding::marked_byte;

const STRIDE: usize = 1024;

#[derive(Clone, Copy)]
struct Position {
    line: usize,
    column: usize,
}

#[derive(Default)]
pub(super) struct LineIndex(OnceLock<Vec<Position>>);

/// A text, together with its table of positions.
pub(super) struct Lines<'a> {
    pub(super) text: &'a str,
    /// Whether the text may contain byte marks, which are invisible and so do not count as columns.
    pub(super) has_byte_marks: bool,
    pub(super) index: &'a LineIndex,
}

impl Lines<'_> {
    pub(super) fn line(&self, offset: usize) -> usize {
        let (known, rest) = self.entry_before(offset);
        self.line_after(known, rest)
    }

    pub(super) fn column(&self, offset: usize) -> usize {
        let (known, rest) = self.entry_before(offset);
        self.column_after(known, rest)
    }

    /// Returns the last tabled position at or before `offset`, and the range from there to
    /// `offset`.
    fn entry_before(&self, offset: usize) -> (Position, Range<usize>) {
        let stride = offset / STRIDE;
        (self.index.0.get_or_init(|| self.at_each_stride())[stride], stride * STRIDE..offset)
    }

    fn at_each_stride(&self) -> Vec<Position> {
        let mut known = Position { line: 1, column: 1 };
        let mut positions = vec![known];
        for end in (STRIDE..=self.text.len()).step_by(STRIDE) {
            let line = self.line_after(known, end - STRIDE..end);
            known = Position { line, column: self.column_after(known, end - STRIDE..end) };
            positions.push(known);
        }
        positions
    }

    /// Returns the line at the end of `range`, given the position at its start.
    fn line_after(&self, known: Position, range: Range<usize>) -> usize {
        let bytes = &self.text.as_bytes()[range.clone()];
        let returns = memchr_iter(b'\r', bytes).filter(|at| self.ends_line(range.start + at));
        known.line + memchr_iter(b'\n', bytes).count() + returns.count()
    }

    fn column_after(&self, known: Position, range: Range<usize>) -> usize {
        let breaks = memchr2_iter(b'\r', b'\n', &self.text.as_bytes()[range.clone()]);
        match breaks.map(|at| range.start + at).rfind(|&at| self.ends_line(at)) {
            Some(last_break) => 1 + self.width(last_break + 1..range.end),
            None => known.column + self.width(range),
        }
    }

    /// Returns `true` if the CR or LF at this offset ends a line. As in OGRE, a CR does so unless
    /// it is part of a CRLF.
    fn ends_line(&self, line_break: usize) -> bool {
        !self.text.as_bytes()[line_break..].starts_with(b"\r\n")
    }

    /// Counts the characters that start in `range`. The range does not have to lie on character
    /// boundaries.
    fn width(&self, range: Range<usize>) -> usize {
        let boundary = |offset| (offset..).find(|&offset| self.text.is_char_boundary(offset));
        let start = boundary(range.start).unwrap_or(range.start);
        let characters = self.text[start..boundary(range.end).unwrap_or(start)].chars();
        if self.has_byte_marks {
            characters.filter(|&character| marked_byte(character).is_none()).count()
        } else {
            characters.count()
        }
    }
}
