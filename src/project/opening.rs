//! From settings to a compiler.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::ProjectError;
use super::globs::Pattern;
use super::places::Base;
use super::settings::Settings;
use crate::compiler::loader::{self, Directory, Listing, OpenError, ResourcesConfig, Veil, Veiled};
use crate::{Compiler, CompilerBuilder, Diagnostic, Loader};

/// What a project file does to the files that a loader lists.
struct Exclusions {
    base: Base,
    patterns: Vec<Pattern>,
    /// The files that the settings come from, and that a build therefore depends on.
    inputs: Vec<PathBuf>,
    /// The folder of the project file.
    folder: Option<PathBuf>,
}

impl Exclusions {
    fn has(&self, path: &Path) -> bool {
        let relative = self.base.relative(path);
        self.patterns.iter().any(|pattern| pattern.matches(&relative))
    }
}

impl Veil for Exclusions {
    fn amend(&self, listing: &mut Listing, first: usize, inner: &dyn Loader) {
        listing.places.watched.extend_from_slice(&self.inputs);
        listing.places.surroundings.clone_from(&self.folder);
        if !self.patterns.is_empty() {
            let mut own = listing.entries.split_off(first);
            own.retain(|entry| !inner.locate(&entry.path).is_some_and(|path| self.has(&path)));
            listing.entries.append(&mut own);
        }
    }
}

impl Settings {
    /// A builder with the project's files and all its options but the baseline. If a project file
    /// names no `paths`, its folder is the project.
    ///
    /// # Errors
    ///
    /// If a path cannot be opened, or no `resources.cfg` has a group that is asked for.
    pub fn builder(&self) -> Result<CompilerBuilder, ProjectError> {
        let builder = self.open_includes()?.into_iter().fold(self.options(), |it, l| it.include(l));
        Ok(self.open_paths()?.into_iter().fold(builder, CompilerBuilder::loader))
    }

    /// A builder with no files.
    pub(crate) fn options(&self) -> CompilerBuilder {
        let builder = Compiler::builder().dialect(self.dialect).encoding(self.encoding);
        let mut builder = builder.limits(self.limits).levels(self.levels.clone());
        builder = self.variables.iter().fold(builder, |it, (name, value)| it.variable(name, value));
        builder = self.allow_missing.iter().fold(builder, |it, pattern| it.allow_missing(pattern));
        builder = self.classes.iter().fold(builder, CompilerBuilder::class);
        let systems = self.platform.render_systems.iter().copied();
        builder = systems.fold(builder, CompilerBuilder::render_system);
        builder = self.platform.plugins.iter().copied().fold(builder, CompilerBuilder::plugin);
        #[cfg(feature = "parallel")]
        if let Some(jobs) = self.jobs {
            builder = builder.jobs(jobs);
        }
        if !self.per_file_allow.is_empty() {
            let (base, rules) = (Base::new(self.folder()), self.per_file_allow.clone());
            builder.options.selection.is_hidden = Some(Arc::new(move |fault: &Diagnostic| {
                let mut paths = fault.span_and_cause().filter_map(|span| span.source().path());
                paths.any(|path| {
                    let mut for_code = rules.iter().filter(|(_, code)| fault.answers_to(code));
                    for_code.any(|(pattern, _)| pattern.matches(&base.relative(path)))
                })
            }));
        }
        builder
    }

    pub(crate) fn own_paths(&self) -> Cow<'_, [PathBuf]> {
        match self.paths.is_empty() && self.file.is_some() {
            true => vec![self.root()].into(),
            false => Cow::from(&self.paths),
        }
    }

    /// The project file's folder, as a path that can be opened.
    fn root(&self) -> PathBuf {
        let folder = self.folder();
        if folder.as_os_str().is_empty() { ".".into() } else { folder.to_owned() }
    }

    pub(crate) fn open_includes(&self) -> Result<Vec<Box<dyn Loader>>, OpenError> {
        self.includes.iter().map(|path| self.open(path)).collect()
    }

    /// One path, with all the groups of a `resources.cfg`.
    pub(crate) fn open(&self, path: &Path) -> Result<Box<dyn Loader>, OpenError> {
        Ok(self.with_exclusions(match loader::is_config(path) {
            true => Box::new(ResourcesConfig::open_in(path, self.encoding)?),
            false => loader::open(path)?,
        }))
    }

    /// Scripts in one folder share a loader, so that the folder is listed once.
    pub(crate) fn open_paths(&self) -> Result<Vec<Box<dyn Loader>>, ProjectError> {
        let is_script = |path: &Path| path.is_file() && loader::has_script_extension(path);
        let (mut loaders, mut known_groups) = (Vec::new(), Vec::new());
        let all = self.own_paths();
        for paths in all.chunk_by(|a, b| a.parent() == b.parent() && is_script(a) && is_script(b)) {
            let path = &paths[0];
            loaders.push(self.with_exclusions(if is_script(path) {
                let names = paths.iter().filter_map(|path| path.file_name());
                Box::new(Directory::with_only(path.parent().unwrap_or(path), names)?)
            } else if loader::is_config(path) {
                let mut config = ResourcesConfig::open_in(path, self.encoding)?;
                known_groups.extend(config.groups().map(String::from));
                let is_wanted = |group: &str| self.groups.iter().any(|wanted| wanted == group);
                config.retain_groups(|group| self.groups.is_empty() || is_wanted(group));
                Box::new(config)
            } else {
                loader::open(path)?
            }));
        }
        let fault = match self.groups.iter().find(|group| !known_groups.contains(group)) {
            None => return Ok(loaders),
            Some(_) if known_groups.is_empty() => {
                "--group needs a resources.cfg with groups among the paths".to_owned()
            }
            Some(it) => {
                format!("there is no group `{it}`; the groups are {}", known_groups.join(", "))
            }
        };
        Err(ProjectError::Option(fault))
    }

    fn exclusions(&self) -> Exclusions {
        let inputs = self.file.iter().chain(&self.baseline).filter(|path| path.is_file());
        let (base, patterns) = (Base::new(self.folder()), self.exclude.clone());
        let folder = self.file.as_ref().map(|_| self.root());
        Exclusions { base, patterns, inputs: inputs.cloned().collect(), folder }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn excludes(&self, path: &Path) -> bool {
        self.exclusions().has(path)
    }

    fn with_exclusions(&self, loader: Box<dyn Loader>) -> Box<dyn Loader> {
        if self.file.is_none() && self.baseline.is_none() && self.exclude.is_empty() {
            return loader;
        }
        Box::new(Veiled { inner: loader.into(), veil: self.exclusions() })
    }
}
