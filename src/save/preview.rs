//! A change to a file as a unified diff.

use std::io::{self, Write};
use std::time::Duration;

use similar::{Algorithm, TextDiff};

use crate::diagnostic::printable;

/// After this long, a diff that is right is taken in place of the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// Writes the diff that `patch -p0` would apply. A mesh or other binary file gets only one line.
///
/// # Errors
///
/// If `out` fails.
pub fn write_diff(mut out: impl Write, name: &str, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut name = printable(name).into_owned();
    let is_utf16 = matches!(old, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if old.contains(&0) && !is_utf16 {
        return writeln!(out, "Binary files {name} and {name} differ");
    }
    // To `patch`, a name runs on past a space only if a tab ends it.
    if name.contains(' ') {
        name.push('\t');
    }
    let diff =
        TextDiff::configure().algorithm(Algorithm::Myers).timeout(PATIENCE).diff_lines(old, new);
    diff.unified_diff().header(&name, &name).to_writer(out)
}
