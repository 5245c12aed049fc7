//! Matching files against the globs of a project file.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Globs as a `.gitignore` has them: a later one wins, and `!` takes files out again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Globs {
    lines: Vec<String>,
    matcher: Option<Gitignore>,
}

impl Globs {
    pub(super) fn with(mut self, glob: &str) -> Result<Self, ignore::Error> {
        let glob = glob.replace('\\', "/");
        let (sign, glob) = glob.split_at(usize::from(glob.starts_with('!')));
        self.lines.push(match glob.strip_prefix("./") {
            Some(from_here) => format!("{sign}/{from_here}"),
            None if glob.starts_with('#') => format!("{sign}\\{glob}"),
            None => format!("{sign}{glob}"),
        });
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in &self.lines {
            builder.add_line(None, line)?;
        }
        Ok(Self { matcher: Some(builder.build()?), ..self })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// `relative` starts from the project's folder.
    pub(super) fn matches(&self, relative: &Path, is_folder: bool) -> bool {
        let matcher = self.matcher.as_ref().filter(|_| !relative.has_root());
        matcher.is_some_and(|it| it.matched_path_or_any_parents(relative, is_folder).is_ignore())
    }
}
