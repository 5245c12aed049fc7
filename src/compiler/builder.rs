//! The builder that sets a compiler's options.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::resolve::Presets;
use super::{Compiler, Options};
use crate::base::diagnostic::Levels;
use crate::base::platform::{Plugin, RenderSystem};
use crate::base::sorting::IndirectSort;
use crate::compiler::listener::Listener;
use crate::compiler::loader::Loader;
use crate::compiler::loader::Mounted;
use crate::{Dialect, Encoding, Limits, Translator};

/// Configures a [`Compiler`].
///
/// ```
/// let compiler = ogre_script::Compiler::builder().variable("shadows", "off").build();
/// let compiled = compiler.compile_source("material Glass { receive_shadows $shadows }");
/// assert!(!compiled.material("Glass").unwrap().receive_shadows());
/// ```
#[derive(Default)]
#[must_use]
pub struct CompilerBuilder {
    options: Options,
    loaders: Vec<Mounted>,
    presets: Presets,
}

impl CompilerBuilder {
    /// Sets the version of OGRE whose behaviour to reproduce. The default is 14.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.options.dialect = dialect;
        self
    }

    /// Adds a loader's files to the resource group. If two loaders have a file of the same name,
    /// the one that was added first wins.
    pub fn loader(mut self, loader: impl Loader + 'static) -> Self {
        self.loaders.push(Mounted { loader: Arc::new(loader), is_included: false });
        self
    }

    /// Adds a loader whose files only supply imports, definitions, images and shaders. Its scripts
    /// are loaded first. Their problems are not reported, and their definitions are not listed.
    pub fn include(mut self, loader: impl Loader + 'static) -> Self {
        self.loaders.push(Mounted { loader: Arc::new(loader), is_included: true });
        self
    }

    /// Presets a global variable. The `$` in `name` is optional. The value overrides a top-level
    /// `set`, but not a `set` inside an object.
    pub fn variable(mut self, name: &str, value: impl Into<String>) -> Self {
        self.presets.insert(format!("${}", name.strip_prefix('$').unwrap_or(name)), value.into());
        self
    }

    /// Sets the encoding of files that have no byte-order mark. The default is UTF-8.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.options.encoding = encoding;
        self
    }

    /// Sets the limits on the size and complexity of the input.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.limits = limits;
        self
    }

    /// Sets which diagnostics to hide, and which to treat as errors.
    pub fn levels(mut self, levels: Levels) -> Self {
        self.options.levels = levels;
        self
    }

    /// Suppresses reports of missing files and definitions whose names match `pattern`. Use it for
    /// resources that the application creates at run time. `*` matches any text, and `?` matches
    /// any one character.
    pub fn allow_missing(mut self, pattern: &str) -> Self {
        self.options.made_at_run_time.add(pattern);
        self
    }

    /// Makes [`Compiler::check`] report the materials that cannot be drawn on this render system.
    /// Call it once for each render system that the application supports.
    pub fn render_system(mut self, system: RenderSystem) -> Self {
        if !self.options.platform.render_systems.contains(&system) {
            self.options.platform.render_systems.push(system);
        }
        self
    }

    /// Tells [`Compiler::check`] that the application loads this plug-in. The plug-ins `cg` and
    /// `glslang` are assumed by default, but once you name any plug-in, you must name those too.
    pub fn plugin(mut self, plugin: Plugin) -> Self {
        self.options.platform.plugins.push(plugin);
        self
    }

    /// Registers a translator for the objects of a class.
    ///
    /// The class can be new or built in, and top-level or nested. If a class has several
    /// translators, the last one wins. In Ogre-Next, `class` can also be a class followed by a
    /// type, such as `"hlms Terra"` or `"pass custom"`.
    pub fn translator(mut self, class: impl Into<String>, translator: impl Translator) -> Self {
        self.options.extensions.add_translator(class.into(), translator);
        self
    }

    /// Declares a class that one of the application's plug-ins registers.
    ///
    /// Its objects and their contents are [kept as written](crate::Compilation::untyped), and are
    /// not reported as errors. `class` can also be a type of emitter or affector, which is then
    /// kept in the `unknown` list of its particle system.
    pub fn class(mut self, class: impl Into<String>) -> Self {
        self.options.extensions.kept_classes.push(class.into());
        self
    }

    /// Also compiles the files with this extension, such as `sound`.
    ///
    /// They are loaded after OGRE's own scripts, in the order in which the extensions were added.
    /// Without this option, a custom class must be written in a file with one of OGRE's extensions.
    pub fn script_extension(mut self, extension: &str) -> Self {
        self.options.script_extensions.push(extension.trim_start_matches('.').to_owned());
        self
    }

    /// Adds a listener.
    pub fn listener(mut self, listener: impl Listener + 'static) -> Self {
        self.options.extensions.listeners.push(Arc::new(listener));
        self
    }

    /// Sets whether to cache each parsed file between compilations, until it is passed to
    /// [`Compiler::invalidate`]. A long-lived compiler then reads and parses only the files that
    /// have changed. The default is off.
    pub fn hot_reload(mut self, keep_files: bool) -> Self {
        self.options.hot_reload = keep_files;
        self
    }

    /// Sets the number of threads to compile on, where 0 means one for each core. The result is the
    /// same for any number. A compiler that has a listener or a translator uses only the calling
    /// thread.
    #[cfg(feature = "parallel")]
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.options.jobs = Some(jobs);
        self
    }

    /// Builds the compiler.
    pub fn build(mut self) -> Compiler {
        self.loaders.indirect_sort_by_key(|mounted| mounted.is_included);
        Compiler {
            options: self.options,
            loaders: self.loaders.into(),
            listed: None,
            presets: Arc::new(self.presets),
            parsed: Mutex::default(),
        }
    }
}

impl fmt::Debug for CompilerBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CompilerBuilder")
            .field("dialect", &self.options.dialect)
            .finish_non_exhaustive()
    }
}
