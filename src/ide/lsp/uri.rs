//! File URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

use crate::base::paths::{plain_path, uri_escaped};

/// Returns the file URI of `path`. A relative path gives a relative reference.
pub(crate) fn uri_of(path: &Path) -> String {
    let relative =
        |()| uri_escaped(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
    Url::from_file_path(path).map_or_else(relative, String::from)
}

/// Returns the path in a URI. A document that is not a file, such as a new unsaved one, gets a
/// made-up path that does not exist.
pub(super) fn path_in(Uri(uri): &Uri) -> PathBuf {
    let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file");
    match url.and_then(|url| url.to_file_path().ok()) {
        Some(path) => plain_path(&path),
        None => {
            let name = String::from_iter(url::form_urlencoded::byte_serialize(uri.as_bytes()));
            std::env::temp_dir().join("ogre-script-unsaved").join(name)
        }
    }
}
