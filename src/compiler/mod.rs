//! The compiler, which turns the bytes of scripts into definitions. It does not depend on projects
//! or on the tools.
//!
//! `stages.rs` takes a script through `syntax`, `ast`, `resolve` and `translate`. The last of these
//! builds the types in `model`.

pub(crate) mod allowances;
pub mod ast;
mod builder;
mod collections;
mod compilation;
pub mod dictionary;
pub(crate) mod json;
pub(crate) mod lineage;
pub mod listener;
pub mod loader;
pub mod model;
mod publishing;
pub mod resolve;
mod run;
mod stages;
pub mod syntax;
pub mod translate;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

pub use builder::CompilerBuilder;
pub use compilation::Compilation;
pub(crate) use compilation::ScriptRecord;
pub(crate) use run::Inspector;

use crate::base::diagnostic::Levels;
use crate::base::paths::canonical;
use crate::base::platform::Platform;
use crate::base::text::Patterns;
use crate::{Dialect, Encoding, Limits, Source};
use ast::Script;
use loader::disk::{Disk, PlainDisk};
use loader::{Catalogue, FileId, FileRules, Listing, Loader, Mounted, OpenError};
use resolve::Resolved;
use syntax::Grammar;
use translate::Extensions;

/// Compiles a resource group, or a single script that uses the group's files.
///
/// A compiler is `Send` and `Sync`. Each compilation reads the files again, unless the compiler was
/// built for [hot reloading](CompilerBuilder::hot_reload).
///
/// ```
/// use ogre_script::{Compiler, Dialect};
/// use ogre_script::loader::Directory;
///
/// let compiler = Compiler::builder()
///     .dialect(Dialect::V14)
///     .loader(Directory::open("examples/harbour")?)
///     .build();
/// let compiled = compiler.compile();
/// assert!(!compiled.has_errors());
/// assert!(compiled.material("Harbour/Buoy").is_some());
/// # Ok::<(), ogre_script::loader::OpenError>(())
/// ```
pub struct Compiler {
    pub(crate) options: Options,
    loaders: Arc<[Mounted]>,
    /// A fixed list of files to use instead of listing the loaders for each compilation.
    listed: Option<Catalogue>,
    pub(crate) presets: Arc<resolve::Presets>,
    parsed: Mutex<HashMap<FileId, Arc<Script>>>,
}

#[derive(Clone, Default)]
pub(crate) struct Options {
    pub(crate) dialect: Dialect,
    pub(crate) encoding: Encoding,
    pub(crate) limits: Limits,
    pub(crate) levels: Levels,
    pub(crate) extensions: Extensions,
    pub(crate) platform: Platform,
    made_at_run_time: Patterns,
    hot_reload: bool,
    script_extensions: Vec<String>,
    #[cfg(feature = "parallel")]
    pub(crate) jobs: Option<usize>,
    pub(crate) progress: Option<Arc<dyn Fn(usize, usize) + Send + Sync>>,
}

impl Options {
    pub(crate) fn is_made_at_run_time(&self, name: &str) -> bool {
        self.made_at_run_time.matches(name)
    }
}

impl Compiler {
    /// Returns a builder for configuring a compiler.
    pub fn builder() -> CompilerBuilder {
        CompilerBuilder::default()
    }

    /// Creates a compiler with the default options for a folder, a `.zip`, a `resources.cfg` or a
    /// script.
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`loader::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Ok(Self::builder().loader(loader::open(path)?).build())
    }

    /// Returns the dialect that the compiler uses.
    pub fn dialect(&self) -> Dialect {
        self.options.dialect
    }

    /// Lists the loaders' files, without reading them.
    pub fn files(&self) -> Catalogue {
        self.listed.clone().unwrap_or_else(|| self.list(Arc::new(PlainDisk), |_, _, _| {}))
    }

    /// Lists the loaders' files, reading folders through `disk`. See [`Catalogue::new`] for
    /// `amend`.
    pub(crate) fn list(
        &self,
        disk: Arc<dyn Disk>,
        amend: impl Fn(&mut Listing, usize, &dyn Loader),
    ) -> Catalogue {
        let Options { dialect, encoding, limits, .. } = self.options;
        let rules = FileRules { dialect, encoding, size_limit: limits.file_size };
        let extensions = &self.options.script_extensions;
        Catalogue::new(Arc::clone(&self.loaders), disk, rules, extensions, &amend)
    }

    /// Returns a copy of this compiler that always uses `files` and their dialect, and never lists
    /// a folder again.
    pub(crate) fn with_files(&self, files: Catalogue) -> Self {
        let dialect = files.rules.dialect;
        Self {
            options: Options { dialect, hot_reload: false, ..self.options.clone() },
            loaders: Arc::clone(&self.loaders),
            listed: Some(files),
            presets: Arc::clone(&self.presets),
            parsed: Mutex::default(),
        }
    }

    /// Returns a copy of this compiler in which `own` replaces all the loaders that are not
    /// included.
    #[cfg(feature = "pack")]
    pub(crate) fn with_own_loader(&self, own: Arc<dyn Loader>) -> Self {
        let included = self.loaders.iter().filter(|mounted| mounted.is_included).cloned();
        let own = Mounted { loader: own, is_included: false };
        Self {
            options: Options { hot_reload: false, ..self.options.clone() },
            loaders: std::iter::once(own).chain(included).collect(),
            listed: None,
            presets: Arc::clone(&self.presets),
            parsed: Mutex::default(),
        }
    }

    /// Like [`Self::with_files`], but without a limit on the number of diagnostics for each file.
    pub(crate) fn exhaustive(&self, files: Catalogue) -> Self {
        let mut compiler = self.with_files(files);
        compiler.options.limits.diagnostics_per_file = usize::MAX;
        compiler
    }

    /// Compiles every script that the loaders have, in OGRE's load order.
    pub fn compile(&self) -> Compilation {
        self.compile_and_publish(None)
    }

    /// Like [`Self::compile`], but does not hide any diagnostics or pass them to the listeners.
    pub(crate) fn compile_unfiltered(&self) -> Compilation {
        self.compile_with(|| ()).0
    }

    /// Like [`Self::compile_unfiltered`], but also shows each resolved script to an inspector.
    /// `start` creates the inspector, and is called again if the compilation has to restart.
    pub(crate) fn compile_with<I: Inspector>(&self, start: impl Fn() -> I) -> (Compilation, I) {
        stages::compile(self, None, start)
    }

    /// Compiles one script, given as a [`Source`] or a `&str`. The loaders supply its imports, and
    /// the included loaders also supply definitions.
    pub fn compile_source(&self, source: impl Into<Source>) -> Compilation {
        self.compile_and_publish(Some(self.parse(source)))
    }

    fn compile_and_publish(&self, given: Option<Script>) -> Compilation {
        let (mut compiled, ()) = stages::compile(self, given, || ());
        self.options.publish(&mut compiled.diagnostics, |_| {});
        compiled
    }

    /// Resolves the imports, bases and variables of every script that the loaders have.
    pub fn resolve(&self) -> Resolved {
        self.resolve_and_publish(None)
    }

    /// Resolves one script. The loaders supply its imports.
    pub fn resolve_source(&self, source: impl Into<Source>) -> Resolved {
        self.resolve_and_publish(Some(self.parse(source)))
    }

    pub(crate) fn resolve_unfiltered(&self) -> Resolved {
        stages::resolve(self, None, |_| true)
    }

    /// Resolves only the scripts for which `is_wanted` returns `true`.
    #[cfg(feature = "project")]
    pub(crate) fn resolve_some(&self, is_wanted: impl Fn(loader::File<'_>) -> bool) -> Resolved {
        stages::resolve(self, None, is_wanted)
    }

    fn resolve_and_publish(&self, given: Option<Script>) -> Resolved {
        let mut resolved = stages::resolve(self, given, |_| true);
        self.options.publish(&mut resolved.diagnostics, |_| {});
        resolved
    }

    /// Parses one script, and returns its abstract tree. [`Script::syntax`] returns the concrete
    /// tree.
    ///
    /// In the dialect 1.10, a source whose name ends in `.fontdef` or `.overlay` is read line by
    /// line, as that version reads it.
    pub fn parse(&self, source: impl Into<Source>) -> Script {
        let source = source.into();
        let grammar = Grammar::of(source.name(), self.options.dialect);
        self.parse_with(source, grammar)
    }

    pub(crate) fn parse_with(&self, source: Source, grammar: Grammar) -> Script {
        let Options { dialect, limits, extensions, .. } = &self.options;
        let tree = syntax::parse_with(source, grammar, *dialect, limits);
        for listener in &extensions.listeners {
            listener.parsed(&tree);
        }
        Script::new(tree, *dialect, limits, extensions)
    }

    /// Removes a changed file from the cache of a compiler that was built for [hot
    /// reloading](CompilerBuilder::hot_reload). You do not need to call this for files that were
    /// added or removed.
    ///
    /// `path` is a path within a loader or on disk. If it is a folder or an archive, all the files
    /// in it are invalidated.
    pub fn invalidate(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        // A file watcher gives real paths, whereas a loader may have been given a relative one.
        let real = |path: &Path| {
            path.ancestors().find_map(|known| {
                Some(canonical(known.join(".")).ok()?.join(path.strip_prefix(known).ok()?))
            })
        };
        let real_path = real(path);
        let is_on_disk = |script: &Script| {
            script
                .source()
                .path()
                .and_then(real)
                .zip(real_path.as_ref())
                .is_some_and(|(file, path)| file.starts_with(path))
        };
        self.parsed().retain(|file, script| {
            !Path::new(file.path.as_str()).starts_with(path) && !is_on_disk(script)
        });
    }

    fn parsed(&self) -> MutexGuard<'_, HashMap<FileId, Arc<Script>>> {
        self.parsed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Compiler {
    /// Creates a compiler for the dialect 14, with no loaders.
    fn default() -> Self {
        Self::builder().build()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("dialect", &self.options.dialect).finish_non_exhaustive()
    }
}
