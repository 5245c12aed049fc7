//! Reading a file sequentially without holding all of it in memory, as for meshes and image
//! headers.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take};

/// A reader that can skip bytes.
pub(super) trait Skip: BufRead {
    fn skip(&mut self, count: u64) -> io::Result<()> {
        io::copy(&mut Read::take(self, count), &mut io::sink()).map(drop)
    }
}

impl Skip for &[u8] {
    fn skip(&mut self, count: u64) -> io::Result<()> {
        self.consume(self.len().min(count as usize));
        Ok(())
    }
}

impl Skip for BufReader<File> {
    fn skip(&mut self, count: u64) -> io::Result<()> {
        self.seek_relative(count.try_into().or(Err(io::ErrorKind::InvalidInput))?)
    }
}

/// The unread part of a file. It is public only because a hidden method of `Loader` uses it.
pub struct Stream<'a>(Take<&'a mut dyn Skip>);

impl<'a> Stream<'a> {
    pub(super) fn new(reader: &'a mut dyn Skip, length: u64) -> Self {
        Self(reader.take(length))
    }

    pub(super) fn of_bytes(bytes: &'a mut &[u8]) -> Self {
        let length = bytes.len() as u64;
        Self::new(bytes, length)
    }

    /// Returns the number of bytes that have not been read yet.
    pub(crate) fn left(&self) -> u64 {
        self.0.limit()
    }

    /// Skips `count` bytes. If fewer are left, it fails without reading anything.
    pub(crate) fn skip(&mut self, count: u64) -> io::Result<()> {
        let left = self.left().checked_sub(count).ok_or(io::ErrorKind::UnexpectedEof)?;
        self.0.set_limit(left);
        self.0.get_mut().skip(count)
    }

    /// Reads the next `count` bytes, or all the remaining bytes if there are fewer.
    pub(crate) fn up_to(&mut self, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(self.left()) as usize);
        self.reader().take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn reader(&mut self) -> &mut impl BufRead {
        &mut self.0
    }
}

impl std::fmt::Debug for Stream<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stream").field("left", &self.left()).finish()
    }
}
