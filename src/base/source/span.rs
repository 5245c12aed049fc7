//! Ranges of source text.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use super::lines::Lines;
use super::{Label, Source, SourceId};

/// A range of text in a [`Source`]. It keeps the source alive, and displays as `name:line:column`.
#[derive(Clone)]
pub struct Span {
    source: Source,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// An offset in a particular source, for use as a key.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub(crate) source: SourceId,
    pub(super) offset: u32,
}

impl Span {
    pub(super) fn new(source: Source, start: u32, end: u32) -> Self {
        Self { source, start, end }
    }

    /// Creates a span that represents a whole file whose text is not available.
    pub(crate) fn of_file(name: &str, path: Option<PathBuf>) -> Self {
        Self::of_label(Label::new(name, path))
    }

    pub(crate) fn of_label(label: Label) -> Self {
        Source::of_text(label, String::new()).between(0, 0)
    }

    /// Returns the source that contains the span.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns the byte range in the source's text.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Returns the range in the [file's original bytes](Source::bytes), whatever their encoding.
    ///
    /// ```
    /// let source = ogre_script::Source::decode("a", b"// caf\xe9\npass", "latin1".parse()?);
    /// let pass = source.span(9..13).unwrap();
    /// assert_eq!((pass.text(), pass.byte_range()), ("pass", 8..12));
    /// # Ok::<(), ogre_script::UnknownName>(())
    /// ```
    pub fn byte_range(&self) -> Range<usize> {
        self.source.byte_offset(self.start as usize)..self.source.byte_offset(self.end as usize)
    }

    /// Returns the text that the span covers.
    pub fn text(&self) -> &str {
        &self.source.text()[self.range()]
    }

    pub(crate) fn start_point(&self) -> Point {
        self.source.point(self.start)
    }

    /// Returns the span's file and start offset, as a key that stays the same if the file is read
    /// again.
    pub(crate) fn place(&self) -> (Label, u32) {
        (self.source.label().clone(), self.start)
    }

    pub(crate) fn spans_lines(&self) -> bool {
        self.text().contains(['\r', '\n'])
    }

    /// Returns the line on which the span starts, counting from 1. CR, LF and CRLF each end a line.
    pub fn line(&self) -> usize {
        self.lines().line(self.start as usize)
    }

    /// Returns the column at which the span starts, in characters and counting from 1.
    pub fn column(&self) -> usize {
        self.lines().column(self.start as usize)
    }

    fn lines(&self) -> Lines<'_> {
        let has_byte_marks = self.source.decoding().has_undecodable_bytes;
        Lines { text: self.source.text(), has_byte_marks, index: &self.source.0.lines }
    }

    pub(crate) fn to_end_of_line(&self) -> Self {
        let rest = &self.source.text().as_bytes()[self.end as usize..];
        let length = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
        self.source.between(self.start, self.end + length as u32)
    }

    pub(crate) fn contains(&self, other: &Span) -> bool {
        self.source.id() == other.source.id() && self.start <= other.start && other.end <= self.end
    }
}

/// Two spans are equal if they have the same range in the same file, even if the file was read
/// twice. Files that have the same name but different paths or loaders are not the same file.
impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        let (own, others) = (&self.source, &other.source);
        self.range() == other.range() && (own.id() == others.id() || own.label() == others.label())
    }
}

impl Eq for Span {}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name(), self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Span({self})")
    }
}
