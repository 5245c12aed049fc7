//! The text of the files that are open, which takes the place of what is on disk.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use crate::base::source::encoding::BYTE_ORDER_MARK;
use crate::compiler::loader::{Entry, Listing, Lookup, Request, Veil, Veiled, script_rank};
use crate::project::plain_path;
use crate::{Encoding, Loader};

#[derive(Clone, Default)]
pub(super) struct Buffers(Arc<RwLock<BTreeMap<PathBuf, Arc<str>>>>);

impl Buffers {
    pub(super) fn set(&self, path: &Path, text: Option<Arc<str>>) {
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        match text {
            Some(text) => all.insert(path.to_owned(), text),
            None => all.remove(path),
        };
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).keys().cloned().collect()
    }

    /// The bytes that saving the file would give.
    pub(super) fn bytes(&self, path: &Path, encoding: Encoding) -> Option<Vec<u8>> {
        let text = Arc::clone(self.0.read().unwrap_or_else(PoisonError::into_inner).get(path)?);
        let body = text.strip_prefix(BYTE_ORDER_MARK);
        // An editor hides the mark, and writes it again.
        let unmarked = (body.is_none() && !starts_with_mark(path)).then(|| encoding.encode(&text));
        let marked = || [BYTE_ORDER_MARK, body.unwrap_or(&text)].concat().into_bytes();
        Some(unmarked.flatten().unwrap_or_else(marked))
    }

    pub(super) fn over(&self, loader: Box<dyn Loader>, encoding: Encoding) -> impl Loader + use<> {
        Veiled { inner: loader.into(), veil: Unsaved { buffers: self.clone(), encoding } }
    }
}

fn starts_with_mark(path: &Path) -> bool {
    let mut start = [0; 3];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == BYTE_ORDER_MARK.as_bytes()
}

struct Unsaved {
    buffers: Buffers,
    encoding: Encoding,
}

impl Veil for Unsaved {
    fn bytes(&self, path: &str, inner: &dyn Loader) -> Option<Cow<'_, [u8]>> {
        self.buffers.bytes(&plain_path(&inner.locate(path)?), self.encoding).map(Cow::from)
    }
}

/// One script that need not be on disk. Its bytes must come from a buffer.
pub(super) struct OnlyOpen(pub(super) PathBuf);

impl Loader for OnlyOpen {
    fn list(&self, listing: &mut Listing) {
        let name = self.0.file_name().unwrap_or_default().to_string_lossy();
        let rank = Some(script_rank(&name, true).unwrap_or(u8::MAX));
        listing.entries.push(Entry { rank, ..Entry::new(&name, Lookup::EveryFolder) });
    }

    fn read(&self, _: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn locate(&self, _: &str) -> Option<PathBuf> {
        Some(self.0.clone())
    }
}
