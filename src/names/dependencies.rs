//! Lists of the files and definitions that scripts and assets need.

use std::path::{Path, PathBuf};

use crate::base::sorting::sorted_unique;
use crate::compiler::ScriptRecord;
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::compiler::resolve::Resolved;
use crate::{Compilation, Diagnostic, Source};

/// Returns the files on disk for these paths, sorted and without duplicates. A path that leads into
/// an archive gives the archive.
fn files_on_disk<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let listed = sorted_unique(paths).into_iter();
    let on_disk = listed.filter_map(|path| path.ancestors().find(|path| path.is_file()));
    sorted_unique(on_disk.map(Path::to_owned))
}

impl Resolved {
    /// Returns the files on disk that were read: the scripts and their imports, or the zips that
    /// contain them.
    pub fn script_paths(&self) -> Vec<PathBuf> {
        files_on_disk(self.sources_read().filter_map(Source::path))
    }
}

/// One file or definition in a list of [`Dependencies`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "json", derive(serde::Serialize, schemars::JsonSchema))]
pub struct Dependency {
    /// The kind of file or definition. An abstract object has no kind.
    pub(super) kind: Option<ResourceKind>,
    /// The name by which scripts refer to it.
    pub(super) name: String,
    /// The path, within the group, of the file itself or of the file that contains the definition.
    /// A missing dependency has no file.
    pub(super) file: Option<String>,
    #[cfg_attr(feature = "json", serde(skip))]
    pub(super) path: Option<PathBuf>,
}

impl Dependency {
    /// Returns the kind of file or definition, or `None` for an abstract object, which only
    /// [`Compilation::unused`] lists.
    pub fn kind(&self) -> Option<ResourceKind> {
        self.kind
    }

    /// Returns the name by which scripts refer to this dependency.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name of the file itself, or of the file that contains the definition, as it
    /// appears in diagnostics. Returns `None` if the dependency is missing.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// Returns the path of that file on disk. For a file in a zip, the path leads into the archive.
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

/// A list of files and definitions, sorted by kind and name, without duplicates.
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
    /// Returns an iterator over the entries.
    pub fn iter(&self) -> std::slice::Iter<'_, Dependency> {
        self.0.iter()
    }

    /// Returns a diagnostic for each file that could not be read. The list may lack the
    /// dependencies that those files name.
    pub fn gaps(&self) -> impl Iterator<Item = &Diagnostic> {
        self.1.iter()
    }

    /// Returns the entries as a slice.
    pub fn as_slice(&self) -> &[Dependency] {
        &self.0
    }

    /// Returns the files on disk that a build depends on, in sorted order. For a file in a zip,
    /// this is the zip.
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
    /// Returns the files on disk that were read: the scripts and their imports, or the zips that
    /// contain them.
    pub fn script_paths(&self) -> Vec<PathBuf> {
        files_on_disk(ScriptRecord::with_imports(&self.scripts).filter_map(Source::path))
    }
}
