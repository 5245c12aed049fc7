//! Expands `*` and `?` in PATH arguments on Windows, whose shells leave that to the program.
//!
//! The crate `wild` would expand every argument, which would break `rename texture *.png *.dds`.

use std::path::{Component, Path, PathBuf};

use wildmatch::WildMatch;

use super::Failure;
use crate::base::paths::with_slashes;
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::disk::is_hidden;

/// Returns the paths, with each pattern replaced by its matches in sorted order.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut expanded = Vec::new();
    for path in paths {
        if !cfg!(windows) || !path.components().any(|part| pattern_in(part).is_some()) {
            expanded.push(path.clone());
            continue;
        }
        let found = matches(path);
        if found.is_empty() {
            return Err(Failure::Misuse(format!("nothing matches {}", path.display())));
        }
        expanded.extend(found.into_iter().map(with_slashes));
    }
    Ok(expanded)
}

/// Returns the pattern in a path component that contains `*` or `?`. Windows allows neither
/// character in a file name, so they are always wildcards.
fn pattern_in(part: Component<'_>) -> Option<WildMatch> {
    let Component::Normal(name) = part else { return None };
    name.to_str().filter(|name| name.contains(['*', '?'])).map(WildMatch::new_case_insensitive)
}

fn matches(pattern: &Path) -> Vec<PathBuf> {
    let mut found = vec![PathBuf::new()];
    for part in pattern.components() {
        match pattern_in(part) {
            Some(pattern) => {
                found = found.iter().flat_map(|folder| matches_in(folder, &pattern)).collect();
            }
            None => found.iter_mut().for_each(|path| path.push(part)),
        }
    }
    found.retain(|path| path.exists());
    found.indirect_sort();
    found
}

fn matches_in(folder: &Path, pattern: &WildMatch) -> Vec<PathBuf> {
    let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name());
    let wanted = names.filter(|name| !is_hidden(name) && pattern.matches(&name.to_string_lossy()));
    wanted.map(|name| folder.join(name)).collect()
}
