//! Decoding bytes to text, and encoding text to bytes, with `encoding_rs`. No other module does
//! either.
//!
//! OGRE compares names byte by byte, so different undecodable bytes must decode to different text.
//! Each malformed sequence becomes U+FFFD, followed by one *byte mark* for each of its bytes. The
//! marks are Unicode's 256 variation selectors, which are invisible.

use std::borrow::Cow;
use std::str::FromStr;

use encoding_rs::{DecoderResult, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE};

use super::{Decoding, UnknownName};
use crate::Limits;

/// The maximum length in UTF-8 of the text for one byte of a file: U+FFFD and a byte mark.
const MAX_TEXT_PER_BYTE: usize = 7;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(crate) fn has_utf16_mark(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(marked, _)| marked != UTF_8)
}

/// Returns `true` if the bytes include a zero and are not marked as UTF-16, which is the only
/// encoding whose text has zero bytes.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0) && !has_utf16_mark(bytes)
}

/// A text encoding, parsed from a WHATWG label such as `gbk` or `latin1`. The default is UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = UnknownName;

    fn from_str(label: &str) -> Result<Self, UnknownName> {
        const EXPECTED: &str = "an encoding label such as utf-8, latin1, gbk or windows-1251";
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or_else(|| UnknownName::new(label, EXPECTED))
    }
}

impl Encoding {
    pub(crate) fn name(self) -> &'static str {
        self.0.name()
    }

    pub(crate) fn is_utf8(self) -> bool {
        self.0 == UTF_8
    }

    pub(crate) fn is_utf16(self) -> bool {
        self.0 == UTF_16LE || self.0 == UTF_16BE
    }

    /// Returns UTF-8 if this encoding is UTF-16, and otherwise the encoding itself. Use it for text
    /// that is never in UTF-16, such as the names in a zip.
    pub(crate) fn without_utf16(self) -> Self {
        Self(self.0.output_encoding())
    }

    /// Returns an upper bound on the memory for a file's decoded text and its original bytes.
    pub(crate) fn most_memory_to_decode(self, bytes: &[u8], limits: &Limits) -> usize {
        let worst_case = bytes.len().saturating_mul(MAX_TEXT_PER_BYTE + 1);
        let is_plain = || {
            self.detect_byte_order_mark(bytes).0.is_utf8()
                && encoding_rs::Encoding::utf8_valid_up_to(bytes) == bytes.len()
        };
        if !limits.is_negligible(worst_case) && is_plain() { bytes.len() } else { worst_case }
    }

    /// Decodes a file. Returns the text, the details of the decoding, and the original bytes if
    /// they differ from the text.
    pub(super) fn decode_file(self, bytes: Cow<'_, [u8]>) -> (String, Decoding, Option<Vec<u8>>) {
        let (encoding, mark_length) = self.detect_byte_order_mark(&bytes);
        let mut decoding = Decoding {
            encoding,
            has_byte_order_mark: mark_length > 0,
            has_undecodable_bytes: false,
        };
        let body = &bytes[mark_length..];
        let text = match encoding.0.decode_without_bom_handling_and_without_replacement(body) {
            Some(Cow::Borrowed(text)) if mark_length == 0 => return (text.into(), decoding, None),
            Some(text) => text.into_owned(),
            None => {
                decoding.has_undecodable_bytes = true;
                encoding.decode_with_marks(body)
            }
        };
        (text, decoding, Some(bytes.into_owned()))
    }

    /// Returns the encoding that a byte-order mark specifies, and the length of the mark. Without a
    /// mark, it returns this encoding and 0.
    fn detect_byte_order_mark(self, bytes: &[u8]) -> (Self, usize) {
        let (encoding, mark_length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((self.0, 0));
        (Self(encoding), mark_length)
    }

    #[cfg(feature = "mesh-xml")]
    pub(crate) fn codec(self) -> &'static encoding_rs::Encoding {
        self.0
    }

    /// Decodes a file name.
    pub(crate) fn decode_name(self, bytes: &[u8]) -> Cow<'_, str> {
        let encoding = self.without_utf16();
        let decoded = encoding.0.decode_without_bom_handling_and_without_replacement(bytes);
        decoded.unwrap_or_else(|| encoding.decode_with_marks(bytes).into())
    }

    fn decode_with_marks(self, bytes: &[u8]) -> String {
        let (mut stream, mut text) = (Stream::new(self, bytes), String::with_capacity(bytes.len()));
        while !stream.is_done() {
            stream.advance(Stream::MAX_STEP, &mut text);
        }
        text.shrink_to_fit();
        text
    }

    /// Encodes `text`, or returns `None` if the encoding cannot represent one of its characters.
    ///
    /// Bytes that could not be decoded when a script was read are restored exactly, so use this
    /// method to save a flattened script.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::with_capacity(text.len());
        let mut rest = text;
        while let Some((before, marked, after)) = split_at_marks(rest) {
            self.encode_plain(before, &mut bytes)?;
            bytes.extend(marked.chars().filter_map(marked_byte));
            rest = after;
        }
        self.encode_plain(rest, &mut bytes)?;
        Some(bytes)
    }

    fn encode_plain(self, text: &str, bytes: &mut Vec<u8>) -> Option<()> {
        // encoding_rs has no encoder for UTF-16.
        if self.is_utf16() {
            let to_bytes = if self.0 == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            bytes.extend(text.encode_utf16().flat_map(to_bytes));
            return Some(());
        }
        let (encoded, _, lacks_character) = self.0.encode(text);
        bytes.extend_from_slice(&encoded);
        (!lacks_character).then_some(())
    }
}

/// The first 240 variation selectors are in one Unicode block, and the last 16 are in another.
const FIRST_MARK: u32 = 0xe0100;
const FIRST_LATE_MARK: u32 = 0xfe00;
const FIRST_LATE_BYTE: u8 = 0xf0;

fn byte_mark(byte: u8) -> char {
    let code_point = match byte.checked_sub(FIRST_LATE_BYTE) {
        Some(late) => FIRST_LATE_MARK + u32::from(late),
        None => FIRST_MARK + u32::from(byte),
    };
    char::from_u32(code_point).unwrap_or(REPLACEMENT)
}

/// Returns the byte that `character` represents, if it is a byte mark.
pub(crate) fn marked_byte(character: char) -> Option<u8> {
    let code_point = u32::from(character);
    match code_point {
        FIRST_MARK..=0xe01ef => Some((code_point - FIRST_MARK) as u8),
        FIRST_LATE_MARK..=0xfe0f => Some((code_point - FIRST_LATE_MARK) as u8 + FIRST_LATE_BYTE),
        _ => None,
    }
}

/// Splits `text` at the first U+FFFD that is followed by byte marks. Returns the text before it,
/// the marks, and the text after them.
fn split_at_marks(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices(REPLACEMENT).find_map(|(at, replacement)| {
        let rest = &text[at + replacement.len()..];
        let after = rest.trim_start_matches(|character| marked_byte(character).is_some());
        let marks = &rest[..rest.len() - after.len()];
        (!marks.is_empty()).then_some((&text[..at], marks, after))
    })
}

/// Removes the byte marks for display, leaving a plain U+FFFD where bytes could not be decoded.
pub(crate) fn without_byte_marks(text: &str) -> Cow<'_, str> {
    let (mut shown, mut rest) = (String::new(), text);
    while let Some((before, _, after)) = split_at_marks(rest) {
        shown.push_str(before);
        shown.push(REPLACEMENT);
        rest = after;
    }
    if shown.is_empty() { text.into() } else { (shown + rest).into() }
}

/// Converts a name for export to another file format, with U+FFFD wherever
/// `String::from_utf8_lossy` would put it.
#[cfg(feature = "export")]
pub(crate) fn lossy_name(name: &str) -> String {
    String::from_utf8_lossy(&Encoding(UTF_8).encode(name).unwrap_or_default()).into_owned()
}

/// A streaming decoder, and its position in the input.
struct Stream<'a> {
    decoder: encoding_rs::Decoder,
    bytes: &'a [u8],
    position: usize,
    buffer: [u8; 4 * Stream::MAX_STEP],
}

impl<'a> Stream<'a> {
    const MAX_STEP: usize = 256;

    fn new(encoding: Encoding, bytes: &'a [u8]) -> Self {
        let decoder = encoding.0.new_decoder_without_bom_handling();
        Self { decoder, bytes, position: 0, buffer: [0; 4 * Stream::MAX_STEP] }
    }

    fn is_done(&self) -> bool {
        self.position == self.bytes.len()
    }

    /// Decodes up to `step` bytes into `text`. It stops early after a malformed sequence.
    fn advance(&mut self, step: usize, text: &mut String) {
        let end = self.bytes.len().min(self.position + step);
        let (result, read, written) = self.decoder.decode_to_utf8_without_replacement(
            &self.bytes[self.position..end],
            &mut self.buffer,
            end == self.bytes.len(),
        );
        self.position += read;
        text.push_str(str::from_utf8(&self.buffer[..written]).unwrap_or_default());
        if let DecoderResult::Malformed(length, read_ahead) = result {
            if read_ahead > 0 {
                // Read those bytes again with a new decoder, so that their text maps to the right
                // offset.
                self.position -= usize::from(read_ahead);
                self.decoder = self.decoder.encoding().new_decoder_without_bom_handling();
            }
            let malformed = &self.bytes[self.position.saturating_sub(length.into())..self.position];
            text.push(REPLACEMENT);
            text.extend(malformed.iter().copied().map(byte_mark));
        }
    }
}

/// Maps offsets in a decoded text to offsets in the original bytes.
pub(super) struct ByteMap {
    /// The anchors in ascending order. Between two anchors, both offsets advance at the same rate.
    anchors: Vec<Anchor>,
}

#[derive(Clone, Copy)]
struct Anchor {
    text: usize,
    byte: usize,
}

impl ByteMap {
    pub(super) fn new(bytes: &[u8], encoding: Encoding) -> Self {
        /// The ISO-2022-JP escape that switches back to ASCII. It counts as part of the preceding
        /// character.
        const BACK_TO_ASCII: &[u8] = b"\x1b(B";
        let (_, mark_length) = encoding.detect_byte_order_mark(bytes);
        let mut stream = Stream::new(encoding, &bytes[mark_length..]);
        let mut last = Anchor { text: 0, byte: mark_length };
        let (mut anchors, mut text_length, mut character) = (vec![last], 0, String::new());
        while !stream.is_done() {
            stream.advance(1, &mut character);
            if character.is_empty() {
                continue;
            }
            text_length += character.len();
            character.clear();
            let mut byte = mark_length + stream.position;
            if encoding.0 == ISO_2022_JP && bytes[byte..].starts_with(BACK_TO_ASCII) {
                byte += BACK_TO_ASCII.len();
            }
            if byte != last.byte + (text_length - last.text) {
                last = Anchor { text: text_length, byte };
                anchors.push(last);
            }
        }
        Self { anchors }
    }

    pub(super) fn byte_offset(&self, text_offset: usize) -> usize {
        let next = self.anchors.partition_point(|anchor| anchor.text <= text_offset);
        let anchor = self.anchors[next - 1];
        let in_step = anchor.byte + (text_offset - anchor.text);
        // An offset between U+FFFD and its marks must not map past the bytes that they represent.
        self.anchors.get(next).map_or(in_step, |next| in_step.min(next.byte))
    }
}
