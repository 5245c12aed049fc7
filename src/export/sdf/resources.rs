//! Finding a file's scripts and images as Gazebo Classic does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::SdfConverter;
use super::xml::Element;
use crate::export::session::Inventory;
use crate::loader::Directory;
use crate::source::file_names::spellings;
use crate::text::split_path;
use crate::{Compilation, Compiler, Diagnostic};

/// What sdformat writes for a value that was never set.
pub(super) const UNSET: &str = "__default__";
pub(super) const STOCK_SCRIPT: &str = "gazebo.material";

/// The folders that a file's URIs lead to.
#[derive(Default)]
pub(super) struct Locations {
    pub(super) folders: Vec<Directory>,
    pub(super) real_paths: Vec<PathBuf>,
    /// The URIs that lead nowhere.
    pub(super) missing: BTreeSet<String>,
}

impl Locations {
    /// `folder` holds the file that has `scripts`.
    pub(super) fn of(converter: &SdfConverter, folder: &Path, scripts: &[Element<'_>]) -> Self {
        let mut locations = Self::default();
        let (mut seen_uris, mut seen_paths) = (BTreeSet::from(["", UNSET]), BTreeSet::new());
        let uris = scripts.iter().flat_map(|script| script.children("uri")).map(Element::text);
        for uri in uris.filter(|uri| seen_uris.insert(*uri)) {
            let opened = locate(converter, folder, uri)
                .and_then(|path| Some((Directory::open(&path).ok()?, path.canonicalize().ok()?)));
            let Some((directory, real_path)) = opened else {
                locations.missing.insert(uri.to_owned());
                continue;
            };
            if seen_paths.insert(real_path.clone()) {
                locations.folders.push(directory);
                locations.real_paths.push(real_path);
            }
        }
        locations
    }
}

/// The one resource group that all of a file's URIs join.
pub(super) struct Group {
    pub(super) compiled: Compilation,
    pub(super) inventory: Inventory,
}

impl Group {
    pub(super) fn compile(converter: &SdfConverter, folders: Vec<Directory>) -> Self {
        let mut builder =
            Compiler::builder().dialect(converter.dialect).encoding(converter.encoding);
        for folder in folders {
            builder = builder.loader(folder);
        }
        // Classic loads these at start-up, which is why a script needs no URI.
        for root in &converter.resource_paths {
            for media in ["media/materials", "Media/materials"] {
                if let Ok(directory) = Directory::open(root.join(media)) {
                    builder = builder.include(directory);
                }
            }
        }
        let compiled = builder.build().compile();
        Self { inventory: Inventory::of(&compiled), compiled }
    }

    /// The stock script is not the user's to mend.
    pub(super) fn own_faults(&self) -> Vec<Diagnostic> {
        let is_own =
            |it: &&Diagnostic| split_path(it.span().source().name()).file_name() != STOCK_SCRIPT;
        self.compiled.diagnostics().iter().filter(is_own).cloned().collect()
    }
}

/// What one file has to work with.
pub(super) struct Resources {
    pub(super) group: Rc<Group>,
    /// The URIs that lead nowhere.
    pub(super) missing: BTreeSet<String>,
}

impl Resources {
    pub(super) fn has_stock_script(&self) -> bool {
        self.group.compiled.file(STOCK_SCRIPT).is_some()
    }
}

/// The folder that `uri` adds to the group. A file stands for its whole folder.
fn locate(converter: &SdfConverter, folder: &Path, uri: &str) -> Option<PathBuf> {
    let (scheme, path) = uri.split_once("://").unwrap_or(("file", uri));
    let (roots, path): (Vec<&Path>, _) = match scheme {
        "model" => {
            let path = path.trim_start_matches('/');
            // A model finds itself and its neighbours even if it is on no path.
            let around = [model_folder(folder).parent()].into_iter().flatten();
            (converter.model_paths.iter().map(PathBuf::as_path).chain(around).collect(), path)
        }
        "file" | "" => {
            let resources = converter.resource_paths.iter().map(PathBuf::as_path);
            ([folder].into_iter().chain(resources).chain([Path::new(".")]).collect(), path)
        }
        _ => return None,
    };
    // A URI without a name would make a whole disk a location.
    Path::new(path).file_name()?;
    let in_root = |root: &Path| {
        spellings(path, converter.encoding).map(|path| root.join(path)).find(|path| path.exists())
    };
    let found = roots.into_iter().find_map(in_root)?;
    if found.is_dir() { Some(found) } else { found.parent().map(Path::to_owned) }
}

/// The model that a file in `folder` belongs to: `folder` itself, unless one above has a manifest.
pub(super) fn model_folder(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.join("model.config").is_file()).unwrap_or(folder)
}
