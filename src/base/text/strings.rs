//! Wildcards, quote-aware splitting and resource paths.

/// Whether `name` matches `pattern`, as OGRE decides it. Case matters.
///
/// `*` stands for any run of characters, but this is no glob: a `*` stops at the first place
/// where the next character fits, and gets a second try only from where the mismatch was.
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

/// Splits at whitespace, but keeps what stands between double quotes together.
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

/// A folder's path with forward slashes, ending in one. The empty path stays empty.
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
    /// Everything up to and including the last slash, as written.
    pub fn folder(self) -> &'a str {
        self.folder
    }

    /// Everything after the last slash.
    pub fn file_name(self) -> &'a str {
        self.file_name
    }

    /// The file name up to its last dot.
    pub fn base_name(self) -> &'a str {
        self.file_name.rsplit_once('.').map_or(self.file_name, |(base, _)| base)
    }

    /// What follows the file name's last dot.
    pub fn extension(self) -> Option<&'a str> {
        Some(self.file_name.rsplit_once('.')?.1)
    }
}
