//! Reads the numbers, strings and chunk headers of a binary mesh.
//!
//! Each chunk states its length, but exporters get the lengths wrong and OGRE ignores them. So, as
//! in OGRE, a chunk ends at the first header whose id cannot occur inside it.

use std::io::{BufRead, Read};

use super::contents::{MAX_NAME_LENGTH, MeshFault};
use super::coordinates::Coordinates;
use super::elements::Types;
use crate::Encoding;
use crate::compiler::loader::{FileRules, Stream};
use crate::formats::Placeholder;

pub(super) type MeshResult<T = ()> = Result<T, MeshFault>;

/// The size of a chunk header, which is an id and a length.
pub(super) const HEADER_SIZE: u64 = 6;

/// The formats, oldest first. Each is named after the number in its header.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Format {
    /// In this format, the v coordinate starts at the bottom of an image.
    Of1_10,
    Of1_20,
    Of1_30,
    Of1_40,
    Of1_41,
    Of1_8,
    Of1_100,
    /// Ogre-Next's format for its legacy v1 meshes.
    Of2_1Legacy,
    Of2_1,
    Of2_1R1,
    Of2_1R2,
}

/// How much of a file to read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// Read only the names, and accept the file only if the dialect's engine would.
    Names,
    /// Read the geometry or the bones too, and accept the formats of every dialect.
    Everything,
}

#[derive(Clone, Copy)]
struct Header {
    id: u16,
    length: u32,
    /// The position of the length field, counted from the end of the file.
    left: u64,
}

pub(super) struct Chunks<'s, 'a> {
    stream: &'s mut Stream<'a>,
    pub(super) format: Format,
    pub(super) types: Types,
    pub(super) is_big_endian: bool,
    pub(super) wanted: Wanted,
    encoding: Encoding,
    /// A header that has been read ahead, and whose chunk has not been entered yet.
    next: Option<Header>,
    /// The length of the current chunk's body, according to its header.
    pub(super) claimed_length: u64,
    /// The position of the current chunk's length field, counted from the end of the file.
    pub(super) length_field: u64,
    /// The position of the last name that was read, counted from the end of the file, and its
    /// length in bytes.
    pub(super) last_name: (u64, usize),
    pub(super) coordinates: Coordinates,
}

impl<'s, 'a> Chunks<'s, 'a> {
    /// Reads the file header that meshes and skeletons share, and also returns its version string.
    pub(super) fn open_any(
        stream: &'s mut Stream<'a>,
        rules: FileRules,
        wanted: Wanted,
    ) -> MeshResult<(Self, String)> {
        // Numbers take several times as much memory once they are unpacked.
        let largest = rules.size_limit / 2;
        if wanted == Wanted::Everything && stream.left() > largest {
            return Err(MeshFault::TooLarge(largest));
        }
        let start = stream.reader().fill_buf()?;
        let is_big_endian = match start {
            [0x00, 0x10, ..] => false,
            [0x10, 0x00, ..] => true,
            _ => {
                return Err(
                    Placeholder::of(start).map_or(MeshFault::OtherFormat, MeshFault::Placeholder)
                );
            }
        };
        stream.skip(2)?;
        let format = Format::Of1_100;
        let mut chunks = Self {
            stream,
            format,
            types: Types::Classic,
            is_big_endian,
            wanted,
            encoding: rules.encoding,
            next: None,
            claimed_length: 0,
            length_field: 0,
            last_name: (0, 0),
            coordinates: Coordinates::default(),
        };
        chunks.name().map(|version| (chunks, version))
    }

    /// Reads a mesh's header.
    pub(super) fn open(
        stream: &'s mut Stream<'a>,
        rules: FileRules,
        wanted: Wanted,
    ) -> MeshResult<Self> {
        let (mut chunks, version) = Self::open_any(stream, rules, wanted)?;
        let reads_v2 = rules.dialect.reads_v2_meshes() || wanted == Wanted::Everything;
        let Some(number) = version.strip_prefix("[MeshSerializer_v") else {
            return Err(MeshFault::OtherFormat);
        };
        chunks.format = match number {
            "1.10]" => Format::Of1_10,
            "1.20]" => Format::Of1_20,
            "1.30]" => Format::Of1_30,
            "1.40]" => Format::Of1_40,
            "1.41]" => Format::Of1_41,
            "1.8]" => Format::Of1_8,
            "1.100]" => Format::Of1_100,
            "2.1 R0 LEGACYV1]" if reads_v2 => Format::Of2_1Legacy,
            "2.1]" if reads_v2 => Format::Of2_1,
            "2.1 R1]" if reads_v2 => Format::Of2_1R1,
            "2.1 R2]" if reads_v2 => Format::Of2_1R2,
            _ => return Err(MeshFault::OtherVersion(version)),
        };
        if rules.dialect.reads_v2_meshes() || chunks.format >= Format::Of2_1Legacy {
            chunks.types = Types::Next;
        } else if rules.dialect.has_packed_vertices() || wanted == Wanted::Everything {
            chunks.types = Types::Packed;
        }
        Ok(chunks)
    }

    pub(super) fn left(&self) -> u64 {
        self.stream.left()
    }

    /// Returns the id of the next chunk without entering it. Returns `None` if too few bytes are
    /// left for a header, which OGRE treats as the end of the file.
    pub(super) fn peek(&mut self) -> MeshResult<Option<u16>> {
        if self.next.is_none() && self.left() >= HEADER_SIZE {
            self.next = Some(Header { id: self.u16()?, left: self.left(), length: self.u32()? });
        }
        Ok(self.next.map(|header| header.id))
    }

    /// Enters the next chunk, and returns its id.
    pub(super) fn enter(&mut self) -> MeshResult<Option<u16>> {
        self.peek()?;
        let Some(Header { id, length, left }) = self.next.take() else { return Ok(None) };
        self.claimed_length = u64::from(length).saturating_sub(HEADER_SIZE);
        self.length_field = left;
        Ok(Some(id))
    }

    /// Enters the next chunk if it has this id.
    pub(super) fn accept(&mut self, id: u16) -> MeshResult<bool> {
        Ok(self.peek()? == Some(id) && self.enter()?.is_some())
    }

    /// Enters a chunk that must come next. `what` describes its contents, for the error message.
    pub(super) fn expect(&mut self, id: u16, what: &str) -> MeshResult {
        match self.enter()? {
            Some(found) if found == id => Ok(()),
            Some(_) => Err(MeshFault::damaged(format!("it is missing {what}"))),
            None => Err(MeshFault::Truncated),
        }
    }

    /// Appends `item` to `list`, unless only the names are wanted.
    pub(super) fn keep<T>(&self, list: &mut Vec<T>, item: T) {
        if self.wanted == Wanted::Everything {
            list.push(item);
        }
    }

    /// Reads `size` bytes. If only the names are wanted, skips them and returns an empty vector.
    ///
    /// The memory is not allocated in advance, because a mesh can overstate the size of a buffer
    /// and a zip can overstate the size of the mesh.
    pub(super) fn block(&mut self, size: u64) -> MeshResult<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.wanted == Wanted::Names {
            return self.skip(size).map(|()| bytes);
        }
        if size <= self.left() {
            self.stream.reader().take(size).read_to_end(&mut bytes)?;
        }
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(MeshFault::Truncated) }
    }

    pub(super) fn skip(&mut self, size: u64) -> MeshResult {
        Ok(self.stream.skip(size)?)
    }

    fn bytes<const N: usize>(&mut self) -> MeshResult<[u8; N]> {
        let mut bytes = [0; N];
        self.stream.reader().read_exact(&mut bytes)?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub(super) fn flag(&mut self) -> MeshResult<bool> {
        Ok(self.bytes()? != [0])
    }

    pub(super) fn u8(&mut self) -> MeshResult<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> MeshResult<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> MeshResult<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub(super) fn f32(&mut self) -> MeshResult<f32> {
        self.bytes().map(f32::from_le_bytes)
    }

    pub(super) fn floats<const N: usize>(&mut self) -> MeshResult<[f32; N]> {
        let mut floats = [0.0; N];
        if self.wanted == Wanted::Names {
            return self.skip(4 * N as u64).map(|()| floats);
        }
        for float in &mut floats {
            *float = self.f32()?;
        }
        Ok(floats)
    }

    /// Reads a 32-bit count, and widens it so that multiplying it by a size cannot overflow.
    pub(super) fn count(&mut self) -> MeshResult<u64> {
        self.u32().map(u64::from)
    }

    /// Reads a line of text. As in OGRE, a trailing carriage return is removed, and the text ends
    /// at the first NUL.
    pub(super) fn name(&mut self) -> MeshResult<String> {
        let (mut line, left) = (Vec::new(), self.left());
        self.stream.reader().take(MAX_NAME_LENGTH as u64).read_until(b'\n', &mut line)?;
        let Some(name) = line.strip_suffix(b"\n") else {
            let is_cut = line.len() < MAX_NAME_LENGTH;
            return Err(if is_cut {
                MeshFault::Truncated
            } else {
                MeshFault::damaged("a name is too long")
            });
        };
        let name = name.strip_suffix(b"\r").unwrap_or(name);
        let length = memchr::memchr(0, name).unwrap_or(name.len());
        self.last_name = (left, length);
        Ok(self.encoding.decode_name(&name[..length]).into_owned())
    }
}
