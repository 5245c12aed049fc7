//! What nothing in a project names.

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
use crate::base::text::Patterns;
use crate::compiler::loader::{Asset, File};
use crate::compiler::model::ResourceKind;
use crate::formats::shader::is_loaded_by_engine;
use crate::formats::{mesh, scene};
use crate::project::Project;
use crate::{Compilation, Diagnostic};

/// Looks for the images, shaders and abstract objects that nothing names: no script, no mesh, no
/// shader and no other file among the loaders' files or in the folder of a project file.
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
    kept: Patterns,
    left_out: Vec<PathBuf>,
    lists_materials: bool,
    lists_meshes: bool,
}

/// The result of an [`UnusedSearch`]. It displays as a sentence on what was looked at.
#[derive(Clone, Debug, PartialEq)]
pub struct Unused {
    list: Dependencies,
    coverage: Coverage,
}

impl Unused {
    /// What nothing names. It has nothing of the kinds that one of its gaps could name.
    pub fn list(&self) -> &Dependencies {
        &self.list
    }
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Coverage { scripts, meshes, others, .. } = self.coverage;
        let (scripts, meshes) = (count(scripts, "script"), count(meshes, "mesh"));
        write!(f, "looked at {scripts}, {meshes} and {}", count(others, "other file"))?;
        write!(f, "; names that are built at run time cannot be seen")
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
        self.kept.add(pattern);
        self
    }

    /// Does not look in this file, such as one that holds an earlier list.
    pub fn leave_out(mut self, path: impl AsRef<Path>) -> Self {
        self.left_out.push(real_path(path.as_ref()));
        self
    }

    /// Whether materials are listed too. The default is not to.
    pub fn materials(self, are_listed: bool) -> Self {
        Self { lists_materials: are_listed, ..self }
    }

    /// Whether meshes are listed too. The default is not to.
    pub fn meshes(self, are_listed: bool) -> Self {
        Self { lists_meshes: are_listed, ..self }
    }

    /// Reads the files that `compiled` was made from, and all that are beside them.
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
        let materials = self.materials_to_look_for(compiled).into_iter().map(|it| (it, None));
        let assets = files_that_no_definition_needs(compiled, self.lists_meshes);
        let assets = assets.map(|(it, file)| (it, Some(file)));
        let candidates =
            Vec::from_iter(materials.chain(assets).chain(bases.map(|base| (base, None))));

        // For each way to write a name, the candidates that it has not been found for yet.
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
            |file: File<'_>| !self.left_out.iter().any(|it| file.real_path() == Some(it));
        let mut coverage =
            compiled.names().search(&patterns, Scope::Everything, &is_wanted, &mut |mention| {
                let text = patterns[mention.pattern];
                let is_meant = |index: &mut usize| is_use(mention, text, candidates[*index].1);
                waiting[mention.pattern]
                    .extract_if(.., is_meant)
                    .for_each(|it| is_named[it] = true);
            });
        coverage.gaps.retain(|gap| !is_waived(&gap.cause));

        let could_be_named = |it: &Dependency| {
            (coverage.has_undecodable_text && !it.name().is_ascii())
                || coverage.gaps.iter().any(|gap| gap.could_name(it.kind()))
        };
        let unnamed = candidates.into_iter().zip(is_named).filter(|(_, is_named)| !is_named);
        let list =
            unnamed.map(|((it, _), _)| it).filter(|map| !self.is_kept(map) && !could_be_named(map));
        let gaps = coverage.gaps.iter().map(|gap| gap.cause.clone()).collect();
        Unused { list: Dependencies(list.collect(), gaps), coverage }
    }

    fn is_kept(&self, it: &Dependency) -> bool {
        let path = it.file().filter(|_| it.kind().is_some_and(ResourceKind::is_file));
        let mut names = std::iter::once(it.name()).chain(path);
        names.any(|name| self.kept.matches(name))
    }

    fn materials_to_look_for(&self, compiled: &Compilation) -> Vec<Dependency> {
        if !self.lists_materials {
            return Vec::new();
        }
        // A reference can be to a name that is written nowhere, such as one from a listener.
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
        materials.sort_by(|a, b| a.name().cmp(b.name()));
        materials
    }
}

/// Whether a mention of `text` uses this file or, without one, the definition of that name.
fn is_use(mention: &Mention<'_>, text: &str, file: Option<File<'_>>) -> bool {
    match (mention.context, file) {
        (Context::Header(_), _) => false,
        // Code and its data files often leave the extension of a mesh to be added at run time.
        (_, Some(file)) if mesh::is_mesh(&file.entry.path) && !mesh::is_mesh(text) => {
            mention.context == Context::Text
                && !scene::is_scene(&mention.file.entry.path)
                && mention.is_definition_called(text)
        }
        // Any byte can stand next to a name there.
        (Context::Binary, _) => file.is_some() || mention.is_spelt(text),
        // A file does not keep itself by naming itself.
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
    let used: HashSet<_> = needed.iter().map(|it| (it.file(), it.path())).collect();
    let all = (0..compiled.catalogue.entries.len()).map(|index| compiled.catalogue.file(index));
    // A file that a link leads to is needed under the link's name too.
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
    /// What `search` lists among the selected files, apart from what the settings keep.
    pub fn unused(&self, search: UnusedSearch) -> Unused {
        #[cfg(feature = "project")]
        let search = {
            let search = self.settings.keep.iter().fold(search, |search, it| search.keep(it));
            // A baseline quotes lines that may be gone.
            self.settings.baseline.iter().fold(search, UnusedSearch::leave_out)
        };
        let compiled = self.compiler.compile_unpublished();
        let mut unused = search.run_waiving(&compiled, |cause| self.waives(cause));
        unused.list.0.retain(|it| self.selects(it.path()));
        unused
    }

    /// Whether the settings allow the code of a gap.
    pub(crate) fn waives(&self, cause: &Diagnostic) -> bool {
        self.compiler.options.levels.allows(cause.code()) || self.allows_in_file(cause)
    }
}
