//! Editing a file's text while preserving all of its other bytes.

use std::borrow::Cow;
use std::ops::Range;

use super::{Source, Span};
use crate::base::sorting::IndirectSort;

/// A set of changes to one [`Source`].
///
/// The changes are applied to the file's original bytes, so everything else is preserved: the
/// encoding, a byte-order mark, and even bytes that could not be decoded.
///
/// ```
/// use ogre_script::{Edits, Encoding, Source};
///
/// let source = Source::decode("a.material", b"lighting on // caf\xe9", Encoding::default());
/// let mut edits = Edits::new(&source);
/// edits.replace(9..11, "off");
/// assert_eq!(edits.apply()?, b"lighting off // caf\xe9");
/// # Ok::<(), ogre_script::EditError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Edits {
    source: Source,
    edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
struct Edit {
    range: Range<usize>,
    text: String,
}

/// The error returned when [`Edits`] cannot be applied.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// Two edits change the same text.
    #[error("the edits at {0} and {1} overlap")]
    Overlap(Span, Span),
    /// A range is out of bounds, or does not lie on character boundaries.
    #[error("{0:?} is not a range of the text")]
    OutOfRange(Range<usize>),
    /// The new text cannot be represented at this place in the file's encoding.
    #[error("the new text at {0} cannot be written in the file's encoding")]
    Unencodable(Span),
}

impl Edits {
    /// Creates an empty set of changes to `source`.
    pub fn new(source: &Source) -> Self {
        Self { source: source.clone(), edits: Vec::new() }
    }

    /// Replaces a range of the source's text, such as a [`Span::range`], with `text`.
    ///
    /// An empty range inserts the text. Insertions at the same offset keep their order, and come
    /// before a replacement that starts there.
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit { range, text: text.into() });
    }

    /// Applies the changes, and returns the file's new bytes.
    ///
    /// # Errors
    ///
    /// Returns an error if two edits overlap, if a range is invalid, or if the new text cannot be
    /// encoded.
    pub fn apply(mut self) -> Result<Vec<u8>, EditError> {
        self.edits.indirect_sort_by_key(|edit| (edit.range.start, edit.range.end));
        let (source, encoding) = (&self.source, self.source.decoding().encoding);
        let mut bytes = Vec::with_capacity(source.bytes().len());
        let mut text = String::with_capacity(source.text().len());
        let (mut bytes_done, mut previous) = (0, source.between(0, 0));
        for edit in &self.edits {
            let span = source.span(edit.range.clone());
            let span = span.ok_or_else(|| EditError::OutOfRange(edit.range.clone()))?;
            if span.start < previous.end {
                return Err(EditError::Overlap(previous, span));
            }
            let byte_range = span.byte_range();
            let kept = source.bytes().get(bytes_done..byte_range.start);
            let Some((kept, new)) = kept.zip(encoding.encode(&edit.text)) else {
                return Err(EditError::Unencodable(span));
            };
            bytes.extend_from_slice(kept);
            bytes.extend_from_slice(&new);
            text.push_str(&source.text()[previous.range().end..edit.range.start]);
            text.push_str(&edit.text);
            (bytes_done, previous) = (byte_range.end, span);
        }
        bytes.extend_from_slice(source.bytes().get(bytes_done..).unwrap_or_default());
        text.push_str(&source.text()[previous.range().end..]);
        self.check_reads_back(&bytes, &text)?;
        Ok(bytes)
    }

    /// Checks that `bytes` decode to `wanted`. They might not, because new bytes can combine with
    /// their neighbours to form a different character or a byte-order mark.
    fn check_reads_back(&self, bytes: &[u8], wanted: &str) -> Result<(), EditError> {
        const MARK: char = '\u{feff}';
        let decoding = self.source.decoding();
        let (found, _, _) = decoding.encoding.decode_file(Cow::Borrowed(bytes));
        // A source that was created from a string can have a byte-order mark as its first
        // character.
        let has_mark_in_text =
            !decoding.has_byte_order_mark && self.source.text().starts_with(MARK);
        let wanted =
            if has_mark_in_text { wanted.strip_prefix(MARK).unwrap_or(wanted) } else { wanted };
        if found == wanted {
            return Ok(());
        }
        let same = found.bytes().zip(wanted.bytes()).take_while(|(a, b)| a == b).count();
        let (mut removed, mut added) = (0, 0);
        let mut culprit = 0..0;
        for edit in &self.edits {
            culprit = edit.range.clone();
            removed += edit.range.len();
            added += edit.text.len();
            if edit.range.end + added - removed >= same {
                break;
            }
        }
        Err(EditError::Unencodable(self.source.between(culprit.start as u32, culprit.end as u32)))
    }
}
