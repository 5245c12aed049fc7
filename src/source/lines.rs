//! Lines and columns, which are worked out only when they are asked for.

use std::ops::Range;
use std::sync::OnceLock;

use super::encoding::marked_byte;

/// Lines are counted in blocks of this many bytes, so that a count fits a SIMD lane.
const BLOCK: usize = 224;

/// A column is counted from at most this many bytes away, however long the line is.
const STRIDE: usize = 1024;

#[derive(Default)]
pub(super) struct LineIndex {
    /// The line that each block starts in.
    first_lines: OnceLock<Vec<usize>>,
    /// The column at each stride. Only a text with a very long line needs them.
    first_columns: OnceLock<Vec<usize>>,
}

impl LineIndex {
    pub(super) fn line(&self, text: &str, offset: usize) -> usize {
        let bytes = text.as_bytes();
        let first_lines = self.first_lines.get_or_init(|| {
            let mut first_lines = Vec::with_capacity(bytes.len() / BLOCK + 1);
            let mut line = 1;
            for start in (0..=bytes.len()).step_by(BLOCK) {
                first_lines.push(line);
                line += count_breaks(bytes, start..bytes.len().min(start + BLOCK));
            }
            first_lines
        });
        first_lines[offset / BLOCK] + count_breaks(bytes, offset / BLOCK * BLOCK..offset)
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

/// The line breaks that end within one block. OGRE counts a lone CR as one too.
fn count_breaks(bytes: &[u8], block: Range<usize>) -> usize {
    let ends_text = block.end == bytes.len() && matches!(bytes[block.clone()], [.., b'\r' | b'\n']);
    let next_bytes = bytes.get(block.start + 1..).unwrap_or_default();
    let is_break =
        |(&byte, &next): (&u8, &u8)| u8::from((byte == b'\n') | (byte == b'\r') & (next != b'\n'));
    let breaks: u8 = bytes[block].iter().zip(next_bytes).map(is_break).sum();
    usize::from(breaks) + usize::from(ends_text)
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
