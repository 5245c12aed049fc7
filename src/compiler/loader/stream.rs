//! A file that is read from its start and never held whole, as a mesh or an image's header is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Take};

/// A reader that can pass over bytes.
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

/// The rest of a file. It is public only because a hidden method of `Loader` takes one.
pub struct Stream<'a>(Take<&'a mut dyn Skip>);

impl<'a> Stream<'a> {
    pub(super) fn new(reader: &'a mut dyn Skip, length: u64) -> Self {
        Self(reader.take(length))
    }

    pub(super) fn of_bytes(bytes: &'a mut &[u8]) -> Self {
        let length = bytes.len() as u64;
        Self::new(bytes, length)
    }

    /// How many bytes have not been read yet.
    pub(crate) fn left(&self) -> u64 {
        self.0.limit()
    }

    /// Fails, without reading, if the file has fewer bytes left.
    pub(crate) fn skip(&mut self, count: u64) -> io::Result<()> {
        let left = self.left().checked_sub(count).ok_or(io::ErrorKind::UnexpectedEof)?;
        self.0.set_limit(left);
        self.0.get_mut().skip(count)
    }

    /// The next `count` bytes, or all that are left.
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
