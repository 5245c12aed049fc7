//! Lines and columns, which are worked out only when they are asked for.
//!
//! A parser leaves a [`LineMark`] wherever its `LocatedSpan` rests, and the line of any other
//! place is counted on from the mark before it.

use std::ops::Range;
use std::sync::OnceLock;

use memchr::memchr_iter;
use nom::{AsBytes, Input};
use nom_locate::LocatedSpan;

use super::encoding::marked_byte;

/// A line or a column is counted from at most this many bytes away.
const STRIDE: usize = 1024;

/// A place whose line is known, if only LF is taken to end a line.
#[derive(Clone, Copy)]
pub(crate) struct LineMark {
    offset: u32,
    line: u32,
}

impl LineMark {
    const START: Self = Self { offset: 0, line: 1 };

    pub(crate) fn at<Text: AsBytes, Extra>(span: &LocatedSpan<Text, Extra>) -> Self {
        Self { offset: span.location_offset() as u32, line: span.location_line() }
    }
}

#[derive(Default)]
pub(super) struct LineIndex {
    /// In order. A text that was never parsed has none.
    pub(super) parser_marks: OnceLock<Vec<LineMark>>,
    /// A mark at each stride, for a place that is far from the parser's marks.
    stride_marks: OnceLock<Vec<LineMark>>,
    /// The offset of each CR that no LF follows. OGRE counts it as a line break too.
    lone_returns: OnceLock<Vec<usize>>,
    /// The column at each stride. Only a text with a very long line needs them.
    first_columns: OnceLock<Vec<usize>>,
}

impl LineIndex {
    pub(super) fn line(&self, text: &str, offset: usize) -> usize {
        let bytes = text.as_bytes();
        let mark = self.mark_before(bytes, offset);
        let line_feeds = memchr_iter(b'\n', &bytes[mark.offset as usize..offset]).count();
        let lone_returns = self.lone_returns.get_or_init(|| lone_returns(bytes));
        mark.line as usize + line_feeds + lone_returns.partition_point(|&at| at < offset)
    }

    fn mark_before(&self, bytes: &[u8], offset: usize) -> LineMark {
        let marks = self.parser_marks.get().map_or(&[][..], Vec::as_slice);
        let earlier = &marks[..marks.partition_point(|mark| mark.offset as usize <= offset)];
        let nearest = earlier.last().copied().unwrap_or(LineMark::START);
        if offset - nearest.offset as usize <= STRIDE {
            return nearest;
        }
        self.stride_marks.get_or_init(|| mark_each_stride(bytes))[offset / STRIDE]
    }

    pub(super) fn column(&self, text: &str, offset: usize, has_byte_marks: bool) -> usize {
        let columns = Columns { text, has_byte_marks };
        let (before, after) = text.as_bytes().split_at(offset);
        if before.ends_with(b"\r") && after.starts_with(b"\n") {
            return self.column(text, offset - 1, has_byte_marks) + 1;
        }
        if let Some(column) = columns.after_break_in(offset.saturating_sub(STRIDE)..offset) {
            return column;
        }
        let first_column = match offset / STRIDE {
            0 => 1,
            stride => self.first_columns.get_or_init(|| columns.at_each_stride())[stride],
        };
        first_column + columns.count(offset / STRIDE * STRIDE..offset)
    }
}

fn lone_returns(bytes: &[u8]) -> Vec<usize> {
    let Some(first) = memchr::memchr(b'\r', bytes) else { return Vec::new() };
    // A text with CRLF seldom has any. A fold shows that without stopping at each line.
    let pairs = bytes[first..].iter().zip(&bytes[first + 1..]);
    let has_any = pairs.fold(bytes.ends_with(b"\r"), |found, (&byte, &next)| {
        found | (byte == b'\r') & (next != b'\n')
    });
    if !has_any {
        return Vec::new();
    }
    memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')).collect()
}

fn mark_each_stride(bytes: &[u8]) -> Vec<LineMark> {
    let mut rest = LocatedSpan::new(bytes);
    let mut marks = vec![LineMark::START];
    while rest.len() >= STRIDE {
        rest = rest.take_from(STRIDE);
        marks.push(LineMark::at(&rest));
    }
    marks
}

struct Columns<'a> {
    text: &'a str,
    /// The marks that stand for undecodable bytes are invisible, and take no column.
    has_byte_marks: bool,
}

impl Columns<'_> {
    /// How many characters start in `range`, which need not lie on their boundaries.
    fn count(&self, range: Range<usize>) -> usize {
        let boundary = |offset| (offset..).find(|&offset| self.text.is_char_boundary(offset));
        let start = boundary(range.start).unwrap_or(range.start);
        let characters = self.text[start..boundary(range.end).unwrap_or(start)].chars();
        if self.has_byte_marks {
            characters.filter(|&character| marked_byte(character).is_none()).count()
        } else {
            characters.count()
        }
    }

    /// The column at the end of `range`, if a line starts in it.
    fn after_break_in(&self, range: Range<usize>) -> Option<usize> {
        let last_break = memchr::memrchr2(b'\r', b'\n', &self.text.as_bytes()[range.clone()])?;
        Some(1 + self.count(range.start + last_break + 1..range.end))
    }

    fn at_each_stride(&self) -> Vec<usize> {
        let (mut columns, mut column) = (Vec::new(), 1);
        for start in (0..=self.text.len()).step_by(STRIDE) {
            columns.push(column);
            let stride = start..self.text.len().min(start + STRIDE);
            column = self.after_break_in(stride.clone()).unwrap_or(column + self.count(stride));
        }
        columns
    }
}
