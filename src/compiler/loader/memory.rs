//! Files held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::{fmt, io};

use super::{Listing, Loader, Request};

/// A loader for files in memory. You can collect it from pairs of a path and the file's text or
/// bytes.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Memory(BTreeMap<String, Vec<u8>>);

impl Memory {
    /// Adds a file, replacing any existing file with the same path.
    pub fn insert(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> Extend<(P, C)> for Memory {
    fn extend<I: IntoIterator<Item = (P, C)>>(&mut self, files: I) {
        for (path, contents) in files {
            self.insert(path, contents);
        }
    }
}

impl<P: Into<String>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let mut memory = Self::default();
        memory.extend(files);
        memory
    }
}

impl Loader for Memory {
    fn list(&self, listing: &mut Listing) {
        for path in self.0.keys() {
            listing.file(path);
        }
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        self.0.get(request.path()).map(Cow::from).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
