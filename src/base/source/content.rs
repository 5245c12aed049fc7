//! Detecting files that are not scripts.
//!
//! Almost any bytes parse as a script, and other tools use OGRE's extensions for their own formats.
//! For example, SCons writes `.os` object files, and Godot has binary `.material` files.

use super::Source;

/// The number of bytes at the start of a file that are examined for binary data.
const SAMPLE_BYTES: usize = 256;

/// A sample is binary if it has at least one control character in this many bytes. Compressed data
/// has about one in nine, and text has none.
const BYTES_PER_CONTROL: usize = 16;

/// The minimum number of control characters in binary data. A single one can be the end-of-file
/// mark of an old editor.
const MIN_CONTROLS: usize = 2;

const SIGNATURES: [(&[u8], &str); 9] = [
    (b"\0\x10[MeshSerializer", "an OGRE mesh"),
    (b"\x10\0[MeshSerializer", "an OGRE mesh"),
    (b"\0\x10[Serializer", "an OGRE skeleton"),
    (b"\x10\0[Serializer", "an OGRE skeleton"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"DDS |", "a DDS image"),
    (b"glTF\x02", "a glTF model"),
    (b"PK\x03\x04", "a zip archive"),
];

impl Source {
    /// Returns a phrase that describes the file's format, if its start shows that it is not a
    /// script.
    pub(crate) fn foreign_format(&self) -> Option<&'static str> {
        let bytes = self.bytes();
        if let Some((_, format)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
            return Some(format);
        }
        let text = self.text().trim_start_matches('\u{feff}').as_bytes();
        match text.trim_ascii_start() {
            [b'<', next, ..] if next.is_ascii_alphabetic() || b"?!".contains(next) => Some("XML"),
            [b'{', rest @ ..] if rest.trim_ascii_start().starts_with(b"\"") => Some("JSON"),
            _ if is_binary(text) => Some("binary data, or UTF-16 without a byte-order mark"),
            _ => None,
        }
    }

    /// Returns `true` if the text has a zero byte, or has enough control characters that it could
    /// be mistaken for binary data after its whitespace is changed.
    pub(crate) fn is_partly_binary(&self) -> bool {
        let bytes = self.text().as_bytes();
        bytes.contains(&0) || bytes.iter().filter(|byte| is_control(byte)).count() >= MIN_CONTROLS
    }
}

/// Returns `true` for a control character other than whitespace. The test has no branches, so that
/// the compiler can vectorise it.
fn is_control(&byte: &u8) -> bool {
    (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\x0c') & (byte != b'\r')
}

fn is_binary(text: &[u8]) -> bool {
    let sample = &text[..text.len().min(SAMPLE_BYTES)];
    // Nearly every file returns here. Unlike `any`, a fold can be vectorised.
    if !sample.iter().fold(false, |found, byte| found | is_control(byte)) {
        return false;
    }
    let controls = sample.iter().filter(|byte| is_control(byte)).count();
    if controls < MIN_CONTROLS || controls * BYTES_PER_CONTROL < sample.len() {
        return false;
    }
    // Some exporters pad a script with zeros after its last line.
    let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
    let script = &text[..text.len() - padding];
    script.is_empty() || script.iter().take(SAMPLE_BYTES).any(is_control)
}
