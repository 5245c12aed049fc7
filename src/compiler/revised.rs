//! A compiler that sees other bytes for some files, to try out changes before they are written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{Compiler, Options};
use crate::Dialect;
use crate::diagnostic::Levels;
use crate::loader::{Consumer, FileId, Listing, Loader, Mounted, Request, stream_whole};

/// The new bytes of the files that have been changed.
pub(crate) type Contents = BTreeMap<FileId, Arc<[u8]>>;

impl Compiler {
    /// It finds every diagnostic, at its own severity, and tells no listener of them.
    pub(crate) fn revised(&self, dialect: Dialect, contents: &Contents) -> Self {
        let contents = Arc::new(contents.clone());
        let loaders = self.loaders.iter().enumerate().map(|(index, mounted)| {
            let (loaders, contents) = (Arc::clone(&self.loaders), Arc::clone(&contents));
            let loader = Box::new(Revised { loaders, index, contents });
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
    loaders: Arc<[Mounted]>,
    index: usize,
    contents: Arc<Contents>,
}

impl Revised {
    fn original(&self) -> &dyn Loader {
        &*self.loaders[self.index].loader
    }

    fn new_bytes(&self, request: &Request<'_>) -> Option<&[u8]> {
        Some(self.contents.get(&FileId { loader: self.index, path: request.path().into() })?)
    }
}

impl Loader for Revised {
    fn list(&self, listing: &mut Listing) {
        self.original().list(listing);
    }

    fn read(&self, request: &Request<'_>) -> io::Result<Cow<'_, [u8]>> {
        self.new_bytes(request).map_or_else(|| self.original().read(request), |it| Ok(it.into()))
    }

    fn locate(&self, path: &str) -> Option<PathBuf> {
        self.original().locate(path)
    }

    fn has_unlisted(&self, path: &str) -> bool {
        self.original().has_unlisted(path)
    }

    fn stream(&self, request: &Request<'_>, consume: Consumer<'_>) -> io::Result<()> {
        match self.new_bytes(request) {
            Some(_) => stream_whole(self, request, consume),
            None => self.original().stream(request, consume),
        }
    }
}
