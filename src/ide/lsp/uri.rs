//! File URIs.

use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::base::paths::{plain_path, uri_escaped};

/// A relative path gives a relative reference.
pub(crate) fn uri_of(path: &Path) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let scheme = match text.strip_prefix('/') {
        _ if path.is_relative() => "",
        Some(share) if share.starts_with('/') => "file:",
        Some(_) => "file://",
        None => "file:///",
    };
    format!("{scheme}{}", uri_escaped(&text))
}

/// A document that is no file, such as a new one, gets a path at which there is none.
pub(super) fn path_in(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else {
        let name = utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string();
        return std::env::temp_dir().join("ogre-script-unsaved").join(name);
    };
    let local = ["//localhost/", "///"].iter().find_map(|host| rest.strip_prefix(host));
    let text = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    // On Windows, a drive takes the place of the root.
    plain_path(&Path::new("/").join(&*text))
}
