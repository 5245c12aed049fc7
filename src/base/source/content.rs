//! Telling what a file is, when it is not a script.
//!
//! Nearly any bytes parse as a script, and other tools use OGRE's extensions for formats of their
//! own: SCons has `.os` objects, and Godot has binary `.material` files.

use super::Source;

/// How many bytes at the start of a file decide what it is.
const SAMPLE: usize = 256;

/// Compressed data has a control character in every nine bytes or so, and text has none.
const BYTES_PER_CONTROL: usize = 16;

/// One alone can be the end-of-file mark of an old editor.
const FEWEST_CONTROLS: usize = 2;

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
    /// What the file is, as a phrase, if its start shows that it is no script.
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

    /// Whether it has a zero, or so many control characters that it could pass for binary data
    /// once its whitespace has changed.
    pub(crate) fn is_partly_binary(&self) -> bool {
        let bytes = self.text().as_bytes();
        bytes.contains(&0)
            || bytes.iter().filter(|byte| is_control(byte)).count() >= FEWEST_CONTROLS
    }
}

/// It has no branches, so that the compiler can test many bytes at once.
fn is_control(&byte: &u8) -> bool {
    (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\x0c') & (byte != b'\r')
}

fn is_binary(text: &[u8]) -> bool {
    let sample = &text[..text.len().min(SAMPLE)];
    // Nearly every file leaves here. Unlike `any`, a fold tests many bytes at once.
    if !sample.iter().fold(false, |found, byte| found | is_control(byte)) {
        return false;
    }
    let controls = sample.iter().filter(|byte| is_control(byte)).count();
    if controls < FEWEST_CONTROLS || controls * BYTES_PER_CONTROL < sample.len() {
        return false;
    }
    // Some exporters pad a script with zeros after its last line.
    let padding = text.iter().rev().take_while(|&&byte| byte == 0).count();
    let script = &text[..text.len() - padding];
    script.is_empty() || script.iter().take(SAMPLE).any(is_control)
}
