//! A compiler's options.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::resolve::Presets;
use super::{Compiler, Options};
use crate::base::diagnostic::Levels;
use crate::base::platform::{Plugin, RenderSystem};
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
    /// The OGRE version whose results to give. The default is 14.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.options.dialect = dialect;
        self
    }

    /// Adds files to the group. If two loaders have a file of one name, the earlier wins.
    pub fn loader(mut self, loader: impl Loader + 'static) -> Self {
        self.loaders.push(Mounted { loader: Arc::new(loader), is_included: false });
        self
    }

    /// Adds files that supply imports, definitions, images and shaders, but are not reported on,
    /// and whose definitions are not listed. They load first.
    pub fn include(mut self, loader: impl Loader + 'static) -> Self {
        self.loaders.push(Mounted { loader: Arc::new(loader), is_included: true });
        self
    }

    /// Presets a global variable, with or without its `$`. It beats a top-level `set`, but not
    /// one inside an object.
    pub fn variable(mut self, name: &str, value: impl Into<String>) -> Self {
        self.presets.insert(format!("${}", name.strip_prefix('$').unwrap_or(name)), value.into());
        self
    }

    /// The encoding of files without a byte-order mark. The default is UTF-8.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.options.encoding = encoding;
        self
    }

    /// The bounds on the input.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.limits = limits;
        self
    }

    /// Which diagnostics to hide, and which to treat as errors.
    pub fn levels(mut self, levels: Levels) -> Self {
        self.options.levels = levels;
        self
    }

    /// Does not report a missing file or definition whose name matches `pattern`, because the
    /// application makes it at run time. `*` stands for any text and `?` for any character.
    pub fn allow_missing(mut self, pattern: &str) -> Self {
        self.options.made_at_run_time.add(pattern);
        self
    }

    /// Has [`Compiler::check`] report the materials that cannot be drawn on this render system.
    /// Call it once for each that the application can run on.
    pub fn render_system(mut self, system: RenderSystem) -> Self {
        if !self.options.platform.render_systems.contains(&system) {
            self.options.platform.render_systems.push(system);
        }
        self
    }

    /// Tells [`Compiler::check`] that the application loads this plug-in. Once any is named,
    /// `cg` and `glslang` count only if they are named too.
    pub fn plugin(mut self, plugin: Plugin) -> Self {
        self.options.platform.plugins.push(plugin);
        self
    }

    /// Has `translator` build the objects of a class, new or built in, at the top level or
    /// nested. The last one registered for a class wins. In Ogre-Next, `class` can also be a class
    /// and a type, such as `"hlms Terra"` or `"pass custom"`.
    pub fn translator(mut self, class: impl Into<String>, translator: impl Translator) -> Self {
        self.options.extensions.add_translator(class.into(), translator);
        self
    }

    /// Names a class that a plug-in of the application registers. Its objects are
    /// [kept as written](crate::Compilation::untyped), with all that is in them, and are no error.
    /// It can also be a type of emitter or affector, which stays among its system's `unknown`.
    pub fn class(mut self, class: impl Into<String>) -> Self {
        self.options.extensions.kept_classes.push(class.into());
        self
    }

    /// Compiles the files with this extension too, such as `sound`, after OGRE's own and in the
    /// order of these calls. Without it, a class of your own must stand in one of OGRE's files.
    pub fn script_extension(mut self, extension: &str) -> Self {
        self.options.script_extensions.push(extension.trim_start_matches('.').to_owned());
        self
    }

    /// Adds a listener.
    pub fn listener(mut self, listener: impl Listener + 'static) -> Self {
        self.options.extensions.listeners.push(Arc::new(listener));
        self
    }

    /// Keeps each parsed file between compilations, until [`Compiler::invalidate`] names it. A
    /// long-lived compiler then reads and parses only what has changed. The default is off.
    pub fn hot_reload(mut self, keep_files: bool) -> Self {
        self.options.hot_reload = keep_files;
        self
    }

    /// Compiles files on this many threads; 0 means one for each core. The result is the same
    /// for any number. A compiler with a listener or a translator uses only the calling thread.
    #[cfg(feature = "parallel")]
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.options.jobs = Some(jobs);
        self
    }

    /// The compiler.
    pub fn build(mut self) -> Compiler {
        self.loaders.sort_by_key(|mounted| mounted.is_included);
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
