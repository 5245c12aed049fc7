//! Depfiles, which tell Make and Ninja what an output was made from.
//!
//! The two read them differently. Ninja undoes only the escapes of a space, `#`, `:` and `$`,
//! and Make gives a meaning to more characters. Where no spelling suits both, Make's is written,
//! and Ninja then takes the input for missing and builds the output again, which is safe.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

/// A path that no depfile can hold, such as one with a line break.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a depfile cannot name {0:?}")]
pub struct UnwritablePath(PathBuf);

/// The text of a depfile. Each input also gets an empty rule, so that Make carries on when one is
/// deleted. Inputs can be folders. A name that Make could misread is looked at on disk.
///
/// ```
/// let text = ogre_script::pipeline::depfile("out.json", ["my mod/#1.material"])?;
/// assert_eq!(text, "out.json: \\\n  my\\ mod/\\#1.material\nmy\\ mod/\\#1.material:\n");
/// # Ok::<(), ogre_script::pipeline::UnwritablePath>(())
/// ```
///
/// # Errors
///
/// If a path is not Unicode, or has a character that Make cannot be made to take as text.
pub fn depfile(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<String, UnwritablePath> {
    let mut speller = Speller::default();
    let target = as_target(&speller.spell(output.as_ref())?.replace('%', "\\%"));
    let (mut main_rule, mut own_rules, mut empty_rules) =
        (format!("{target}:"), String::new(), String::new());
    for input in inputs {
        let input = speller.spell(input.as_ref())?;
        // Writing to a string cannot fail.
        let _ = if input.ends_with([' ', ')']) {
            // Make trims a space before a line's end, and pairs a last `)` with any earlier `(`.
            writeln!(own_rules, "{target}: {input} |")
        } else {
            write!(main_rule, " \\\n  {input}")
        };
        // With `%` it is a pattern, which needs a recipe. Ninja rejects the escaped form.
        let recipe = if input.contains('%') { " ;" } else { "" };
        let _ = writeln!(empty_rules, "{}:{recipe}", as_target(&input));
    }
    Ok(format!("{main_rule}\n{own_rules}{empty_rules}"))
}

/// To Make, `&:` starts a group of targets.
fn as_target(name: &str) -> String {
    if name.ends_with('&') { format!("{name} ") } else { name.to_owned() }
}

#[derive(Default)]
struct Speller {
    /// The sorted names without a bracket in each folder that has been looked at.
    plain_names: HashMap<PathBuf, Vec<String>>,
}

impl Speller {
    fn spell(&mut self, path: &Path) -> Result<String, UnwritablePath> {
        let refuse = || UnwritablePath(path.to_owned());
        let unmistakable = unmistakable(path);
        let name = unmistakable.to_str().ok_or_else(refuse)?;
        let is_pattern = name.contains(['*', '?']) || self.could_match_another(path);
        let mut escaped = String::new();
        for (index, character) in name.replace(std::path::MAIN_SEPARATOR, "/").char_indices() {
            match character {
                '$' => escaped.push('$'),
                ':' if cfg!(windows) && index == 1 => {}
                ' ' | '#' | ':' => escaped.push('\\'),
                '*' | '?' | '[' if is_pattern => escaped.push('\\'),
                // To Make these start a recipe, an assignment and an order-only list.
                ';' | '=' | '|' | '\\' => return Err(refuse()),
                _ if character.is_control() => return Err(refuse()),
                _ => {}
            }
            escaped.push(character);
        }
        Ok(escaped)
    }

    /// Make takes `a[1].png` for a pattern, and for itself only if no file such as `a1.png` fits.
    fn could_match_another(&mut self, path: &Path) -> bool {
        /// Past so many names with the right start, one is taken to fit.
        const MOST_COMPARED: usize = 256;
        path.ancestors().any(|part| {
            let name = part.file_name().unwrap_or_default().to_string_lossy();
            let (Some((start, _)), Some((_, end))) = (name.split_once('['), name.rsplit_once(']'))
            else {
                return false;
            };
            let folder = part.parent().unwrap_or(part).join(".");
            let names = self.plain_names.entry(folder).or_insert_with_key(|it| plain_names(it));
            let names = &names[names.partition_point(|name| name.as_str() < start)..];
            let alike = names.iter().take_while(|other| other.starts_with(start));
            let fits = |other: &String| other.len() < name.len() && other.ends_with(end);
            alike.enumerate().any(|(index, other)| index >= MOST_COMPARED || fits(other))
        })
    }
}

fn plain_names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut names: Vec<_> = names.filter(|name| !name.contains('[')).collect();
    names.sort();
    names
}

/// Another way to write the path, if Make would take this one for something else.
fn unmistakable(path: &Path) -> PathBuf {
    let name = path.to_string_lossy();
    let mut path = path.to_owned();
    // Make drops a leading `./`, and then takes `~` for a home folder.
    if name.trim_start_matches("./").starts_with('~') {
        path = std::path::absolute(&path).unwrap_or(path);
    }
    if ["define", "undefine", "export", "override", "private"].contains(&&*name) {
        path = Path::new(".").join(path);
    }
    // `name(member)` is a member of an archive, and the other endings run into the rule's colon.
    if name.ends_with([')', ' ', ':', '&']) && path.is_dir() {
        path.push(".");
    }
    path
}
