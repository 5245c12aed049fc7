//! Wildcards, quote-aware splitting and resource paths.

/// Returns `true` if `name` matches `pattern` by OGRE's rules. The match is case-sensitive.
///
/// `*` matches any run of characters, but unlike in a glob, it does not backtrack. It stops at the
/// first occurrence of the next character in the pattern. If the rest then fails to match, the `*`
/// is tried again only from the position of the mismatch.
///
/// ```
/// use ogre_script::text::wildcard_match;
///
/// assert!(wildcard_match("*end", "the_end"));
/// assert!(!wildcard_match("*end", "end_end"));
/// ```
pub fn wildcard_match(pattern: &str, name: &str) -> bool {
    let (mut pattern, mut name) = (pattern.as_bytes(), name.as_bytes());
    let mut retry = None;
    while let ([wanted, later @ ..], [found, rest @ ..]) = (pattern, name) {
        if *wanted == b'*' {
            let Some(&next) = later.first() else { return true };
            name = &name[memchr::memchr(next, name).unwrap_or(name.len())..];
            (retry, pattern) = (Some(pattern), later);
        } else if wanted == found {
            (pattern, name) = (later, rest);
        } else if let Some(from_star) = retry.take() {
            pattern = from_star;
        } else {
            return false;
        }
    }
    name.is_empty() && matches!(pattern, [] | [b'*'])
}

/// Splits `text` at whitespace, but treats text in double quotes as one word.
///
/// ```
/// let words: Vec<_> = ogre_script::text::split_quoted(r#"texture "old wall.png" 2d"#).collect();
/// assert_eq!(words, ["texture", "old wall.png", "2d"]);
/// ```
pub fn split_quoted(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        let text = rest.trim_ascii_start();
        let word;
        (word, rest) = match text.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None if text.is_empty() => return None,
            None => text.split_at(
                text.find(|next: char| next == '"' || next.is_ascii_whitespace())
                    .unwrap_or(text.len()),
            ),
        };
        Some(word)
    })
}

/// Converts a folder's path to use forward slashes and to end in a slash. An empty path stays
/// empty.
///
/// ```
/// assert_eq!(ogre_script::text::standardise_path(r"media\textures"), "media/textures/");
/// ```
pub fn standardise_path(folder: &str) -> String {
    let mut path = folder.replace('\\', "/");
    if !path.is_empty() && !path.ends_with('/') {
        path.push('/');
    }
    path
}

/// Splits a resource path that uses either kind of slash.
///
/// ```
/// let parts = ogre_script::text::split_path(r"media\sky.day.png");
/// assert_eq!((parts.folder(), parts.base_name()), (r"media\", "sky.day"));
/// assert_eq!(parts.extension(), Some("png"));
/// ```
pub fn split_path(path: &str) -> PathParts<'_> {
    let (folder, file_name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    PathParts { folder, file_name }
}

/// The result of [`split_path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathParts<'a> {
    folder: &'a str,
    file_name: &'a str,
}

impl<'a> PathParts<'a> {
    /// Returns everything up to and including the last slash, as written.
    pub fn folder(self) -> &'a str {
        self.folder
    }

    /// Returns everything after the last slash.
    pub fn file_name(self) -> &'a str {
        self.file_name
    }

    /// Returns the file name up to its last dot.
    pub fn base_name(self) -> &'a str {
        self.file_name.rsplit_once('.').map_or(self.file_name, |(base, _)| base)
    }

    /// Returns the part of the file name after its last dot, or `None` if it has no dot.
    pub fn extension(self) -> Option<&'a str> {
        Some(self.file_name.rsplit_once('.')?.1)
    }
}
