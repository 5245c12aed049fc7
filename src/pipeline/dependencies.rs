//! What a group or a definition needs, and what nothing needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::loader::File;
use crate::model::ResourceKind;
use crate::resolve::Resolved;
use crate::text::split_path;
use crate::{Compilation, Source};

const IMAGES: &[&str] = &[
    "png", "jpg", "jpeg", "dds", "tga", "bmp", "gif", "tif", "tiff", "psd", "hdr", "exr", "ktx",
    "pkm", "pvr", "astc", "webp",
];
const SHADERS: &[&str] = &[
    "glsl", "glsles", "hlsl", "cg", "metal", "vert", "frag", "geom", "comp", "tesc", "tese", "vp",
    "fp", "vs", "ps", "asm", "spv",
];

/// What a file is, going by its extension.
pub(super) fn kind_of_file(path: &str) -> Option<ResourceKind> {
    let extension = split_path(path).extension()?.to_ascii_lowercase();
    let kinds = [
        (IMAGES, ResourceKind::Texture),
        (SHADERS, ResourceKind::Shader),
        (&["ttf", "otf", "ttc"], ResourceKind::FontFile),
    ];
    kinds
        .into_iter()
        .find_map(|(extensions, kind)| extensions.contains(&extension.as_str()).then_some(kind))
}

/// The files that the paths lead to or, in an archive, through.
fn files_on_disk<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let listed: BTreeSet<_> = paths.collect();
    let on_disk: BTreeSet<_> = listed
        .into_iter()
        .filter_map(|path| path.ancestors().find(|path| path.is_file()))
        .collect();
    on_disk.into_iter().map(Path::to_owned).collect()
}

impl Resolved {
    /// The files on disk that were read: the scripts and their imports, or the zips that hold them.
    pub fn script_paths(&self) -> Vec<PathBuf> {
        files_on_disk(self.sources_read().filter_map(Source::path))
    }
}

/// One file or definition in a list of [`Dependencies`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub struct Dependency {
    /// What it is. An abstract object has no kind.
    kind: Option<ResourceKind>,
    /// The name that scripts use.
    name: String,
    /// The file that it is, or is defined in, as a path within the group. A missing one has none.
    file: Option<String>,
    #[cfg_attr(feature = "json", serde(skip))]
    path: Option<PathBuf>,
}

impl Dependency {
    /// What it is. An abstract object, which [`Compilation::unused`] lists, has no kind.
    pub fn kind(&self) -> Option<ResourceKind> {
        self.kind
    }

    /// The name that scripts use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that it is, or is defined in, named as in diagnostics. `None` if it is missing.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Where that file is on disk. For a file in a zip, the path leads into the archive.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn in_source(kind: Option<ResourceKind>, name: &str, source: &Source) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            file: Some(source.name().to_owned()),
            path: source.path().map(Path::to_owned),
        }
    }

    fn of_file(kind: ResourceKind, name: &str, file: Option<File<'_>>) -> Self {
        Self {
            kind: Some(kind),
            name: name.to_owned(),
            file: file.map(|file| file.name().into_owned()),
            path: file.and_then(File::path),
        }
    }
}

/// Files and definitions, sorted by kind and name, each once.
///
/// ```
/// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
/// let needed = compiled.dependencies_of("Harbour/Buoy").unwrap();
/// assert!(needed.iter().any(|dependency| dependency.name() == "buoy.png"));
/// # Ok::<(), ogre_script::loader::OpenError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependencies(Vec<Dependency>);

impl Dependencies {
    /// The entries.
    pub fn iter(&self) -> std::slice::Iter<'_, Dependency> {
        self.0.iter()
    }

    /// The entries, as a slice.
    pub fn as_slice(&self) -> &[Dependency] {
        &self.0
    }

    /// The files on disk that a build depends on, sorted. A file in a zip counts as the zip.
    pub fn paths(&self) -> Vec<PathBuf> {
        files_on_disk(self.iter().filter_map(Dependency::path))
    }
}

impl<'a> IntoIterator for &'a Dependencies {
    type Item = &'a Dependency;
    type IntoIter = std::slice::Iter<'a, Dependency>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Compilation {
    /// The files on disk that were read: the scripts and their imports, or the zips that hold them.
    pub fn script_paths(&self) -> Vec<PathBuf> {
        files_on_disk(
            self.scripts
                .iter()
                .flat_map(|script| std::iter::once(&script.source).chain(&script.imports))
                .filter_map(Source::path),
        )
    }

    /// Every script, import, image, shader, font file and definition that the group needs,
    /// with those that it takes from included loaders.
    pub fn dependencies(&self) -> Dependencies {
        let mut walk = Walk::new(self);
        for (index, script) in
            self.scripts.iter().enumerate().filter(|(_, script)| !script.is_included)
        {
            walk.script(index);
            walk.pending.extend(script.definitions.clone());
        }
        walk.finish()
    }

    /// What the definitions of this name need, directly or not, themselves included. `None` if
    /// there is no definition of that name.
    pub fn dependencies_of(&self, name: &str) -> Option<Dependencies> {
        let kinds: BTreeSet<_> =
            self.registry.definitions.iter().map(|definition| definition.kind()).collect();
        let mut walk = Walk::new(self);
        walk.pending
            .extend(kinds.into_iter().filter_map(|kind| self.registry.index_of(kind, name)));
        (!walk.pending.is_empty()).then(|| walk.finish())
    }

    /// The images, shaders and abstract objects that no script uses. Meshes, terrain and code
    /// can use an image too, and are not looked at.
    pub fn unused(&self) -> Dependencies {
        let mut walk = Walk::new(self);
        walk.pending.extend(0..self.registry.definitions.len());
        let needed = walk.finish();
        let used: HashSet<_> = needed.iter().filter_map(Dependency::file).collect();
        let mut unused = BTreeMap::new();
        for file in self.catalogue.files().filter(|file| {
            !file.is_included() && file.entry.is_in_location() && !used.contains(&*file.name())
        }) {
            if let Some(kind @ (ResourceKind::Texture | ResourceKind::Shader)) =
                kind_of_file(file.key().1)
            {
                let name = split_path(file.key().1).file_name();
                unused
                    .insert((kind, name, file.key()), Dependency::of_file(kind, name, Some(file)));
            }
        }
        let bases = self
            .unused_bases
            .iter()
            .map(|base| Dependency::in_source(None, &base.name, base.header.source()));
        Dependencies(unused.into_values().chain(bases).collect())
    }
}

struct Walk<'a> {
    compiled: &'a Compilation,
    /// Definitions, by index.
    pending: Vec<usize>,
    visited: HashSet<usize>,
    scripts: HashSet<usize>,
    found: BTreeMap<(ResourceKind, String, Option<String>), Dependency>,
}

impl<'a> Walk<'a> {
    fn new(compiled: &'a Compilation) -> Self {
        Self {
            compiled,
            pending: Vec::new(),
            visited: HashSet::default(),
            scripts: HashSet::default(),
            found: BTreeMap::new(),
        }
    }

    /// Returns whether it is new.
    fn add(&mut self, kind: ResourceKind, dependency: Dependency) -> bool {
        self.found
            .insert((kind, dependency.name.clone(), dependency.file.clone()), dependency)
            .is_none()
    }

    /// A script does not load without every file that it imports.
    fn script(&mut self, index: usize) {
        let script = &self.compiled.scripts[index];
        if self.scripts.insert(index) {
            for source in std::iter::once(&script.source).chain(&script.imports) {
                self.add(
                    ResourceKind::Script,
                    Dependency::in_source(
                        Some(ResourceKind::Script),
                        split_path(source.name()).file_name(),
                        source,
                    ),
                );
            }
        }
    }

    fn finish(mut self) -> Dependencies {
        let Compilation { scripts, registry, .. } = self.compiled;
        while let Some(index) = self.pending.pop() {
            if !self.visited.insert(index) {
                continue;
            }
            let (definition, home) = (
                &registry.definitions[index],
                scripts.partition_point(|script| script.definitions.end <= index),
            );
            self.script(home);
            self.add(
                definition.kind(),
                Dependency::in_source(
                    Some(definition.kind()),
                    definition.name(),
                    &scripts[home].source,
                ),
            );
            for reference in definition.references() {
                let (kind, name) = (reference.kind(), reference.name());
                if kind.is_file() {
                    for (name, found) in self.compiled.files_for(&reference, scripts[home].group) {
                        self.file(kind, &name, found.map(|found| found.file), scripts[home].group);
                    }
                } else if let Some(other) = registry.index_of(kind, name) {
                    self.pending.push(other);
                } else if !registry.has(kind, name) {
                    self.add(kind, Dependency::of_file(kind, name, None));
                }
            }
        }
        Dependencies(self.found.into_values().collect())
    }

    /// A shader brings the files that it includes. One that is not there may be the engine's own.
    fn file(&mut self, kind: ResourceKind, name: &str, file: Option<File<'a>>, group: u16) {
        let mut pending = vec![(name.to_owned(), file)];
        while let Some((name, file)) = pending.pop() {
            if self.add(kind, Dependency::of_file(kind, &name, file))
                && kind == ResourceKind::Shader
            {
                let bytes = file.and_then(|file| file.read().ok()).unwrap_or_default();
                let text = String::from_utf8_lossy(&bytes);
                let found = included_names(&text).filter_map(|name| {
                    Some((name.to_owned(), Some(self.compiled.catalogue.find(name, group)?.file)))
                });
                pending.extend(found);
            }
        }
    }
}

fn included_names(shader: &str) -> impl Iterator<Item = &str> {
    shader.lines().filter_map(|line| {
        let operand =
            line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        operand.strip_prefix(['"', '<'])?.split(['"', '>']).next()
    })
}
