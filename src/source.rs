//! Script text and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

/// The name and text of one script. Cloning is cheap.
///
/// ```
/// use ogre_script::Source;
///
/// let source = Source::new("wall.material", "material Wall\r\n{\r\n}");
/// let brace = source.span(15..16).unwrap();
/// assert_eq!((brace.text(), brace.line(), brace.column()), ("{", 2, 1));
/// ```
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: Box<str>,
    path: Option<PathBuf>,
    text: String,
    decoding: Decoding,
    /// The line that each block starts in.
    first_lines: OnceLock<Vec<usize>>,
}

/// What turning the bytes into text found.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decoding {
    pub(crate) byte_order_mark: bool,
    pub(crate) utf16: bool,
    pub(crate) lossy: bool,
}

impl Source {
    /// A source from text. The name appears in diagnostics.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::assemble(name.into().into(), None, text.into(), Decoding::default())
    }

    /// A source from a file's bytes. A byte-order mark overrides `encoding`, and bytes that
    /// cannot be decoded become U+FFFD.
    pub fn decode(name: &str, bytes: &[u8], encoding: Encoding) -> Self {
        Self::decode_file(name, None, bytes, encoding)
    }

    pub(crate) fn decode_file(
        name: &str,
        path: Option<PathBuf>,
        bytes: &[u8],
        encoding: Encoding,
    ) -> Self {
        let (text, used, lossy) = encoding.0.decode(bytes);
        let decoding = Decoding {
            byte_order_mark: encoding_rs::Encoding::for_bom(bytes).is_some(),
            utf16: used == encoding_rs::UTF_16LE || used == encoding_rs::UTF_16BE,
            lossy,
        };
        Self::assemble(name.into(), path, text.into_owned(), decoding)
    }

    fn assemble(name: Box<str>, path: Option<PathBuf>, text: String, decoding: Decoding) -> Self {
        Self(Arc::new(Contents { name, path, text, decoding, first_lines: OnceLock::new() }))
    }

    /// The script's name, which for a loaded file is its path within the resource group.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where the script is on disk, if it came from there.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The whole text.
    #[inline]
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The span of a byte range, or `None` if the range is not a slice of the text.
    pub fn span(&self, range: Range<usize>) -> Option<Span> {
        self.text().get(range.clone())?;
        Some(Span {
            source: self.clone(),
            start: range.start.try_into().ok()?,
            end: range.end.try_into().ok()?,
        })
    }

    /// The span of offsets that the parser produced.
    pub(crate) fn between(&self, start: u32, end: u32) -> Span {
        Span { source: self.clone(), start, end }
    }

    pub(crate) fn decoding(&self) -> Decoding {
        self.0.decoding
    }

    /// Equal for clones of one source, and for no others that are alive.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The number of the line that holds `offset`.
    fn line_at(&self, offset: usize) -> usize {
        let bytes = self.text().as_bytes();
        let lines = self.0.first_lines.get_or_init(|| {
            let blocks = (0..=bytes.len()).step_by(BLOCK);
            let next_line = |line: &mut usize, start: usize| {
                let breaks = count_breaks(bytes, start..bytes.len().min(start + BLOCK));
                Some(std::mem::replace(line, *line + breaks))
            };
            blocks.scan(1, next_line).collect()
        });
        lines[offset / BLOCK] + count_breaks(bytes, offset / BLOCK * BLOCK..offset)
    }

    fn line_start(&self, offset: usize) -> usize {
        let (before, after) = self.text().as_bytes().split_at(offset);
        let is_inside_crlf = before.ends_with(b"\r") && after.starts_with(b"\n");
        let before = &before[..offset - usize::from(is_inside_crlf)];
        memchr::memrchr2(b'\r', b'\n', before).map_or(0, |at| at + 1)
    }
}

/// Lines are counted in blocks of this many bytes, so that a count fits a SIMD lane.
const BLOCK: usize = 224;

/// The line breaks that end within one block. OGRE counts a lone CR as one too.
fn count_breaks(bytes: &[u8], block: Range<usize>) -> usize {
    let ends_text = block.end == bytes.len() && matches!(bytes[block.clone()], [.., b'\r' | b'\n']);
    let next_bytes = bytes.get(block.start + 1..).unwrap_or_default();
    let is_break =
        |(&byte, &next): (&u8, &u8)| u8::from((byte == b'\n') | (byte == b'\r') & (next != b'\n'));
    let breaks: u8 = bytes[block].iter().zip(next_bytes).map(is_break).sum();
    usize::from(breaks) + usize::from(ends_text)
}

impl From<&str> for Source {
    /// A source called `<text>`.
    fn from(text: &str) -> Self {
        Self::new("<text>", text)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// A stretch of a [`Source`], which it keeps alive. It displays as `name:line:column`.
#[derive(Clone)]
pub struct Span {
    source: Source,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// A span that stands for a whole file whose text is not at hand.
    pub(crate) fn of_file(name: &str, path: Option<PathBuf>) -> Self {
        Source::assemble(name.into(), path, String::new(), Decoding::default()).between(0, 0)
    }

    /// The source that the span lies in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The byte range in the source's text.
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The text that the span covers.
    pub fn text(&self) -> &str {
        &self.source.text()[self.range()]
    }

    pub(crate) fn spans_lines(&self) -> bool {
        self.text().contains(['\r', '\n'])
    }

    /// The line on which the span starts, from 1. CR, LF and CRLF each end a line.
    pub fn line(&self) -> usize {
        self.source.line_at(self.start as usize)
    }

    /// The column at which the span starts, in characters, from 1.
    pub fn column(&self) -> usize {
        let line_start = self.source.line_start(self.start as usize);
        self.source.text()[line_start..self.start as usize].chars().count() + 1
    }

    pub(crate) fn to_end_of_line(&self) -> Self {
        let rest = &self.source.text()[self.end as usize..];
        let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
        self.source.between(self.start, self.end + length as u32)
    }

    pub(crate) fn contains(&self, other: &Span) -> bool {
        self.source.id() == other.source.id() && self.start <= other.start && other.end <= self.end
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range() && self.source.name() == other.source.name()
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

/// A text encoding, parsed from a WHATWG label such as `gbk` or `latin1`. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = UnknownName;

    fn from_str(label: &str) -> Result<Self, UnknownName> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Self).ok_or_else(
            || {
                UnknownName::new(
                    label,
                    "an encoding label such as utf-8, latin1, gbk or windows-1251",
                )
            },
        )
    }
}

/// The error of parsing an [`Encoding`] or a [`Dialect`](crate::Dialect).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {found:?}")]
pub struct UnknownName {
    found: String,
    expected: &'static str,
}

impl UnknownName {
    pub(crate) fn new(found: &str, expected: &'static str) -> Self {
        Self { found: found.to_owned(), expected }
    }
}
