//! A change to a file as a unified diff.

use std::io::{self, Write};
use std::time::Duration;

use similar::TextDiff;

use crate::diagnostic::printable;
use crate::source::encoding::is_binary;

/// After this long, a diff that is right is taken in place of the shortest.
const PATIENCE: Duration = Duration::from_secs(2);

/// Writes the diff that `patch -p0` would apply. A mesh or other binary file gets only one line.
///
/// # Errors
///
/// If `out` fails.
pub fn write_diff(mut out: impl Write, name: &str, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut name = printable(name).into_owned();
    if is_binary(old) {
        return writeln!(out, "Binary files {name} and {name} differ");
    }
    // To `patch`, a name runs on past a space only if a tab ends it.
    if name.contains(' ') {
        name.push('\t');
    }
    // To `patch`, a carriage return ends no line.
    let [old, new] =
        [old, new].map(|bytes| bytes.split_inclusive(|&it| it == b'\n').collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    // The crate's own writer would replace the bytes that are not UTF-8.
    for (index, hunk) in diff.unified_diff().iter_hunks().enumerate() {
        if index == 0 {
            writeln!(out, "--- {name}\n+++ {name}")?;
        }
        writeln!(out, "{}", hunk.header())?;
        for change in hunk.iter_changes() {
            write!(out, "{}", change.tag())?;
            out.write_all(change.value())?;
            if !change.value().ends_with(b"\n") {
                out.write_all(b"\n\\ No newline at end of file\n")?;
            }
        }
    }
    Ok(())
}
