//! Shows changes to files as unified diffs.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use imara_diff::{Hunk, InternedInput, Token};

use super::changed_lines::changed_lines;
use crate::base::diagnostic::printable;
use crate::base::paths::real_path;
use crate::base::source::encoding::is_binary;
use crate::edit::Plan;

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: u32 = 3;

impl Plan {
    /// Returns the folder that the paths in the diff are relative to, or `None` if it is the
    /// working folder.
    ///
    /// No tool applies a diff whose paths contain `..`. So if a file is outside the working folder,
    /// this returns the first of these that contains all the files: the root of the Git repository,
    /// the project file's folder, or the files' nearest common ancestor.
    pub fn diff_folder(&self) -> Option<PathBuf> {
        let paths =
            Vec::from_iter(self.files().iter().filter_map(|file| file.path()).map(real_path));
        let holds_all = |folder: &&Path| {
            let folder = real_path(folder);
            paths.iter().all(|path| path.starts_with(&folder))
        };
        let above = paths.first()?.ancestors().skip(1);
        let repository = above.clone().find(|folder| folder.join(".git").exists());
        let others = repository.into_iter().chain(self.folder.as_deref()).chain(above);
        let here = Path::new(".");
        [here]
            .into_iter()
            .chain(others)
            .find(holds_all)
            .filter(|folder| *folder != here)
            .map(Path::to_owned)
    }

    /// Writes a unified diff of the changes to existing files. New files are left out.
    ///
    /// # Errors
    ///
    /// Returns an error if writing to `out` fails.
    pub fn write_diff(&self, mut out: impl Write) -> io::Result<()> {
        let folder = real_path(&self.diff_folder().unwrap_or(".".into()));
        self.files().iter().try_for_each(|file| {
            let (Some(before), path) = (file.before(), file.path().unwrap_or(file.name().as_ref()))
            else {
                return Ok(());
            };
            // `patch` does not follow a link to a file.
            let real = real_path(path);
            write_diff(&mut out, real.strip_prefix(&folder).unwrap_or(path), before, file.after())
        })
    }
}

/// Writes the diff that `patch -p0` would apply. A mesh or other binary file gets only one line.
///
/// # Errors
///
/// Returns an error if writing to `out` fails.
pub fn write_diff(
    mut out: impl Write,
    name: impl AsRef<Path>,
    old: &[u8],
    new: &[u8],
) -> io::Result<()> {
    let mut name = quote_path(name.as_ref());
    if is_binary(old) {
        return writeln!(out, "Binary files {name} and {name} differ");
    }
    // `patch` ends a name at the first space, unless a tab follows the name.
    if name.contains(' ') {
        name.push('\t');
    }
    let lines = InternedInput::new(old, new);
    let changes = changed_lines(&lines);
    if !changes.is_empty() {
        writeln!(out, "--- {name}\n+++ {name}")?;
    }
    let mut neighbours = changes.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT);
    neighbours.try_for_each(|changes| write_hunk(&mut out, &lines, changes))
}

/// Returns `path` as it must appear in a diff. An unusual name is quoted and escaped like a C
/// string, which Git and GNU `patch` understand.
fn quote_path(path: &Path) -> String {
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if path.to_str().is_some() && printable(&name) == name && !name.contains(['"', '\\', '\t']) {
        return name;
    }
    let escaped = path.as_os_str().as_encoded_bytes().iter().map(|&byte| match char::from(byte) {
        separator if std::path::is_separator(separator) => "/".to_owned(),
        plain @ ' '..='~' if !"\"\\".contains(plain) => plain.to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

/// Writes one hunk with its context. The writer in `imara_diff` cannot be used, because it accepts
/// only UTF-8.
fn write_hunk(
    out: &mut dyn Write,
    lines: &InternedInput<&[u8]>,
    changes: &[Hunk],
) -> io::Result<()> {
    let (Some(first), Some(last)) = (changes.first(), changes.last()) else { return Ok(()) };
    let above = first.before.start.min(CONTEXT);
    let below = (lines.before.len() as u32 - last.before.end).min(CONTEXT);
    let old = first.before.start - above..last.before.end + below;
    let new = first.after.start - above..last.after.end + below;
    writeln!(out, "@@ -{} +{} @@", format_range(&old), format_range(&new))?;
    let mut write = |mark: char, side: &[Token], range: Range<u32>| {
        range.map(|index| lines.interner[side[index as usize]]).try_for_each(|line| {
            let end = if line.ends_with(b"\n") { "" } else { "\n\\ No newline at end of file\n" };
            write!(out, "{mark}")?;
            out.write_all(line)?;
            out.write_all(end.as_bytes())
        })
    };
    let mut done = old.start;
    for Hunk { before, after } in changes {
        write(' ', &lines.before, done..before.start)?;
        write('-', &lines.before, before.clone())?;
        write('+', &lines.after, after.clone())?;
        done = before.end;
    }
    write(' ', &lines.before, done..old.end)
}

/// Formats a range of lines for a hunk's header. Lines are numbered from 1, and an empty range is
/// identified by the line before it.
fn format_range(lines: &Range<u32>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        length => format!("{},{length}", lines.start + 1),
    }
}
