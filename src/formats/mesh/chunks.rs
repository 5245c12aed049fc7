//! The numbers, strings and chunk headers of a binary mesh.
//!
//! Each chunk states its length, but OGRE goes by what the chunk holds, and exporters get the
//! lengths wrong. So a chunk ends where the next header has an id that cannot be inside it.

use std::io::{BufRead, Read};

use super::contents::{LONGEST_NAME, MeshFault};
use super::coordinates::Coordinates;
use crate::Encoding;
use crate::compiler::loader::{FileRules, Stream};
use crate::formats::StandIn;

pub(super) type Step<T = ()> = Result<T, MeshFault>;

/// The bytes of an id and a length.
pub(super) const HEADER_SIZE: u64 = 6;

/// The formats, oldest first. Each is named after the number in its header.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Format {
    /// Also 1.10, which differs only in the meaning of its texture coordinates.
    Of1_20,
    Of1_30,
    Of1_40,
    Of1_41,
    Of1_8,
    Of1_100,
    /// Ogre-Next's format for the old kind of mesh.
    Of2_1Legacy,
    Of2_1,
    Of2_1R1,
    Of2_1R2,
}

#[derive(Clone, Copy)]
struct Header {
    id: u16,
    length: u32,
    /// How many bytes were left before the length.
    left: u64,
}

pub(super) struct Chunks<'s, 'a> {
    stream: &'s mut Stream<'a>,
    pub(super) format: Format,
    is_big_endian: bool,
    encoding: Encoding,
    /// A header that has been read, and that no part has taken yet.
    next: Option<Header>,
    /// What the last header that was taken claims for the chunk's body.
    pub(super) claimed_length: u64,
    /// How many bytes were left before that header's length.
    pub(super) length_field: u64,
    /// How many bytes were left before the last name, and how many it has.
    pub(super) last_name: (u64, usize),
    pub(super) coordinates: Coordinates,
}

impl<'s, 'a> Chunks<'s, 'a> {
    /// Reads the header that meshes and skeletons share, and gives the version in it.
    pub(super) fn open_any(stream: &'s mut Stream<'a>, encoding: Encoding) -> Step<(Self, String)> {
        let start = stream.reader().fill_buf()?;
        let is_big_endian = match start {
            [0x00, 0x10, ..] => false,
            [0x10, 0x00, ..] => true,
            _ => return Err(StandIn::of(start).map_or(MeshFault::OtherFormat, MeshFault::StandIn)),
        };
        stream.skip(2)?;
        let format = Format::Of1_100;
        let mut chunks = Self {
            stream,
            format,
            is_big_endian,
            encoding,
            next: None,
            claimed_length: 0,
            length_field: 0,
            last_name: (0, 0),
            coordinates: Coordinates::default(),
        };
        chunks.name().map(|version| (chunks, version))
    }

    /// Reads a mesh's header.
    pub(super) fn open(stream: &'s mut Stream<'a>, rules: FileRules) -> Step<Self> {
        let (mut chunks, version) = Self::open_any(stream, rules.encoding)?;
        let reads_v2 = rules.dialect.reads_v2_meshes();
        let Some(number) = version.strip_prefix("[MeshSerializer_v") else {
            return Err(MeshFault::OtherFormat);
        };
        chunks.format = match number {
            "1.10]" | "1.20]" => Format::Of1_20,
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
        Ok(chunks)
    }

    pub(super) fn left(&self) -> u64 {
        self.stream.left()
    }

    /// The id of the next chunk. `None` if there is no room for one, which OGRE takes as the end.
    pub(super) fn peek(&mut self) -> Step<Option<u16>> {
        if self.next.is_none() && self.left() >= HEADER_SIZE {
            self.next = Some(Header { id: self.u16()?, left: self.left(), length: self.u32()? });
        }
        Ok(self.next.map(|header| header.id))
    }

    /// Enters the next chunk, whatever it is.
    pub(super) fn enter(&mut self) -> Step<Option<u16>> {
        self.peek()?;
        let Some(Header { id, length, left }) = self.next.take() else { return Ok(None) };
        self.claimed_length = u64::from(length).saturating_sub(HEADER_SIZE);
        self.length_field = left;
        Ok(Some(id))
    }

    /// Enters the next chunk if it has this id.
    pub(super) fn accept(&mut self, id: u16) -> Step<bool> {
        Ok(self.peek()? == Some(id) && self.enter()?.is_some())
    }

    /// Enters a chunk that must come next. `what` says what it holds.
    pub(super) fn expect(&mut self, id: u16, what: &str) -> Step {
        match self.enter()? {
            Some(found) if found == id => Ok(()),
            Some(_) => Err(MeshFault::damaged(format!("it lacks {what}"))),
            None => Err(MeshFault::Cut),
        }
    }

    /// Passes over each of the next chunks that has this id, and a body of this size.
    pub(super) fn skip_each(&mut self, id: u16, size: u64) -> Step {
        while self.accept(id)? {
            self.skip(size)?;
        }
        Ok(())
    }

    pub(super) fn skip(&mut self, size: u64) -> Step {
        Ok(self.stream.skip(size)?)
    }

    fn bytes<const N: usize>(&mut self) -> Step<[u8; N]> {
        let mut bytes = [0; N];
        self.stream.reader().read_exact(&mut bytes)?;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub(super) fn flag(&mut self) -> Step<bool> {
        Ok(self.bytes()? != [0])
    }

    pub(super) fn u8(&mut self) -> Step<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Step<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Step<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// A 32-bit count, widened so that multiplying it by a size cannot overflow.
    pub(super) fn count(&mut self) -> Step<u64> {
        self.u32().map(u64::from)
    }

    /// A line of text. As in OGRE, it ends at a zero, and loses a last carriage return.
    pub(super) fn name(&mut self) -> Step<String> {
        let (mut line, left) = (Vec::new(), self.left());
        self.stream.reader().take(LONGEST_NAME as u64).read_until(b'\n', &mut line)?;
        let Some(name) = line.strip_suffix(b"\n") else {
            let is_cut = line.len() < LONGEST_NAME;
            return Err(if is_cut {
                MeshFault::Cut
            } else {
                MeshFault::damaged("a name has no end")
            });
        };
        let name = name.strip_suffix(b"\r").unwrap_or(name);
        let length = memchr::memchr(0, name).unwrap_or(name.len());
        self.last_name = (left, length);
        Ok(self.encoding.decode_name(&name[..length]).into_owned())
    }
}
