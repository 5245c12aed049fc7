//! What nothing in a project names.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use wildmatch::WildMatch;

use super::dependencies::{Dependencies, Dependency};
use super::mentions::{Coverage, Search, Spelling};
use super::spellings::{name_of_whole, of_name};
use crate::Compilation;
use crate::compiler::loader::{Asset, File};
use crate::compiler::model::ResourceKind;

/// Looks for the images, shaders and abstract objects that nothing names: no script, no mesh, no
/// shader and no other text file among the loaders' files or in the folder of a project file.
///
/// ```
/// use ogre_script::pipeline::UnusedSearch;
///
/// let files = ogre_script::loader::Memory::from_iter([
///     ("menu.layout", "<image file='logo.png'/>"),
///     ("logo.png", "\0"),
///     ("old.png", "\0"),
///     ("level_1.png", "\0"),
/// ]);
/// let compiled = ogre_script::Compiler::builder().loader(files).build().compile();
/// let unused = UnusedSearch::default().keep("level_*").run(&compiled);
/// assert_eq!(unused.list().iter().map(|it| it.name()).collect::<Vec<_>>(), ["old.png"]);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct UnusedSearch {
    kept: Vec<WildMatch>,
    left_out: Vec<PathBuf>,
    lists_materials: bool,
}

/// The result of an [`UnusedSearch`]. It displays as a sentence on what was looked at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unused {
    list: Dependencies,
    coverage: Coverage,
}

impl Unused {
    /// What nothing names.
    pub fn list(&self) -> &Dependencies {
        &self.list
    }
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.coverage.fmt(f)
    }
}

impl Compilation {
    /// What a default [`UnusedSearch`] lists.
    pub fn unused(&self) -> Dependencies {
        UnusedSearch::default().run(self).list
    }
}

impl UnusedSearch {
    /// Lists nothing whose name or path matches `pattern`, in which `*` and `?` are wildcards.
    pub fn keep(mut self, pattern: &str) -> Self {
        self.kept.push(WildMatch::new(pattern));
        self
    }

    /// Does not look in this file, such as one that holds an earlier list.
    pub fn leave_out(mut self, path: impl AsRef<Path>) -> Self {
        self.left_out.extend(path.as_ref().canonicalize());
        self
    }

    /// Whether materials are listed too. The default is not to.
    pub fn materials(self, are_listed: bool) -> Self {
        Self { lists_materials: are_listed, ..self }
    }

    /// Reads the files that `compiled` was made from, and all that are beside them.
    pub fn run(&self, compiled: &Compilation) -> Unused {
        let files = &compiled.catalogue;
        let (mut candidates, mut spellings) = (Vec::new(), Vec::new());
        let mut add = |dependency: Dependency, file: Option<File<'_>>| {
            let whole = file.and_then(|_| name_of_whole(dependency.name(), files));
            let names = std::iter::once(dependency.name()).chain(whole.as_deref());
            let texts = names.flat_map(|name| of_name(name, files.rules.encoding));
            let (candidate, file) = (candidates.len(), file.map(File::id));
            spellings.extend(texts.map(|text| Spelling { text, candidate, file: file.clone() }));
            candidates.push(dependency);
        };
        for material in self.materials_to_look_for(compiled) {
            add(material, None);
        }
        for (dependency, file) in files_that_no_definition_needs(compiled) {
            add(dependency, Some(file));
        }
        for base in &compiled.unused_bases {
            add(Dependency::in_source(None, &base.name, base.header.source()), None);
        }
        // Without a search nothing is known to be unused, so nothing is listed.
        let Ok(mut search) = Search::new(spellings, candidates.len()) else {
            return Unused { list: Dependencies::default(), coverage: Coverage::default() };
        };
        search.in_project(files, &|file| self.is_left_out(file));

        let unnamed = candidates.into_iter().zip(search.is_named).filter(|(_, is_named)| !is_named);
        let list = unnamed.map(|(it, _)| it).filter(|it| !self.is_kept(it)).collect();
        Unused { list: Dependencies(list), coverage: search.coverage }
    }

    fn is_kept(&self, it: &Dependency) -> bool {
        let path = it.file().filter(|_| it.kind().is_some_and(ResourceKind::is_file));
        let mut names = std::iter::once(it.name()).chain(path);
        names.any(|name| self.kept.iter().any(|pattern| pattern.matches(name)))
    }

    fn is_left_out(&self, file: File<'_>) -> bool {
        let Some(path) = file.path().filter(|_| !self.left_out.is_empty()) else { return false };
        path.canonicalize().is_ok_and(|real| self.left_out.contains(&real))
    }

    fn materials_to_look_for(&self, compiled: &Compilation) -> Vec<Dependency> {
        if !self.lists_materials {
            return Vec::new();
        }
        // A reference can be to a name that is written nowhere, such as one from a listener.
        let references = compiled.registry.definitions.iter().flat_map(|it| it.references());
        let referred_to: HashSet<_> = references
            .filter(|it| it.kind() == ResourceKind::Material)
            .map(|it| it.name())
            .collect();
        let in_scripts = compiled.definitions().iter().map(|it| (it.kind(), it.name(), it.span()));
        let in_json = compiled.json_materials().datablocks.iter().filter(|it| !it.is_included);
        let in_json = in_json.map(|it| (ResourceKind::Datablock, &*it.name, it.name.span.as_ref()));
        let unnamed = in_scripts.chain(in_json).filter(|(kind, name, _)| {
            kind.as_referred_to() == ResourceKind::Material
                && !name.is_empty()
                && !referred_to.contains(name)
        });
        let mut materials: Vec<_> = unnamed
            .filter_map(|(kind, name, span)| {
                Some(Dependency::in_source(Some(kind), name, span?.source()))
            })
            .collect();
        materials.sort_by(|a, b| a.name().cmp(b.name()));
        materials
    }
}

fn files_that_no_definition_needs(compiled: &Compilation) -> Vec<(Dependency, File<'_>)> {
    let needed = compiled.dependencies_of_definitions();
    let used: HashSet<_> = needed.iter().map(|it| (it.file(), it.path())).collect();
    let mut unused = BTreeMap::new();
    for file in compiled.catalogue.files() {
        let name = file.entry.file_name();
        let kind = match Asset::of(name) {
            _ if file.is_included() || !file.entry.is_in_location() => continue,
            Some(Asset::Image) => ResourceKind::Texture,
            Some(Asset::Shader) => ResourceKind::Shader,
            _ => continue,
        };
        let dependency = Dependency::of_file(kind, name, Some(file));
        if !used.contains(&(dependency.file(), dependency.path())) {
            unused.insert((kind, name, file.id()), (dependency, file));
        }
    }
    unused.into_values().collect()
}
