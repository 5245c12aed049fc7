//! Finding a file's scripts and images as Gazebo Classic does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::SdfConverter;
use super::xml::Element;
use crate::loader::Directory;
use crate::{Compilation, Compiler};

/// What sdformat writes for a value that was never set.
pub(super) const UNSET: &str = "__default__";
pub(super) const STOCK_SCRIPT: &str = "gazebo.material";

/// The one resource group that all of a file's URIs join.
pub(super) struct Resources {
    pub(super) compiled: Compilation,
    /// The URIs that lead nowhere.
    pub(super) missing: BTreeSet<String>,
}

impl Resources {
    /// `folder` holds the file that has `scripts`.
    pub(super) fn load(converter: &SdfConverter, folder: &Path, scripts: &[Element<'_>]) -> Self {
        let mut builder = Compiler::builder().dialect(converter.dialect);
        let (mut seen, mut locations, mut missing) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        let uris = scripts.iter().flat_map(|script| script.children("uri")).map(Element::text);
        for uri in uris.filter(|uri| !["", UNSET].contains(uri) && seen.insert(*uri)) {
            let opened = locate(converter, folder, uri)
                .and_then(|path| Some((Directory::open(&path).ok()?, path.canonicalize().ok()?)));
            match opened {
                Some((directory, path)) if locations.insert(path.clone()) => {
                    builder = builder.loader(directory)
                }
                Some(_) => {}
                None => _ = missing.insert(uri.to_owned()),
            }
        }
        // Classic loads these at start-up, which is why a script needs no URI.
        for root in &converter.resource_paths {
            for media in ["media/materials", "Media/materials"] {
                if let Ok(directory) = Directory::open(root.join(media)) {
                    builder = builder.include(directory);
                }
            }
        }
        Self { compiled: builder.build().compile(), missing }
    }

    pub(super) fn has_stock_script(&self) -> bool {
        self.compiled.file(STOCK_SCRIPT).is_some()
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
    let found = roots.into_iter().map(|root| root.join(path)).find(|path| path.exists())?;
    if found.is_dir() { Some(found) } else { found.parent().map(Path::to_owned) }
}

/// The model that a file in `folder` belongs to: `folder` itself, unless one above has a manifest.
pub(super) fn model_folder(folder: &Path) -> &Path {
    folder.ancestors().find(|folder| folder.join("model.config").is_file()).unwrap_or(folder)
}
