//! A file's text, its original bytes, and locations within it.

mod content;
mod edits;
pub(crate) mod encoding;
pub(crate) mod file_names;
mod layout;
mod lines;
mod span;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

pub use edits::{EditError, Edits};
pub use encoding::Encoding;
pub(crate) use span::Point;
pub use span::Span;

use encoding::ByteMap;
use lines::LineIndex;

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
    id: SourceId,
    label: Label,
    text: String,
    decoding: Decoding,
    /// The file's bytes, or `None` if they are the same as the text, as they are for plain UTF-8.
    original: Option<Box<Original>>,
    lines: LineIndex,
}

struct Original {
    bytes: Vec<u8>,
    map: OnceLock<ByteMap>,
}

/// Identifies a source and its clones. Ids depend on timing, so nothing is ever sorted by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceId(u64);

impl SourceId {
    fn next() -> Self {
        static COUNTER: AtomicU64 = AtomicU64::new(0);
        Self(COUNTER.fetch_add(1, Ordering::Relaxed))
    }
}

/// Identifies the file that a source came from. Unlike a [`SourceId`], it is the same every time
/// that the file is read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label {
    pub(crate) name: Box<str>,
    /// The index of the loader. It distinguishes files that have the same name and are not on disk.
    pub(crate) loader: usize,
    pub(crate) path: Option<PathBuf>,
}

impl Label {
    pub(crate) fn new(name: impl Into<Box<str>>, path: Option<PathBuf>) -> Self {
        Self { name: name.into(), loader: 0, path }
    }
}

/// The details of how a file's bytes were decoded.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decoding {
    /// The requested encoding, unless a byte-order mark overrode it.
    pub(crate) encoding: Encoding,
    pub(crate) has_byte_order_mark: bool,
    pub(crate) has_undecodable_bytes: bool,
}

impl Source {
    /// Creates a source from text. The name appears in diagnostics.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::of_text(Label::new(name.into(), None), text.into())
    }

    /// Creates a source by decoding a file's bytes. A byte-order mark overrides `encoding`.
    ///
    /// Bytes that cannot be decoded become U+FFFD, followed by an invisible variation selector for
    /// each byte. Two names that differ only in such bytes therefore remain different.
    pub fn decode(name: &str, bytes: &[u8], encoding: Encoding) -> Self {
        Self::of_bytes(Label::new(name, None), bytes.into(), encoding)
    }

    pub(crate) fn of_text(label: Label, text: String) -> Self {
        Self::assemble(label, text, Decoding::default(), None)
    }

    pub(crate) fn of_bytes(label: Label, bytes: Cow<'_, [u8]>, encoding: Encoding) -> Self {
        let (text, decoding, original) = encoding.decode_file(bytes);
        let original = original.map(|bytes| Box::new(Original { bytes, map: OnceLock::new() }));
        Self::assemble(label, text, decoding, original)
    }

    fn assemble(
        label: Label,
        text: String,
        decoding: Decoding,
        original: Option<Box<Original>>,
    ) -> Self {
        let (id, lines) = (SourceId::next(), LineIndex::default());
        Self(Arc::new(Contents { id, label, text, decoding, original, lines }))
    }

    /// Returns the script's name. For a loaded file, this is its path within the resource group.
    pub fn name(&self) -> &str {
        &self.0.label.name
    }

    /// Returns the script's path, if it was read from disk.
    pub fn path(&self) -> Option<&Path> {
        self.0.label.path.as_deref()
    }

    /// Returns the whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Returns the file's original bytes, including any byte-order mark.
    pub fn bytes(&self) -> &[u8] {
        match &self.0.original {
            Some(original) => &original.bytes,
            None => self.text().as_bytes(),
        }
    }

    /// Returns the span of a byte range in the text, or `None` if the range is out of bounds or
    /// does not lie on character boundaries.
    pub fn span(&self, range: Range<usize>) -> Option<Span> {
        self.text().get(range.clone())?;
        Some(self.between(range.start.try_into().ok()?, range.end.try_into().ok()?))
    }

    /// Returns the span between two offsets without checking them. Use it for offsets from the
    /// parser.
    pub(crate) fn between(&self, start: u32, end: u32) -> Span {
        Span::new(self.clone(), start, end)
    }

    pub(crate) fn point(&self, offset: u32) -> Point {
        Point { source: self.id(), offset }
    }

    pub(crate) fn decoding(&self) -> Decoding {
        self.0.decoding
    }

    pub(crate) fn id(&self) -> SourceId {
        self.0.id
    }

    pub(crate) fn label(&self) -> &Label {
        &self.0.label
    }

    /// Returns the number of bytes of memory that the source uses.
    pub(crate) fn footprint(&self) -> usize {
        let original = self.0.original.as_ref().map_or(0, |original| original.bytes.capacity());
        size_of::<Contents>() + 2 * self.name().len() + self.0.text.capacity() + original
    }

    /// Converts an offset in the text to an offset in the file's original bytes.
    fn byte_offset(&self, text_offset: usize) -> usize {
        let Some(original) = &self.0.original else { return text_offset };
        let build = || ByteMap::new(&original.bytes, self.decoding().encoding);
        original.map.get_or_init(build).byte_offset(text_offset)
    }
}

impl From<&str> for Source {
    /// Creates a source with the name `<text>`.
    fn from(text: &str) -> Self {
        Self::new("<text>", text)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// The error returned when a string is not the name of an [`Encoding`], a
/// [`Dialect`](crate::Dialect) or a keyword value of the model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {found:?}")]
pub struct UnknownName {
    found: String,
    expected: Cow<'static, str>,
}

impl UnknownName {
    pub(crate) fn new(found: &str, expected: &'static str) -> Self {
        Self { found: found.to_owned(), expected: expected.into() }
    }

    pub(crate) fn among(found: &str, words: &[&str]) -> Self {
        Self { found: found.to_owned(), expected: format!("one of {}", words.join(", ")).into() }
    }
}
