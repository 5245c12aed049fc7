//! Holds a generated page of `docs/` against the program that it describes.

use pretty_assertions::assert_str_eq;

/// Panics unless the file has this text. With `UPDATE` set, it writes the text first.
pub fn assert_is_current(path: &str, text: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(path, text).unwrap();
    }
    let record = std::fs::read_to_string(path).unwrap();
    assert_str_eq!(record, text, "{path} is out of date; run this test with UPDATE=1");
}
