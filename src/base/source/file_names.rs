//! Converting a file name that is written in a text file to a path on disk.

use std::path::PathBuf;

use super::Encoding;

/// Returns the paths that `name` can refer to when it is written in a file with this encoding.
///
/// On systems where file names are bytes, OGRE uses the name's bytes exactly as they are in the
/// file, so that path comes first if it is different. The decoded text is always a candidate.
pub(crate) fn spellings(name: &str, encoding: Encoding) -> impl Iterator<Item = PathBuf> {
    let bytes = encoding.without_utf16().encode(name).filter(|bytes| bytes != name.as_bytes());
    bytes.and_then(path_of_bytes).into_iter().chain([PathBuf::from(name)])
}

#[cfg(unix)]
fn path_of_bytes(bytes: Vec<u8>) -> Option<PathBuf> {
    Some(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into())
}

#[cfg(not(unix))]
fn path_of_bytes(_: Vec<u8>) -> Option<PathBuf> {
    None
}
