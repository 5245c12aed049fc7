//! The text of the open files, which overrides their contents on disk.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Encoding;
use crate::base::source::encoding::BYTE_ORDER_MARK;

/// The editor's path and the text of each open file, keyed by the file's real path.
pub(super) type Buffers = BTreeMap<PathBuf, (PathBuf, Arc<str>)>;

/// Returns the bytes that the editor would write if it saved `text` at `path`.
pub(super) fn bytes_of(text: &str, path: &Path, encoding: Encoding) -> Vec<u8> {
    let body = text.strip_prefix(BYTE_ORDER_MARK);
    // An editor hides a file's byte-order mark, but writes it again on saving.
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
