//! How one string of bytes stands for several scripts, of any kind.

/// Splits the input into files, so that they can import each other.
const FILE_SEPARATOR: u8 = 0x1c;
const STEMS: [&str; 3] = ["a", "b", "c"];

/// A file that starts with one of these bytes has that extension, and the byte is no part of it.
/// Any other file is a `.material`, so that a plain script is a good seed.
pub const EXTENSIONS: [(u8, &str); 7] = [
    (1, "program"),
    (2, "material"),
    (3, "particle"),
    (4, "compositor"),
    (5, "os"),
    (6, "fontdef"),
    (7, "overlay"),
];

/// The name and the bytes of each script.
pub fn scripts(input: &[u8]) -> Vec<(String, &[u8])> {
    let parts = input.splitn(STEMS.len(), |&byte| byte == FILE_SEPARATOR);
    STEMS.into_iter().zip(parts).map(|(stem, part)| script(stem, part)).collect()
}

fn script<'a>(stem: &str, part: &'a [u8]) -> (String, &'a [u8]) {
    for (mark, extension) in EXTENSIONS {
        if let Some(bytes) = part.strip_prefix(&[mark]) {
            return (format!("{stem}.{extension}"), bytes);
        }
    }
    (format!("{stem}.material"), part)
}
