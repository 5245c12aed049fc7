//! The text of the files that are open, which takes the place of what is on disk.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Encoding;
use crate::base::source::encoding::BYTE_ORDER_MARK;

/// By their real paths. Each has the path by which the editor knows it.
pub(super) type Buffers = BTreeMap<PathBuf, (PathBuf, Arc<str>)>;

/// The bytes that saving the text at `path` would give.
pub(super) fn bytes_of(text: &str, path: &Path, encoding: Encoding) -> Vec<u8> {
    let body = text.strip_prefix(BYTE_ORDER_MARK);
    // An editor hides the mark, and writes it again.
    let unmarked = (body.is_none() && !starts_with_mark(path)).then(|| encoding.encode(text));
    let marked = || [BYTE_ORDER_MARK, body.unwrap_or(text)].concat().into_bytes();
    unmarked.flatten().unwrap_or_else(marked)
}

fn starts_with_mark(path: &Path) -> bool {
    let mut start = [0; 3];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == BYTE_ORDER_MARK.as_bytes()
}
