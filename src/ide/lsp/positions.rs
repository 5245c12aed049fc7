//! Converts between byte offsets and the client's lines and characters.

use gen_lsp_types::Position;

use crate::base::source::encoding::marked_byte;

/// The code unit in which a client counts the characters of a line.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Unit {
    Utf8,
    #[default]
    Utf16,
}

/// The line table of one text. CR, LF and CRLF each end a line.
pub(super) struct Positions {
    lines: Vec<std::ops::Range<usize>>,
    /// The offset after each non-ASCII character, in bytes and in the client's units.
    steps: Vec<(usize, usize)>,
}

impl Positions {
    /// Builds the table for `text`. `lead` is what precedes the text in the client's copy, which is
    /// a byte-order mark or nothing.
    pub(super) fn new(lead: &str, text: &str, unit: Unit) -> Self {
        let width = |c: char| if unit == Unit::Utf8 { c.len_utf8() } else { c.len_utf16() };
        let (mut lines, mut start) = (Vec::new(), 0);
        for at in memchr::memchr2_iter(b'\r', b'\n', text.as_bytes()) {
            if !text[..=at].ends_with("\r\n") {
                lines.push(start..at);
            }
            start = at + 1;
        }
        lines.push(start..text.len());

        let mut steps = vec![(0, lead.chars().map(width).sum())];
        let mut is_after_stand_in = false;
        for (at, character) in text.char_indices() {
            // The markers that record undecodable bytes are not in the editor's text.
            let is_mark = is_after_stand_in && marked_byte(character).is_some();
            is_after_stand_in = is_mark || character == char::REPLACEMENT_CHARACTER;
            if !character.is_ascii() {
                let (bytes, units) = steps[steps.len() - 1];
                let own = if is_mark { 0 } else { width(character) };
                steps.push((at + character.len_utf8(), units + at - bytes + own));
            }
        }
        Self { lines, steps }
    }

    fn units_before(&self, offset: usize) -> usize {
        let (bytes, units) = self.steps[self.steps.partition_point(|step| step.0 <= offset) - 1];
        units + offset - bytes
    }

    fn start_in_units(&self, line: usize) -> usize {
        if line == 0 { 0 } else { self.units_before(self.lines[line].start) }
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|line| line.start <= offset) - 1;
        let character =
            self.units_before(offset.min(self.lines[line].end)) - self.start_in_units(line);
        Position::new(line as u32, character as u32)
    }

    /// Converts a position to a byte offset. A position past the end of its line, or of the text,
    /// is clamped to that end.
    pub(super) fn offset(&self, text: &str, Position { line, character }: Position) -> usize {
        let (line, character) = (line as usize, character as usize);
        let Some(range) = self.lines.get(line) else { return text.len() };
        let wanted = self.start_in_units(line).saturating_add(character);
        let step = self.steps.partition_point(|step| step.1 <= wanted).saturating_sub(1);
        let (bytes, units) = self.steps[step];
        let offset =
            bytes.saturating_add(wanted.saturating_sub(units)).clamp(range.start, range.end);
        (0..=offset).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0)
    }
}
