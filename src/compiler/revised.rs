//! A compiler that sees other bytes for some files, to try out changes before they are written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::{Compiler, Options};
use crate::Dialect;
use crate::base::diagnostic::Levels;
use crate::compiler::loader::{FileId, Loader, Mounted, Veil, Veiled};

/// The new bytes of the files that have been changed.
pub(crate) type Contents = BTreeMap<FileId, Arc<[u8]>>;

impl Compiler {
    /// It finds every diagnostic, at its own severity, and tells no listener of them.
    pub(crate) fn revised(&self, dialect: Dialect, contents: &Contents) -> Self {
        let contents = Arc::new(contents.clone());
        let loaders = self.loaders.iter().enumerate().map(|(index, mounted)| {
            let veil = Revised { index, contents: Arc::clone(&contents) };
            let loader = Arc::new(Veiled { inner: Arc::clone(&mounted.loader), veil });
            Mounted { loader, is_included: mounted.is_included }
        });
        Self {
            options: Options {
                dialect,
                limits: self.options.limits.with_diagnostics_per_file(usize::MAX),
                levels: Levels::default(),
                is_trial: true,
                hot_reload: false,
                progress: None,
                ..self.options.clone()
            },
            loaders: loaders.collect(),
            presets: Arc::clone(&self.presets),
            parsed: Mutex::default(),
        }
    }

    /// The names of the preset variables, each with its `$`.
    pub(crate) fn preset_names(&self) -> impl Iterator<Item = &str> {
        self.presets.iter().map(|(name, _)| name.as_str())
    }
}

struct Revised {
    /// Which of the loaders it is.
    index: usize,
    contents: Arc<Contents>,
}

impl Veil for Revised {
    fn bytes(&self, path: &str, _: &dyn Loader) -> Option<Cow<'_, [u8]>> {
        Some(self.contents.get(&FileId { loader: self.index, path: path.into() })?[..].into())
    }
}
