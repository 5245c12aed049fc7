//! Depfiles, which tell Make and Ninja which files an output was made from.
//!
//! The two tools read depfiles differently. Ninja unescapes only a space, `#`, `:` and `$`, while
//! Make treats more characters as special. If no spelling of a path suits both, we write the one
//! for Make. Ninja then considers the input missing and rebuilds the output, which is safe.

use crate::base::sorting::IndirectSort;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

/// The error for a path that cannot be written in a depfile, such as a path with a line break.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the path {0:?} cannot be written in a depfile")]
pub struct UnwritablePath(PathBuf);

/// Returns the text of a depfile which says that `output` depends on `inputs`.
///
/// Each input also gets an empty rule, so that Make carries on if the input is deleted. Inputs can
/// be folders. If Make could misread a name, this function looks at the disk to choose a spelling.
///
/// ```
/// let text = ogre_script::pipeline::depfile("out.json", ["my mod/#1.material"])?;
/// assert_eq!(text, "out.json: \\\n  my\\ mod/\\#1.material\nmy\\ mod/\\#1.material:\n");
/// # Ok::<(), ogre_script::pipeline::UnwritablePath>(())
/// ```
///
/// # Errors
///
/// Fails if a path is not Unicode, or has a character that cannot be escaped for Make.
pub fn depfile(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<String, UnwritablePath> {
    let mut escaper = PathEscaper::default();
    let target = as_target(&escaper.escape(output.as_ref())?.replace('%', "\\%"));
    let (mut main_rule, mut own_rules, mut empty_rules) =
        (format!("{target}:"), String::new(), String::new());
    for input in inputs {
        let input = escaper.escape(input.as_ref())?;
        // Writing to a string cannot fail.
        let _ = if input.ends_with([' ', ')']) {
            // Make trims a space at the end of a line, and pairs a final `)` with any earlier `(`.
            // A separate rule that ends in `|` avoids both.
            writeln!(own_rules, "{target}: {input} |")
        } else {
            write!(main_rule, " \\\n  {input}")
        };
        // A target with `%` is a pattern, which needs a recipe. We cannot escape the `%`, because
        // Ninja rejects the escaped form.
        let recipe = if input.contains('%') { " ;" } else { "" };
        let _ = writeln!(empty_rules, "{}:{recipe}", as_target(&input));
    }
    Ok(format!("{main_rule}\n{own_rules}{empty_rules}"))
}

/// Adds a space after a final `&`, because Make reads `&:` as the mark of grouped targets.
fn as_target(name: &str) -> String {
    if name.ends_with('&') { format!("{name} ") } else { name.to_owned() }
}

#[derive(Default)]
struct PathEscaper {
    /// For each folder that has been listed, the sorted names in it that contain no `[`.
    plain_names: HashMap<PathBuf, Vec<String>>,
}

impl PathEscaper {
    fn escape(&mut self, path: &Path) -> Result<String, UnwritablePath> {
        let refuse = || UnwritablePath(path.to_owned());
        let unambiguous_path = unambiguous_path(path);
        let name = unambiguous_path.to_str().ok_or_else(refuse)?;
        let is_pattern = name.contains(['*', '?']) || self.could_match_another(path);
        let mut escaped = String::new();
        for (index, character) in name.replace(std::path::MAIN_SEPARATOR, "/").char_indices() {
            match character {
                '$' => escaped.push('$'),
                ':' if cfg!(windows) && index == 1 => {}
                ' ' | '#' | ':' => escaped.push('\\'),
                '*' | '?' | '[' if is_pattern => escaped.push('\\'),
                // In Make, `;` starts a recipe, `=` an assignment and `|` an order-only list.
                ';' | '=' | '|' | '\\' => return Err(refuse()),
                _ if character.is_control() => return Err(refuse()),
                _ => {}
            }
            escaped.push(character);
        }
        Ok(escaped)
    }

    /// Returns whether Make could expand `path` to a different file.
    ///
    /// Make reads `a[1].png` as a pattern, and takes it literally only if no file such as `a1.png`
    /// matches.
    fn could_match_another(&mut self, path: &Path) -> bool {
        /// If more names than this have the right prefix, we assume that one of them matches.
        const MAX_COMPARISONS: usize = 256;
        path.ancestors().any(|part| {
            let name = part.file_name().unwrap_or_default().to_string_lossy();
            let (Some((start, _)), Some((_, end))) = (name.split_once('['), name.rsplit_once(']'))
            else {
                return false;
            };
            let folder = part.parent().unwrap_or(part).join(".");
            let names =
                self.plain_names.entry(folder).or_insert_with_key(|folder| plain_names(folder));
            let names = &names[names.partition_point(|name| name.as_str() < start)..];
            let alike = names.iter().take_while(|other| other.starts_with(start));
            let fits = |other: &String| other.len() < name.len() && other.ends_with(end);
            alike.enumerate().any(|(index, other)| index >= MAX_COMPARISONS || fits(other))
        })
    }
}

fn plain_names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| !name.contains('[')).collect();
    names.indirect_sort();
    names
}

/// Returns another spelling of the path if Make would misread it, and otherwise the path itself.
fn unambiguous_path(path: &Path) -> PathBuf {
    let name = path.to_string_lossy();
    let mut path = path.to_owned();
    // Make drops a leading `./`, and then reads `~` as a home folder.
    if name.trim_start_matches("./").starts_with('~') {
        path = std::path::absolute(&path).unwrap_or(path);
    }
    if ["define", "undefine", "export", "override", "private"].contains(&&*name) {
        path = Path::new(".").join(path);
    }
    // Make reads `name(member)` as a member of an archive. The other endings would merge with the
    // rule's colon.
    if name.ends_with([')', ' ', ':', '&']) && path.is_dir() {
        path.push(".");
    }
    path
}
