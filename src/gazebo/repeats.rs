//! Removes duplicate diagnostics, which arise when several files run into the same problem.

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use crate::Diagnostic;
use crate::base::paths::canonical;

#[derive(Default)]
pub(super) struct Repeats {
    seen: HashSet<Fault>,
    real_paths: HashMap<PathBuf, PathBuf>,
}

/// The fields that identify a diagnostic across different compilations.
#[derive(PartialEq, Eq, Hash)]
struct Fault {
    file: PathBuf,
    range: Range<usize>,
    code: &'static str,
    message: String,
}

impl Repeats {
    /// Removes the diagnostics that have been seen before.
    pub(super) fn drop_from(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain(|diagnostic| {
            let source = diagnostic.span().source();
            let path = source.path().unwrap_or(Path::new(source.name())).to_owned();
            let real = |path: &PathBuf| canonical(path).unwrap_or_else(|_| path.clone());
            self.seen.insert(Fault {
                file: self.real_paths.entry(path).or_insert_with_key(real).clone(),
                range: diagnostic.span().range(),
                code: diagnostic.code(),
                message: diagnostic.message().to_owned(),
            })
        });
    }
}
