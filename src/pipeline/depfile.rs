//! Depfiles, which tell Make and Ninja what an output was made from.

use std::path::{Path, PathBuf};

/// A path that no depfile can hold, such as one with a line break.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a depfile cannot name {0:?}")]
pub struct UnwritablePath(PathBuf);

/// The text of a depfile. Each input also gets an empty rule, so that Make carries on when one is deleted.
///
/// ```
/// let text = ogre_script::pipeline::depfile("out.json", ["my mod/#1.material"])?;
/// assert_eq!(text, "out.json: \\\n  my\\ mod/\\#1.material\nmy\\ mod/\\#1.material:\n");
/// # Ok::<(), ogre_script::pipeline::UnwritablePath>(())
/// ```
///
/// # Errors
///
/// If a path is not Unicode, or has a character that Make and Ninja cannot both be made to take as text.
pub fn depfile(
    output: impl AsRef<Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<String, UnwritablePath> {
    let inputs =
        inputs.into_iter().map(|input| escape(input.as_ref())).collect::<Result<Vec<_>, _>>()?;
    let mut text = escape(output.as_ref())? + ":";
    inputs.iter().for_each(|input| text.extend([" \\\n  ", input]));
    text.push('\n');
    // A target with `%` would be a pattern.
    inputs
        .iter()
        .filter(|input| !input.contains('%'))
        .for_each(|input| text.extend([input, ":\n"]));
    Ok(text)
}

fn escape(path: &Path) -> Result<String, UnwritablePath> {
    let refuse = || UnwritablePath(path.to_owned());
    let mut escaped = String::new();
    for (index, character) in
        path.to_str().ok_or_else(refuse)?.replace(std::path::MAIN_SEPARATOR, "/").char_indices()
    {
        match character {
            '$' => escaped.push('$'),
            ':' if cfg!(windows) && index == 1 => {}
            ' ' | '#' | ':' => escaped.push('\\'),
            // To Make these start a recipe, an assignment and an order-only list.
            ';' | '=' | '|' | '\\' => return Err(refuse()),
            _ if character.is_control() => return Err(refuse()),
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}
