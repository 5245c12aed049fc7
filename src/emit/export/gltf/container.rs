//! The two forms of a glTF file: JSON text, and GLB's chunks.

use serde_json::Value;

const MAGIC: &[u8] = b"glTF";
const VERSION: u32 = 2;
const JSON: &[u8] = b"JSON";
const BINARY: &[u8] = b"BIN\0";
const HEADER_SIZE: usize = 12;
const CHUNK_HEADER_SIZE: usize = 8;

/// The maximum number of JSON values in a file. Each takes up to about 300 bytes once parsed.
const MAX_VALUES: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Container {
    pub(super) json: Value,
    /// The chunks after the JSON, with their headers.
    pub(super) chunks: Vec<u8>,
}

impl Container {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, String> {
        let (text, chunks) = if bytes.starts_with(MAGIC) {
            split_binary(bytes).ok_or("it is truncated, or is not GLB version 2")?
        } else {
            (bytes, &[][..])
        };
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let separators = text.iter().filter(|byte| matches!(byte, b',' | b'[' | b':')).count();
        if separators > MAX_VALUES {
            return Err(format!("it has more than {MAX_VALUES} JSON values"));
        }
        let json =
            serde_json::from_slice(text).map_err(|error| format!("it is not glTF: {error}"))?;
        Ok(Self { json, chunks: chunks.to_vec() })
    }

    /// Returns the data of the binary chunk, which is the buffer that has no URI.
    pub(super) fn binary_buffer(&self) -> Option<&[u8]> {
        Some(split_chunk(&self.chunks, BINARY)?.0)
    }

    /// Replaces the binary chunk with `data`.
    pub(super) fn set_binary_buffer(&mut self, mut data: Vec<u8>) {
        data.resize(data.len().next_multiple_of(4), 0);
        let others = split_chunk(&self.chunks, BINARY).map_or(&self.chunks[..], |(_, rest)| rest);
        let header = [&(data.len() as u32).to_le_bytes(), BINARY].concat();
        // The data can be large, so we reuse its allocation.
        data.splice(..0, header);
        data.extend(others);
        self.chunks = data;
    }

    pub(super) fn into_bytes(mut self, is_binary: bool) -> Vec<u8> {
        if !is_binary {
            return format!("{:#}\n", self.json).into_bytes();
        }
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let total = HEADER_SIZE + CHUNK_HEADER_SIZE + text.len() + self.chunks.len();
        let [version, total, length] =
            [VERSION, total as u32, text.len() as u32].map(u32::to_le_bytes);
        self.chunks.splice(..0, [MAGIC, &version, &total, &length, JSON, &text].concat());
        self.chunks
    }
}

fn number_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn split_binary(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    number_at(bytes, 4).filter(|&version| version == VERSION)?;
    split_chunk(bytes.get(HEADER_SIZE..number_at(bytes, 8)? as usize)?, JSON)
}

/// If the first chunk is of this kind, returns its data and the bytes that follow it.
fn split_chunk<'a>(bytes: &'a [u8], kind: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    bytes.get(4..)?.strip_prefix(kind)?.split_at_checked(number_at(bytes, 0)? as usize)
}
