//! Finds the files and definitions that nothing in a project refers to.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::dependencies::{Dependencies, Dependency};
use super::search::Scope;
use super::search::{Context, Coverage, Mention};
use super::spellings::{name_of_whole, names_of_mesh, of_name};
use crate::base::diagnostic::count;
use crate::base::paths::real_path;
use crate::base::sorting::IndirectSort;
use crate::base::text::Patterns;
use crate::compiler::loader::{Asset, File};
use crate::compiler::model::ResourceKind;
use crate::formats::shader::is_loaded_by_engine;
use crate::formats::{mesh, scene};
use crate::project::Project;
use crate::{Compilation, Diagnostic};

/// A search for the images, shaders and abstract objects that nothing refers to.
///
/// It looks for their names in scripts, meshes, shaders and all the other files that the loaders
/// provide or that are in the project file's folder.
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
/// let names: Vec<_> = unused.list().iter().map(|file| file.name()).collect();
/// assert_eq!(names, ["old.png"]);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct UnusedSearch {
    kept: Patterns,
    left_out: Vec<PathBuf>,
    lists_materials: bool,
    lists_meshes: bool,
}

/// The result of an [`UnusedSearch`]. Its `Display` output is a sentence that says how many files
/// were searched.
#[derive(Clone, Debug, PartialEq)]
pub struct Unused {
    list: Dependencies,
    coverage: Coverage,
}

impl Unused {
    /// Returns the unused files and definitions. If a file could not be read, the list leaves out
    /// every kind of name that the file could use.
    pub fn list(&self) -> &Dependencies {
        &self.list
    }
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Coverage { scripts, meshes, others, .. } = self.coverage;
        let (scripts, meshes) = (count(scripts, "script"), count(meshes, "mesh"));
        write!(f, "looked at {scripts}, {meshes} and {}", count(others, "other file"))?;
        write!(f, "; names that are built at run time cannot be detected")
    }
}

impl Compilation {
    /// Returns the list that a default [`UnusedSearch`] finds.
    pub fn unused(&self) -> Dependencies {
        UnusedSearch::default().run(self).list
    }
}

impl UnusedSearch {
    /// Excludes from the list anything whose name or path matches `pattern`, in which `*` and `?`
    /// are wildcards.
    pub fn keep(mut self, pattern: &str) -> Self {
        self.kept.add(pattern);
        self
    }

    /// Skips this file when searching for names. This is useful for a file that holds an earlier
    /// list.
    pub fn leave_out(mut self, path: impl AsRef<Path>) -> Self {
        self.left_out.push(real_path(path.as_ref()));
        self
    }

    /// Sets whether unused materials are listed too. By default, they are not.
    pub fn materials(self, are_listed: bool) -> Self {
        Self { lists_materials: are_listed, ..self }
    }

    /// Sets whether unused meshes are listed too. By default, they are not.
    pub fn meshes(self, are_listed: bool) -> Self {
        Self { lists_meshes: are_listed, ..self }
    }

    /// Runs the search. It reads the files that `compiled` was made from, and all the files beside
    /// them.
    pub fn run(&self, compiled: &Compilation) -> Unused {
        self.run_waiving(compiled, |_| false)
    }

    fn run_waiving(
        &self,
        compiled: &Compilation,
        is_waived: impl Fn(&Diagnostic) -> bool,
    ) -> Unused {
        let files = &compiled.catalogue;
        let bases = compiled.unused_bases.iter();
        let bases = bases.map(|base| Dependency::in_source(None, &base.name, base.header.source()));
        let materials =
            self.materials_to_look_for(compiled).into_iter().map(|material| (material, None));
        let assets = files_that_no_definition_needs(compiled, self.lists_meshes);
        let assets = assets.map(|(asset, file)| (asset, Some(file)));
        let candidates =
            Vec::from_iter(materials.chain(assets).chain(bases.map(|base| (base, None))));

        // Maps each spelling of a name to the candidates that have not yet been found under it.
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        for (index, (candidate, file)) in candidates.iter().enumerate() {
            let whole = file.and_then(|_| name_of_whole(candidate.name(), files));
            let short = file.iter().flat_map(|_| names_of_mesh(candidate.name()));
            let names = std::iter::once(candidate.name()).chain(whole.as_deref()).chain(short);
            let texts = names.flat_map(|name| of_name(name, files.rules.encoding));
            texts
                .filter(|text| !text.is_empty())
                .for_each(|text| spellings.entry(text).or_default().push(index));
        }
        let (texts, mut waiting): (Vec<_>, Vec<_>) = spellings.into_iter().unzip();
        let patterns = Vec::from_iter(texts.iter().map(String::as_str));
        let mut is_named = vec![false; candidates.len()];
        let is_wanted =
            |file: File<'_>| !self.left_out.iter().any(|path| file.real_path() == Some(path));
        let mut coverage =
            compiled.names().search(&patterns, Scope::Everything, &is_wanted, &mut |mention| {
                let text = patterns[mention.pattern];
                let is_meant = |index: &mut usize| is_use(mention, text, candidates[*index].1);
                waiting[mention.pattern]
                    .extract_if(.., is_meant)
                    .for_each(|index| is_named[index] = true);
            });
        coverage.gaps.retain(|gap| !is_waived(&gap.cause));

        let could_be_named = |dependency: &Dependency| {
            (coverage.has_undecodable_text && !dependency.name().is_ascii())
                || coverage.gaps.iter().any(|gap| gap.could_name(dependency.kind()))
        };
        let unnamed = candidates.into_iter().zip(is_named).filter(|(_, is_named)| !is_named);
        let list = unnamed
            .map(|((dependency, _), _)| dependency)
            .filter(|dependency| !self.is_kept(dependency) && !could_be_named(dependency));
        let gaps = coverage.gaps.iter().map(|gap| gap.cause.clone()).collect();
        Unused { list: Dependencies(list.collect(), gaps), coverage }
    }

    fn is_kept(&self, dependency: &Dependency) -> bool {
        let path =
            dependency.file().filter(|_| dependency.kind().is_some_and(ResourceKind::is_file));
        let mut names = std::iter::once(dependency.name()).chain(path);
        names.any(|name| self.kept.matches(name))
    }

    fn materials_to_look_for(&self, compiled: &Compilation) -> Vec<Dependency> {
        if !self.lists_materials {
            return Vec::new();
        }
        // A reference can use a name that is not written in any file, such as one that a listener
        // supplies, so the text search is not enough.
        let uses = compiled.names().uses().filter(|used| used.kind == ResourceKind::Material);
        let referred_to: HashSet<_> = uses.map(|used| used.name).collect();
        let in_scripts = compiled
            .definitions()
            .iter()
            .map(|definition| (definition.kind(), definition.name(), definition.span()));
        let kept = compiled.from_json.kept.iter();
        let kept =
            kept.filter(|(kept, at)| kept.is_datablock && !compiled.scripts[*at].is_included);
        let in_json =
            kept.map(|(kept, _)| (ResourceKind::Datablock, &*kept.name, kept.name.span.as_ref()));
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
        materials.indirect_sort_by(|a, b| a.name().cmp(b.name()));
        materials
    }
}

/// Returns whether a mention of `text` is a use of `file`. If `file` is `None`, returns whether it
/// is a use of the definition called `text`.
fn is_use(mention: &Mention<'_>, text: &str, file: Option<File<'_>>) -> bool {
    match (mention.context, file) {
        (Context::Header(_), _) => false,
        // Code and its data files often omit a mesh's extension, and add it at run time.
        (_, Some(file)) if mesh::is_mesh(&file.entry.path) && !mesh::is_mesh(text) => {
            mention.context == Context::Text
                && !scene::is_scene(&mention.file.entry.path)
                && mention.is_definition_called(text)
        }
        // In a binary file, any byte can be next to a name, so word boundaries mean nothing.
        (Context::Binary, _) => file.is_some() || mention.is_spelt(text),
        // A file that mentions its own name does not count as a use of itself.
        (_, Some(file)) => {
            mention.is_whole_file_name() && !std::ptr::eq(file.entry, mention.file.entry)
        }
        (_, None) => mention.is_definition_called(text),
    }
}

fn files_that_no_definition_needs(
    compiled: &Compilation,
    with_meshes: bool,
) -> impl Iterator<Item = (Dependency, File<'_>)> {
    let needed = compiled.names().needed_by(compiled.names().definitions().collect(), []);
    let used: HashSet<_> =
        needed.iter().map(|dependency| (dependency.file(), dependency.path())).collect();
    let all = (0..compiled.catalogue.entries.len()).map(|index| compiled.catalogue.file(index));
    // A file that a link points to may be needed under the link's name.
    let links = all.filter(|file| file.entry.is_link && file.entry.path != file.id().path);
    let linked = HashSet::from_iter(links.map(File::id));
    let mut unused = BTreeMap::new();
    for file in compiled.catalogue.files().filter(|file| file.is_loaded() && !file.is_included()) {
        let name = file.entry.file_name();
        let kind = match Asset::of(name) {
            _ if linked.contains(&file.id()) => continue,
            _ if with_meshes && mesh::is_mesh(name) => ResourceKind::Mesh,
            _ if is_loaded_by_engine(name) => continue,
            Some(Asset::Image) => ResourceKind::Texture,
            Some(Asset::Shader) => ResourceKind::Shader,
            _ => continue,
        };
        let dependency = Dependency::of_file(kind, name, Some(file));
        if !used.contains(&(dependency.file(), dependency.path())) {
            unused.insert((kind, name, file.id()), (dependency, file));
        }
    }
    unused.into_values()
}

impl Project {
    /// Runs `search`, and returns the results that are among the selected files, except for those
    /// that the settings keep.
    pub fn unused(&self, search: UnusedSearch) -> Unused {
        #[cfg(feature = "project")]
        let search = {
            let search =
                self.settings.keep.iter().fold(search, |search, pattern| search.keep(pattern));
            // A baseline quotes lines that may no longer exist, so its names are not uses.
            self.settings.baseline.iter().fold(search, UnusedSearch::leave_out)
        };
        let compiled = self.compiler.compile_unfiltered();
        let mut unused = search.run_waiving(&compiled, |cause| self.is_allowed(cause));
        unused.list.0.retain(|dependency| self.selects(dependency.path()));
        unused
    }

    /// Returns whether the settings allow the diagnostic that is the cause of a gap.
    pub(crate) fn is_allowed(&self, cause: &Diagnostic) -> bool {
        self.compiler.options.levels.allows(cause.code()) || self.allows_in_file(cause)
    }
}
