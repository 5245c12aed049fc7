//! The scripts of one compilation: each is read once, by whichever thread needs it first.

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

/// What is known of a listed file. Filling these never needs another file's, so cycles of imports
/// cannot deadlock.
#[derive(Default)]
struct Cells<'f> {
    source: OnceLock<Result<Source, Diagnostic>>,
    script: OnceLock<Loaded<'f>>,
}

pub(super) struct Files<'c, 'f> {
    compiler: &'c Compiler,
    catalogue: &'c Catalogue,
    arena: &'f Arena,
    listed: Vec<Cells<'f>>,
    /// Scripts from listeners, and files that were not listed, by the name that led to them.
    others: Mutex<HashMap<String, Loaded<'f>>>,
    /// For each script from a loader, by source: its group, and whether it is included.
    homes: Mutex<HashMap<usize, (u16, bool)>>,
}

impl<'c, 'f> Files<'c, 'f> {
    pub(super) fn new(compiler: &'c Compiler, catalogue: &'c Catalogue, arena: &'f Arena) -> Self {
        let listed = catalogue.files().map(|_| Cells::default()).collect();
        Self {
            compiler,
            catalogue,
            arena,
            listed,
            others: Mutex::default(),
            homes: Mutex::default(),
        }
    }

    /// The script, kept to the end of the compilation.
    pub(super) fn load(&self, file: File<'_>) -> Loaded<'f> {
        let load = || self.parse(file).map(|script| self.arena.keep(script));
        match file.index {
            Some(index) => self.listed[index].script.get_or_init(load).clone(),
            None => self.other(file.key().1, || Some(load())).unwrap_or_else(load),
        }
    }

    /// The script, kept only in `slot` if nothing is likely to need it again. Freeing each tree
    /// at once saves a third of the memory. If it is imported after all, it is parsed again.
    pub(super) fn load_briefly<'s>(&self, file: File<'_>, slot: &'s OnceLock<Script>) -> Loaded<'s>
    where
        'f: 's,
    {
        let options = &self.compiler.options;
        // A listener must hear of each script once.
        let may_free = !options.hot_reload && options.extensions.listeners.is_empty();
        let cell = file.index.map(|index| &self.listed[index].script);
        let Some(cell) = cell.filter(|cell| may_free && cell.get().is_none()) else {
            return self.load(file);
        };
        if let Some(script) = slot.get() {
            return Ok(script);
        }
        let script = self.compiler.parse(self.source(file)?);
        if script.templates().next().is_some() {
            cell.get_or_init(|| Ok(self.arena.keep(Arc::new(script)))).clone()
        } else {
            Ok(slot.get_or_init(|| script))
        }
    }

    fn other(&self, name: &str, load: impl FnOnce() -> Option<Loaded<'f>>) -> Option<Loaded<'f>> {
        let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
        if !others.contains_key(name) {
            others.insert(name.to_owned(), load()?);
        }
        others.get(name).cloned()
    }

    fn parse(&self, file: File<'_>) -> Result<Arc<Script>, Diagnostic> {
        let parse = || Ok(Arc::new(self.compiler.parse(self.source(file)?)));
        if !self.compiler.options.hot_reload {
            return parse();
        }
        let key = (file.entry.loader, file.entry.path.clone());
        let known = self.compiler.parsed().get(&key).cloned();
        let script = known.map_or_else(parse, Ok)?;
        let script = Arc::clone(self.compiler.parsed().entry(key).or_insert(script));
        self.note_home(file, script.source());
        Ok(script)
    }

    fn source(&self, file: File<'_>) -> Result<Source, Diagnostic> {
        let read = || {
            let encoding = self.compiler.options.encoding;
            file.read()
                .map(|bytes| Source::decode_file(&file.name(), file.path(), &bytes, encoding))
                .map_err(|error| unreadable(file, &error))
                .inspect(|source| self.note_home(file, source))
                .inspect_err(|error| self.note_home(file, error.span().source()))
        };
        file.index.map_or_else(read, |index| self.listed[index].source.get_or_init(read).clone())
    }

    fn note_home(&self, file: File<'_>, source: &Source) {
        if file.entry.group != 0 || file.is_included() {
            let mut homes = self.homes.lock().unwrap_or_else(PoisonError::into_inner);
            homes.insert(source.id(), (file.entry.group, file.is_included()));
        }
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
    fn import(&self, import: Import<'_>, sink: &mut Sink) -> Option<&'f Script> {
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
