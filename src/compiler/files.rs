//! The scripts of one compilation: each is read and parsed once, by whichever thread needs it first.

use std::io;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::Compiler;
use crate::ast::{Import, Script};
use crate::diagnostic::{Sink, code, suggest};
use crate::listener::ResourceName;
use crate::loader::{Catalogue, File};
use crate::model::ResourceKind;
use crate::resolve::{self, Arena};
use crate::text::split_path;
use crate::{Diagnostic, Source, Span};

pub(super) type Loaded<'f> = Result<&'f Script, Diagnostic>;

pub(super) struct Files<'c, 'f> {
    compiler: &'c Compiler,
    catalogue: &'c Catalogue,
    arena: &'f Arena,
    /// One for each listed file. Filling a cell never needs another, so cycles cannot deadlock.
    listed: Vec<OnceLock<Loaded<'f>>>,
    /// Scripts from listeners, and files that were not listed, by the name that led to them.
    others: Mutex<HashMap<String, Loaded<'f>>>,
    /// For each script from a loader, by source: its group, and whether it is included.
    homes: Mutex<HashMap<usize, (u16, bool)>>,
}

impl<'c, 'f> Files<'c, 'f> {
    pub(super) fn new(compiler: &'c Compiler, catalogue: &'c Catalogue, arena: &'f Arena) -> Self {
        let listed = catalogue.files().map(|_| OnceLock::new()).collect();
        Self {
            compiler,
            catalogue,
            arena,
            listed,
            others: Mutex::default(),
            homes: Mutex::default(),
        }
    }

    pub(super) fn load(&self, file: File<'_>) -> Loaded<'f> {
        match file.index {
            Some(index) => self.listed[index].get_or_init(|| self.read(file)).clone(),
            None => self
                .other(file.key().1, || Some(self.read(file)))
                .unwrap_or_else(|| self.read(file)),
        }
    }

    fn other(&self, name: &str, load: impl FnOnce() -> Option<Loaded<'f>>) -> Option<Loaded<'f>> {
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if !others.contains_key(name) {
            others.insert(name.to_owned(), load()?);
        }
        others.get(name).cloned()
    }

    fn read(&self, file: File<'_>) -> Loaded<'f> {
        let key = (file.entry.loader, file.entry.path.clone());
        let known = self.compiler.parsed().get(&key).cloned();
        let loaded = match known {
            Some(script) => Ok(script),
            None => file.read().map_err(|error| unreadable(file, &error)).map(|bytes| {
                let source = Source::decode_file(
                    &file.name(),
                    file.path(),
                    bytes,
                    self.compiler.options.encoding,
                );
                let script = Arc::new(self.compiler.parse(source));
                Arc::clone(self.compiler.parsed().entry(key).or_insert(script))
            }),
        };
        if file.entry.group != 0 || file.is_included() {
            let source = loaded
                .as_ref()
                .map_or_else(|error| error.span().source(), |script| script.source());
            self.homes
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(source.id(), (file.entry.group, file.is_included()));
        }
        loaded.map(|script| self.arena.keep(script))
    }

    /// The group of a script's file, and whether the file is included.
    pub(super) fn home(&self, source: &Source) -> (u16, bool) {
        self.homes
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&source.id())
            .copied()
            .unwrap_or_default()
    }

    fn ask_listeners(&self, name: &str, span: &Span) -> Option<Loaded<'f>> {
        let listeners = &self.compiler.options.extensions.listeners;
        let request = ResourceName { kind: ResourceKind::Script, name, span };
        listeners.first()?;
        self.other(name, || {
            let text = listeners.iter().find_map(|listener| listener.import(&request))?;
            Some(Ok(self.arena.keep(Arc::new(self.compiler.parse(Source::new(name, text))))))
        })
    }
}

fn unreadable(file: File<'_>, error: &io::Error) -> Diagnostic {
    let code = if error.kind() == io::ErrorKind::FileTooLarge {
        code::LIMIT_EXCEEDED
    } else {
        code::UNREADABLE_FILE
    };
    Diagnostic::new(
        code,
        Span::of_file(&file.name(), file.path()),
        format!("cannot read this file: {error}"),
    )
}

impl<'f> resolve::Files<'f> for Files<'_, 'f> {
    fn import(&self, import: Import<'f>, sink: &mut Sink) -> Option<&'f Script> {
        let (name, span) = (import.file().text(), import.file().span());
        let loaded = self.ask_listeners(name, &span).or_else(|| {
            let found = self.catalogue.find(name, self.home(span.source()).0)?;
            sink.extend(
                found.portability(name, &span).into_iter().chain(found.ambiguity(name, &span)),
            );
            Some(self.load(found.file))
        });
        loaded?.map_err(|error| sink.push(error)).ok()
    }

    fn suggest(&self, name: &str) -> Option<String> {
        if let Some(elsewhere) = self.catalogue.namesakes(name).next() {
            return Some(format!("there is `{}`, but not under that name", elsewhere.name()));
        }
        let names = self.catalogue.files().map(|file| split_path(file.key().1).file_name());
        suggest::did_you_mean(name, names)
            .or_else(|| Some("check the name, or add its folder with `-I`".to_owned()))
    }
}
