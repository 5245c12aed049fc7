//! Loads the scripts of one compilation. Each is read once, by whichever thread needs it first.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashMap;

use crate::base::diagnostic::names::NameIndex;
use crate::base::diagnostic::{Advice, Sink, code};
use crate::base::memory::{Budget, Meter, OutOfMemory};
use crate::base::source::SourceId;
use crate::compiler::Compiler;
use crate::compiler::ast::{Import, Script};
use crate::compiler::listener::ResourceName;
use crate::compiler::loader::{Catalogue, File, FileId, Home, is_json_material, script_rank};
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::{self, Arena, Resolver};
use crate::compiler::syntax;
use crate::compiler::syntax::Grammar;
use crate::{Diagnostic, Source, Span};

pub(in crate::compiler) type Loaded<'f> = Result<&'f Script, Diagnostic>;

/// Temporary storage for a script that is freed after translation, with the meter for its memory.
pub(in crate::compiler) type Slot = OnceLock<(Script, Meter)>;

/// The lazily loaded text and tree of a listed file. Initialising them never waits for another
/// file, so an import cycle cannot cause a deadlock.
#[derive(Default)]
struct Cells<'f> {
    source: OnceLock<Result<Source, Diagnostic>>,
    script: OnceLock<Loaded<'f>>,
}

/// The loader and group that a script came from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::compiler) struct Origin {
    pub(in crate::compiler) home: Home,
    pub(in crate::compiler) is_included: bool,
}

pub(in crate::compiler) struct Files<'c, 'f> {
    compiler: &'c Compiler,
    pub(in crate::compiler) catalogue: &'c Catalogue,
    pub(in crate::compiler) budget: &'c Budget,
    arena: &'f Arena,
    listed: Vec<Cells<'f>>,
    unlisted: Mutex<HashMap<FileId, Loaded<'f>>>,
    /// The imported files that are parsed with a different grammar from the one that their names
    /// imply.
    in_other_grammar: Mutex<HashMap<(FileId, Grammar), Loaded<'f>>>,
    /// The scripts that listeners have supplied, keyed by the requested name and the grammar.
    from_listeners: Mutex<HashMap<(String, Grammar), &'f Script>>,
    /// The origin of each source, except where it is the default.
    origins: Mutex<HashMap<SourceId, Origin>>,
    file_names: OnceLock<NameIndex>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'c, 'f> Files<'c, 'f> {
    pub(in crate::compiler) fn new(
        compiler: &'c Compiler,
        catalogue: &'c Catalogue,
        budget: &'c Budget,
        arena: &'f Arena,
    ) -> Self {
        Self {
            compiler,
            catalogue,
            budget,
            arena,
            listed: catalogue.entries.iter().map(|_| Cells::default()).collect(),
            unlisted: Mutex::default(),
            in_other_grammar: Mutex::default(),
            from_listeners: Mutex::default(),
            origins: Mutex::default(),
            file_names: OnceLock::new(),
        }
    }

    pub(in crate::compiler) fn resolver(&self) -> Resolver<'_, 'f> {
        Resolver::new(self, self.compiler.options.dialect, &self.arena.presets, self.budget)
    }

    /// Loads a script, and keeps it until the end of the compilation.
    pub(in crate::compiler) fn load(&self, file: File<'_>) -> Loaded<'f> {
        let load = || Ok(self.arena.keep(self.reuse_or_parse(file)?));
        match file.index {
            Some(index) => self.listed[index].script.get_or_init(load).clone(),
            None => lock(&self.unlisted).entry(file.id()).or_insert_with(load).clone(),
        }
    }

    fn load_as(&self, file: File<'_>, grammar: Grammar) -> Loaded<'f> {
        if grammar == self.grammar_of(file) {
            return self.load(file);
        }
        let load = || {
            // Read the file again, because two trees must not share a source id.
            let (script, meter) = self.parse_source(file, self.read(file)?, grammar)?;
            meter.keep();
            Ok(self.arena.keep(Arc::new(script)))
        };
        lock(&self.in_other_grammar).entry((file.id(), grammar)).or_insert_with(load).clone()
    }

    fn grammar_of(&self, file: File<'_>) -> Grammar {
        Grammar::of(&file.entry.path, self.compiler.options.dialect)
    }

    /// Loads a script into `slot`, so that it is freed with the slot, unless it is likely to be
    /// needed again.
    ///
    /// Freeing each tree straight away saves a third of the memory. If a later script imports the
    /// file after all, it is parsed again.
    pub(in crate::compiler) fn load_temporarily<'s>(
        &self,
        file: File<'_>,
        slot: &'s Slot,
    ) -> Loaded<'s>
    where
        'f: 's,
    {
        let options = &self.compiler.options;
        // A listener must see each script only once, so a script cannot be parsed again.
        let may_free = !options.hot_reload && options.extensions.listeners.is_empty();
        let cell = match file.index.map(|index| &self.listed[index].script) {
            Some(cell) if may_free && cell.get().is_none() => cell,
            _ => return self.load(file),
        };
        if let Some((script, _)) = slot.get() {
            return Ok(script);
        }
        let (script, meter) = self.parse(file)?;
        if script.templates().next().is_none() {
            return Ok(&slot.get_or_init(|| (script, meter)).0);
        }
        meter.keep();
        cell.get_or_init(|| Ok(self.arena.keep(Arc::new(script)))).clone()
    }

    /// Returns the file's script, if it has been loaded and kept.
    pub(in crate::compiler) fn kept_script(&self, file: File<'_>) -> Option<&'f Script> {
        self.listed[file.index?].script.get()?.as_ref().ok().copied()
    }

    /// Returns the result of reading the file's text, or `None` if it has not been read.
    pub(in crate::compiler) fn known_source(
        &self,
        file: File<'_>,
    ) -> Option<Result<&Source, &Diagnostic>> {
        Some(self.listed[file.index?].source.get()?.as_ref())
    }

    fn reuse_or_parse(&self, file: File<'_>) -> Result<Arc<Script>, Diagnostic> {
        let hot_reload = self.compiler.options.hot_reload;
        let known = if hot_reload { self.compiler.parsed().get(&file.id()).cloned() } else { None };
        if let Some(script) = known {
            self.note_origin(file, script.source());
            return Ok(script);
        }
        let (script, meter) = self.parse(file)?;
        meter.keep();
        let script = Arc::new(script);
        if hot_reload {
            self.compiler.parsed().insert(file.id(), Arc::clone(&script));
        }
        Ok(script)
    }

    fn parse(&self, file: File<'_>) -> Result<(Script, Meter), Diagnostic> {
        self.parse_source(file, self.source(file)?, self.grammar_of(file))
    }

    fn parse_source(
        &self,
        file: File<'_>,
        source: Source,
        grammar: Grammar,
    ) -> Result<(Script, Meter), Diagnostic> {
        if file.entry.is_named
            && let Some(format) = source.foreign_format()
        {
            return Err(self.not_a_script(file, format));
        }
        let mut meter = self.budget.meter();
        let refuse = |OutOfMemory| self.out_of_memory(file);
        meter
            .charge(syntax::most_memory_for(
                source.text(),
                self.compiler.options.dialect,
                &self.compiler.options.limits,
            ))
            .map_err(refuse)?;
        let script = self.compiler.parse_with(source, grammar);
        let has_other_extension = || script_rank(&file.entry.path).is_none();
        if file.entry.is_named && has_other_extension() && self.is_other_text(&script) {
            return Err(self.not_a_script(file, "some other kind of text"));
        }
        meter.settle_at(0);
        meter.charge(script.footprint()).map_err(refuse)?;
        Ok((script, meter))
    }

    fn is_other_text(&self, script: &Script) -> bool {
        use crate::compiler::ast::Extensions;
        let extensions = &self.compiler.options.extensions;
        script.is_other_text()
            && !script.objects().any(|object| extensions.is_class(object.class()))
    }

    pub(super) fn source(&self, file: File<'_>) -> Result<Source, Diagnostic> {
        match file.index {
            Some(index) => self.listed[index].source.get_or_init(|| self.read(file)).clone(),
            None => self.read(file),
        }
    }

    fn read(&self, file: File<'_>) -> Result<Source, Diagnostic> {
        let meter = Mutex::new(self.budget.meter());
        let bytes =
            file.read_within(Some(&meter)).map_err(|error| self.unreadable(file, &error))?;
        let mut meter = meter.into_inner().unwrap_or_else(PoisonError::into_inner);
        let options = &self.compiler.options;
        let to_decode = options.encoding.most_memory_to_decode(&bytes, &options.limits);
        meter.charge(to_decode).map_err(|OutOfMemory| self.out_of_memory(file))?;
        let source = file.decode(bytes);
        meter.settle_at(source.footprint());
        meter.keep();
        self.note_origin(file, &source);
        Ok(source)
    }

    fn note_origin(&self, file: File<'_>, source: &Source) {
        let origin = Origin { home: file.entry.home, is_included: file.is_included() };
        if origin != Origin::default() {
            lock(&self.origins).insert(source.id(), origin);
        }
    }

    pub(in crate::compiler) fn origin(&self, source: &Source) -> Origin {
        lock(&self.origins).get(&source.id()).copied().unwrap_or_default()
    }

    fn ask_listeners(&self, name: &str, span: &Span, grammar: Grammar) -> Option<&'f Script> {
        let listeners = &self.compiler.options.extensions.listeners;
        listeners.first()?;
        let mut known = lock(&self.from_listeners);
        let key = (name.to_owned(), grammar);
        if let Some(script) = known.get(&key) {
            return Some(script);
        }
        let request = ResourceName { kind: ResourceKind::Script, name, span };
        let text = listeners.iter().find_map(|listener| listener.import(&request))?;
        let script = self.compiler.parse_with(Source::new(name, text), grammar);
        let script = self.arena.keep(Arc::new(script));
        known.insert(key, script);
        Some(script)
    }
}

/// Errors that apply to a whole file.
impl Files<'_, '_> {
    fn whole(&self, file: File<'_>) -> Span {
        let span = file.span();
        self.note_origin(file, span.source());
        span
    }

    fn unreadable(&self, file: File<'_>, error: &io::Error) -> Diagnostic {
        let code = match error.kind() {
            io::ErrorKind::OutOfMemory => return self.out_of_memory(file),
            io::ErrorKind::FileTooLarge => code::LIMIT_EXCEEDED,
            _ => code::UNREADABLE_FILE,
        };
        Diagnostic::new(code, self.whole(file), format!("cannot read this file: {error}"))
    }

    /// Returns the error for a file that exceeds the memory limit. The origin is deliberately not
    /// recorded, so that the user sees the error even for an included file.
    fn out_of_memory(&self, file: File<'_>) -> Diagnostic {
        Diagnostic::out_of_memory(
            file.span(),
            &self.compiler.options.limits,
            "the file is left out",
        )
    }

    fn not_a_script(&self, file: File<'_>, format: &str) -> Diagnostic {
        let message = format!("this file is {format}, not an OGRE script");
        let help = match format {
            "XML" => "name a script or a folder; for a Gazebo model, use `ogre-script sdf`",
            _ if is_json_material(&file.entry.path) => {
                "only Ogre-Next reads it: use the option `dialect next`"
            }
            _ => "name a script, a folder, a zip or a `resources.cfg`",
        };
        Diagnostic::new(code::NOT_A_SCRIPT, self.whole(file), message).with_help(help)
    }
}

impl<'f> resolve::Files<'f> for Files<'_, 'f> {
    fn import(&self, import: Import<'_>, sink: &mut Sink) -> Option<&'f Script> {
        let (name, span) = (import.file().text(), import.file().span());
        if let Some(script) = self.ask_listeners(name, &span, import.grammar()) {
            return Some(script);
        }
        let found = self.catalogue.find(name, self.origin(span.source()).home)?;
        sink.extend(found.portability(name, &span));
        sink.extend(found.ambiguity(name, &span));
        self.load_as(found.file, import.grammar()).map_err(|error| sink.push(error)).ok()
    }

    fn suggest(&self, name: &str) -> Advice {
        if let Some(elsewhere) = self.catalogue.files_named(name).next() {
            return format!(
                "`{}` exists, but OGRE does not find it by this name",
                elsewhere.name()
            )
            .into();
        }
        let all_names = || self.catalogue.files().map(|file| file.entry.file_name()).collect();
        let suggestion = self.file_names.get_or_init(all_names).did_you_mean(name);
        // Offer no fix, because a file with a similar name may have quite different contents.
        let hint = suggestion.map(|advice| advice.keep_fix_if(false));
        hint.unwrap_or_else(|| "check the name, or add its folder with the option `include`".into())
    }
}
