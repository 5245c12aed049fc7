//! Lists of the files and definitions that are needed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::compiler::ScriptRecord;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::Resolved;
use crate::{Compilation, Diagnostic, Source};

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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub struct Dependency {
    /// What it is. An abstract object has no kind.
    pub(super) kind: Option<ResourceKind>,
    /// The name that scripts use.
    pub(super) name: String,
    /// The file that it is, or is defined in, as a path within the group. A missing one has none.
    pub(super) file: Option<String>,
    #[cfg_attr(feature = "json", serde(skip))]
    pub(super) path: Option<PathBuf>,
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

    pub(super) fn in_source(kind: Option<ResourceKind>, name: &str, source: &Source) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            file: Some(source.name().to_owned()),
            path: source.path().map(Path::to_owned),
        }
    }

    pub(super) fn of_file(kind: ResourceKind, name: &str, file: Option<File<'_>>) -> Self {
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dependencies(pub(super) Vec<Dependency>, pub(super) Vec<Diagnostic>);

impl Dependencies {
    /// The entries.
    pub fn iter(&self) -> std::slice::Iter<'_, Dependency> {
        self.0.iter()
    }

    /// The files that could not be read, so that the list may lack what they name.
    pub fn gaps(&self) -> impl Iterator<Item = &Diagnostic> {
        self.1.iter()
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
        files_on_disk(ScriptRecord::with_imports(&self.scripts).filter_map(Source::path))
    }
}
