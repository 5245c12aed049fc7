//! Where one file's URIs lead, and how its new images are referred to.

use std::path::{Path, PathBuf};

use super::options::Options;
use super::package::{Package, name_of};
use super::workspace::{MEDIA, Workspace};
use crate::base::paths::{folder_of, real_path};
use crate::base::source::file_names::spellings;
use crate::emit::export::attachments::{Attachments, document_path};
use crate::project::MODEL_MANIFEST;

pub(super) struct Places<'a> {
    options: &'a Options,
    workspace: &'a Workspace,
    /// The file's own folder.
    pub(super) folder: PathBuf,
    /// The nearest folder with a `model.config`.
    pub(super) model: Option<PathBuf>,
    pub(super) package: Option<Package>,
}

impl<'a> Places<'a> {
    pub(super) fn of(file: &Path, options: &'a Options, workspace: &'a Workspace) -> Self {
        let folder = folder_of(&document_path(file));
        let model = folder.ancestors().find(|folder| folder.join(MODEL_MANIFEST).is_file());
        let (model, package) = (model.map(Path::to_owned), Package::around(&folder));
        Self { options, workspace, folder, model, package }
    }

    /// The model that the file belongs to, or else its own folder.
    pub(super) fn home(&self) -> &Path {
        self.model.as_deref().unwrap_or(&self.folder)
    }

    /// Whether a real path is in a folder that the user has named, or in some model or package.
    /// A script or a URI could name any other file, and it must not be copied unasked.
    pub(super) fn may_copy(&self, path: &Path) -> bool {
        let Options { model_paths, resource_paths, files, .. } = self.options;
        let named = model_paths.iter().chain(resource_paths).map(|folder| real_path(folder));
        let its_own = Self::of(path, self.options, self.workspace);
        path.starts_with(self.home())
            || files.as_ref().is_some_and(|files| files.holds(path))
            || named.chain(self.all_media()).any(|folder| path.starts_with(folder))
            || its_own.model.is_some()
            || its_own.package.is_some()
    }

    /// The real path of the file or folder that `uri` stands for.
    pub(super) fn locate(&self, uri: &str) -> Option<PathBuf> {
        let (scheme, path) = uri.split_once("://").unwrap_or(("file", uri));
        if let Some((package, rest)) =
            path.strip_prefix("$(find ").and_then(|it| it.split_once(')'))
        {
            return self.in_named(package.trim(), rest);
        }
        // A URI without a name would make a whole disk a location.
        Path::new(path).file_name()?;
        let first_in =
            |roots: Vec<PathBuf>, path| roots.iter().find_map(|it| self.within(it, path));
        let of_workspace = |paths: &std::collections::BTreeSet<PathBuf>, path| {
            paths.iter().find_map(|root| self.within(root, path))
        };
        match scheme {
            "model" | "package" => {
                let path = path.trim_start_matches('/');
                let (name, rest) = path.split_once('/').unwrap_or((path, ""));
                first_in(self.model_paths(), path)
                    .or_else(|| self.in_named(name, rest))
                    .or_else(|| of_workspace(&self.workspace.model_paths, path))
            }
            "file" | "" => {
                let mut roots = vec![self.folder.clone()];
                roots.extend(self.resource_paths().into_iter().chain([".".into()]));
                first_in(roots, path).or_else(|| of_workspace(&self.workspace.resource_paths, path))
            }
            _ => None,
        }
    }

    fn within(&self, root: &Path, path: &str) -> Option<PathBuf> {
        spellings(path, self.options.encoding).find_map(|path| root.join(path).canonicalize().ok())
    }

    fn in_named(&self, name: &str, rest: &str) -> Option<PathBuf> {
        let own = self.package.as_ref().filter(|package| package.name == name);
        let folder = own.map(|it| &*it.folder).or(self.workspace.nearest(name, &self.folder))?;
        self.within(folder, rest.trim_start_matches('/'))
    }

    /// A model finds itself and its neighbours, and a world the models beside it, on no path.
    fn model_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.options.model_paths.clone();
        paths.extend(self.home().parent().map(Path::to_owned));
        paths.extend(self.beside());
        if let Some(package) = &self.package {
            paths
                .extend(package.model_paths.iter().cloned().chain([package.folder.join("models")]));
        }
        paths
    }

    /// The folders in which a world's own models are kept by custom.
    pub(super) fn beside(&self) -> impl Iterator<Item = PathBuf> {
        let above = self.folder.parent().map(|parent| parent.join("models"));
        [self.folder.clone(), self.folder.join("models")].into_iter().chain(above)
    }

    fn resource_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.options.resource_paths.clone();
        paths.extend(self.home().ancestors().take(2).map(Path::to_owned));
        if let Some(package) = &self.package {
            paths.extend(package.resource_paths.iter().chain([&package.folder]).cloned());
        }
        paths
    }

    /// The folders that Classic loads at start-up, which is why a script needs no URI.
    pub(super) fn media(&self) -> Vec<PathBuf> {
        media_in(&self.resource_paths())
    }

    /// Those, and the same folders of the project's other packages.
    pub(super) fn all_media(&self) -> Vec<PathBuf> {
        let others = self.workspace.resource_paths.iter().cloned();
        media_in(&others.chain(self.resource_paths()).collect::<Vec<_>>())
    }

    /// Where new images go, and what comes before their paths. gz-sim cannot follow a relative path
    /// in a model that is spawned from a string, so a model that has a name is referred to by it.
    pub(super) fn attachments<'u>(
        &self,
        is_world: bool,
        is_robot: bool,
        mut uris: impl Iterator<Item = &'u str>,
    ) -> (Attachments, String) {
        let home = self.home();
        let spelt = uris.find_map(|uri| self.spelling_of_home(uri));
        let named = match (spelt, &self.package) {
            _ if is_world => None,
            (Some(name), _) => Some((home, name)),
            (None, Some(package)) if self.model.is_none() => {
                Some((&*package.folder, package.name.clone()))
            }
            _ => (self.model.is_some() || is_robot).then(|| (home, name_of(home))),
        };
        let (base, prefix) = match named {
            Some((base, name)) => (base, format!("model://{name}/")),
            None => (&*self.folder, String::new()),
        };
        (Attachments::new(base.to_owned(), home.join("materials/textures")), prefix)
    }

    /// What a `model://` URI that leads into the file's home calls that, such as `furniture/chair`.
    fn spelling_of_home(&self, uri: &str) -> Option<String> {
        let path = uri.strip_prefix("model://")?.trim_matches('/');
        let depth = self.locate(uri)?.strip_prefix(self.home()).ok()?.iter().count();
        let name = Path::new(path).ancestors().nth(depth)?.to_str()?;
        (self.locate(&format!("model://{name}"))? == self.home()).then(|| name.to_owned())
    }
}

fn media_in(roots: &[PathBuf]) -> Vec<PathBuf> {
    let folders = roots.iter().flat_map(|root| MEDIA.map(|media| root.join(media)));
    without_repeats(folders.filter_map(|folder| folder.canonicalize().ok()))
}

pub(super) fn without_repeats(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = foldhash::HashSet::default();
    paths.filter(|path| seen.insert(path.clone())).collect()
}
