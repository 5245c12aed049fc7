//! The paths that a name in a text file can mean.

use std::path::PathBuf;

use super::Encoding;

/// The paths that a name in a file of this encoding can mean. One is its text. Where the names on
/// disk are bytes, OGRE hands on the file's own, and those are another.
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
