//! Matches files against the globs in a project file.

use std::path::Path;
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// A list of globs with the rules of a `.gitignore`: a later glob wins, and `!` negates an earlier
/// match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Globs {
    lines: Vec<String>,
    /// The compiled globs, with the last lines first. They are built on first use, once all the
    /// lines have been added.
    matchers: OnceLock<Vec<Gitignore>>,
}

impl Globs {
    pub(super) fn add(&mut self, glob: &str) -> Result<(), ignore::Error> {
        let glob = glob.replace('\\', "/");
        let (sign, glob) = glob.split_at(usize::from(glob.starts_with('!')));
        let line = match glob.strip_prefix("./") {
            Some(from_here) => format!("{sign}/{from_here}"),
            None if glob.starts_with('#') => format!("{sign}\\{glob}"),
            None => format!("{sign}{glob}"),
        };
        matcher(std::slice::from_ref(&line))?;
        self.lines.push(line);
        self.matchers.take();
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Returns whether the globs match a path, or a folder above it. `relative` is relative to the
    /// project's folder.
    pub(super) fn matches(&self, relative: &Path, is_folder: bool) -> bool {
        if relative.has_root() {
            return false;
        }
        let matchers = self.matchers.get_or_init(|| matchers(&self.lines));
        let folders = relative.ancestors().skip(1).map(|folder| (folder, true));
        let paths = std::iter::once((relative, is_folder)).chain(folders);
        let mut verdicts = paths.flat_map(|(path, is_folder)| {
            matchers.iter().map(move |matcher| matcher.matched(path, is_folder))
        });
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

fn matcher(lines: &[String]) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for line in lines {
        builder.add_line(None, line)?;
    }
    builder.build()
}

/// Compiles the lines, splitting them among several matchers if necessary. Each line is known to be
/// valid, but together they can be too large for one regular expression.
fn matchers(lines: &[String]) -> Vec<Gitignore> {
    match (matcher(lines), lines.split_at(lines.len() / 2)) {
        (Ok(whole), _) => vec![whole],
        (Err(_), ([], _)) => Vec::new(),
        (Err(_), (earlier, later)) => [matchers(later), matchers(earlier)].concat(),
    }
}
