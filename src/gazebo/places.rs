//! Resolves the URIs in one file, and chooses the form of the URIs for its new images.

use std::path::{Component, Path, PathBuf};

use super::document::Document;
use super::install::Setup;
use super::options::Options;
use super::package::{Package, name_of};
use super::template::Form;
use super::workspace::{MEDIA, Workspace};
use crate::base::paths::{canonical, folder_of, real_path};
use crate::base::source::file_names::spellings;
use crate::emit::export::attachments::document_path;
use crate::project::MODEL_MANIFEST;

pub(super) struct Places<'a> {
    options: &'a Options,
    workspace: &'a Workspace<'a>,
    /// The file's own folder.
    pub(super) folder: PathBuf,
    /// The nearest folder with a `model.config`.
    pub(super) model: Option<PathBuf>,
    pub(super) package: Option<Package>,
}

impl<'a> Places<'a> {
    pub(super) fn of(file: &Path, options: &'a Options, workspace: &'a Workspace<'a>) -> Self {
        let folder = folder_of(&document_path(file));
        let model = folder.ancestors().find(|folder| folder.join(MODEL_MANIFEST).is_file());
        let (model, package) = (model.map(Path::to_owned), Package::around(&folder));
        Self { options, workspace, folder, model, package }
    }

    /// Returns the folder of the model that contains the file, or the file's own folder if there is
    /// no such model.
    pub(super) fn home(&self) -> &Path {
        self.model.as_deref().unwrap_or(&self.folder)
    }

    /// Returns whether the file at this real path may be copied. It must be in a folder that the
    /// user named, or in a model or a package that a `model://` URI can reach. A script or a URI
    /// could name any other file on the disk, which must not be copied unless the user asks for it.
    pub(super) fn may_copy(&self, path: &Path) -> bool {
        let Options { model_paths, resource_paths, files, .. } = self.options;
        let named = model_paths.iter().chain(resource_paths).map(|folder| real_path(folder));
        let its_own = Self::of(path, self.options, self.workspace);
        path.starts_with(self.home())
            || files.as_ref().is_some_and(|files| files.holds(path))
            || named.chain(self.all_media()).any(|folder| path.starts_with(folder))
            || its_own.model.is_some_and(|model| self.reaches(&name_of(&model), &model))
            || its_own.package.is_some_and(|package| self.reaches(&package.name, &package.folder))
    }

    /// Returns whether the model or package in `folder` is in one of the places that are searched.
    fn reaches(&self, name: &str, folder: &Path) -> bool {
        let holds = |root: &PathBuf| folder.starts_with(real_path(root));
        self.workspace.owns(folder, [])
            || self.locate(&format!("model://{name}")).is_some_and(|found| found == folder)
            || self.model_paths().iter().chain(&self.workspace.model_paths).any(holds)
    }

    /// Resolves `uri` to the real path of a file or a folder.
    pub(super) fn locate(&self, uri: &str) -> Option<PathBuf> {
        let (scheme, path) = uri.split_once("://").unwrap_or(("file", uri));
        if let Some((package, rest)) =
            path.strip_prefix("$(find ").and_then(|rest| rest.split_once(')'))
        {
            return self.in_named(package.trim(), rest);
        }
        // Reject a URI without a file name, which could make a whole disk a resource location.
        Path::new(path).file_name()?;
        let first_in =
            |roots: Vec<PathBuf>, path| roots.iter().find_map(|root| self.within(root, path));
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
                // On Windows, `file:///C:/models` means `C:/models`.
                let from_drive = path.strip_prefix('/').filter(|rest| {
                    matches!(Path::new(rest).components().next(), Some(Component::Prefix(_)))
                });
                let path = from_drive.unwrap_or(path);
                let mut roots = vec![self.folder.clone()];
                roots.extend(self.resource_paths().into_iter().chain([".".into()]));
                first_in(roots, path).or_else(|| of_workspace(&self.workspace.resource_paths, path))
            }
            _ => None,
        }
    }

    fn within(&self, root: &Path, path: &str) -> Option<PathBuf> {
        spellings(path, self.options.encoding).find_map(|path| canonical(root.join(path)).ok())
    }

    fn in_named(&self, name: &str, rest: &str) -> Option<PathBuf> {
        let own = self.package.as_ref().filter(|package| package.name == name);
        let folder =
            own.map(|package| &*package.folder).or(self.workspace.nearest(name, &self.folder))?;
        self.within(folder, rest.trim_start_matches('/'))
    }

    /// Returns the folders to search for models. Even with no model path, a model can find itself
    /// and its siblings, and a world can find the models beside it.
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

    /// Returns the folders in which a world's own models are conventionally kept.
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

    /// Returns the folders that Classic loads at start-up. A script in one of them needs no URI.
    pub(super) fn media(&self) -> Vec<PathBuf> {
        media_in(&self.resource_paths())
    }

    /// Like [`Self::media`], but also includes the media folders of the project's other packages.
    pub(super) fn all_media(&self) -> Vec<PathBuf> {
        let others = self.workspace.resource_paths.iter().cloned();
        media_in(&others.chain(self.resource_paths()).collect::<Vec<_>>())
    }

    /// Returns whether the file's package depends on new Gazebo and not on Classic.
    pub(super) fn is_in_new_package(&self) -> bool {
        self.package.as_ref().is_some_and(|package| package.is_for_new_gazebo)
    }

    /// Returns the `setup.py` of the file's package, if that is a Python package.
    pub(super) fn setup(&self) -> Option<&Setup> {
        self.package.as_ref()?.setup.as_ref()
    }

    /// Returns whether a real path is in the project, where files may be changed or added.
    pub(super) fn is_own(&self, path: &Path) -> bool {
        self.workspace.owns(
            path,
            self.model.iter().chain(self.package.as_ref().map(|package| &package.folder)),
        )
    }

    /// Returns the folder that the file's new URIs are relative to, and the URI prefix for that
    /// folder.
    ///
    /// A relative path works only in a world that gz-sim loads from its own location. A model may
    /// be spawned from a string, and the text of a template or a macro ends up in another file. So
    /// those files get `model://` URIs with the name of their model or package.
    pub(super) fn base_of_new_uris(&self, document: &Document) -> (PathBuf, String) {
        let home = self.home();
        let mut uris = document.xml.elements().filter(|element| element.name() == "uri");
        let named = if document.is_world() && document.form == Form::Plain {
            None
        } else if let Some(name) = uris.find_map(|uri| self.name_of_home_in(uri.text())) {
            Some((home, name))
        } else if self.model.is_some() {
            Some((home, self.name_of_model(home)))
        } else if let Some(package) = &self.package {
            Some((&*package.folder, package.name.clone()))
        } else {
            document.is_robot().then(|| (home, name_of(home)))
        };
        // XML cannot contain control characters, and a template engine would interpret the other
        // characters here.
        let is_unsafe = |letter: char| letter.is_control() || "${}%".contains(letter);
        match named.filter(|(_, name)| !name.contains(is_unsafe)) {
            Some((base, name)) => (base.to_owned(), format!("model://{name}/")),
            None => (self.folder.clone(), String::new()),
        }
    }

    /// Returns the name under which the project's worlds include a model. If none does, returns the
    /// model's path relative to the nearest folder of models.
    fn name_of_model(&self, model: &Path) -> String {
        let given = self.options.model_paths.iter().map(|folder| real_path(folder));
        let known: Vec<_> = given.chain(self.workspace.model_paths.iter().cloned()).collect();
        let exported = self.package.iter().flat_map(|package| &package.model_paths);
        let is_known =
            |folder: &&Path| known.iter().chain(exported.clone()).any(|path| path == folder);
        let is_usual = |folder: &&Path| folder.ends_with("models") && self.is_own(folder);
        let above = || model.ancestors().skip(1);
        let root = above().find(is_known).or_else(|| above().find(is_usual));
        let below = root.and_then(|root| model.strip_prefix(root).ok());
        let spelt = below
            .map(|path| Vec::from_iter(path.iter().map(|part| part.to_string_lossy())).join("/"));
        self.workspace.included_as.get(model).cloned().or(spelt).unwrap_or_else(|| name_of(model))
    }

    /// If `uri` is a `model://` URI that points into [`Self::home`], returns the name that it uses
    /// for that folder, such as `furniture/chair`.
    fn name_of_home_in(&self, uri: &str) -> Option<String> {
        let path = uri.strip_prefix("model://")?.trim_matches('/');
        let depth = self.locate(uri)?.strip_prefix(self.home()).ok()?.iter().count();
        let name = Path::new(path).ancestors().nth(depth)?.to_str()?;
        (self.locate(&format!("model://{name}"))? == self.home()).then(|| name.to_owned())
    }
}

fn media_in(roots: &[PathBuf]) -> Vec<PathBuf> {
    let folders = roots.iter().flat_map(|root| MEDIA.map(|media| root.join(media)));
    without_repeats(folders.filter_map(|folder| canonical(folder).ok()))
}

pub(super) fn without_repeats(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = foldhash::HashSet::default();
    paths.filter(|path| seen.insert(path.clone())).collect()
}
