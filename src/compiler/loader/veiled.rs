//! A loader with some of its files left out, or given other bytes.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Consumer, Listing, Loader, Request, stream_whole};

/// What to change in another loader. Each path is as that loader lists it.
pub(crate) trait Veil: Send + Sync {
    /// The loader's own entries start at `first`.
    fn amend(&self, _listing: &mut Listing, _first: usize, _inner: &dyn Loader) {}

    fn bytes(&self, _path: &str, _inner: &dyn Loader) -> Option<Cow<'_, [u8]>> {
        None
    }
}

pub(crate) struct Veiled<V> {
    pub(crate) inner: Arc<dyn Loader>,
    pub(crate) veil: V,
}

impl<V: Veil> Loader for Veiled<V> {
    fn list(&self, listing: &mut Listing) {
        let first = listing.entries.len();
        self.inner.list(listing);
        self.veil.amend(listing, first, &*self.inner);
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        self.veil.bytes(request.path(), &*self.inner).map_or_else(|| self.inner.read(request), Ok)
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        self.inner.locate(path)
    }

    fn has_unlisted(&self, path: &str) -> bool {
        self.inner.has_unlisted(path)
    }

    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        match self.veil.bytes(request.path(), &*self.inner) {
            Some(_) => stream_whole(self, request, consume),
            None => self.inner.stream(request, consume),
        }
    }
}
