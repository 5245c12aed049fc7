//! Opens a project from its settings, by working out which files it has and which are selected.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::disk::ListedDisk;
use super::selection::Selection;
use super::{FILE_NAME, Project, ProjectError, Settings, journal};
use crate::Dialect;
use crate::base::paths::{plain_path, real_path, relative_to};
use crate::compiler::loader::Loader;
use crate::compiler::loader::{
    self, Asset, Directory, File, Listing, LoadStatus, OpenError, ResourcesConfig,
};

/// The name of the file that every Gazebo model has.
pub(crate) const MODEL_MANIFEST: &str = "model.config";

impl Project {
    /// Opens a project and lists its files. If an earlier run was interrupted while changing some
    /// of them, that change is first finished or undone.
    ///
    /// A selected path that the project would not otherwise load is added to it. Without a project
    /// file, the project consists of the selected paths, and of the folders of any selected
    /// scripts.
    ///
    /// # Errors
    ///
    /// Returns an error if a path cannot be opened, or if a requested group is not in any
    /// `resources.cfg`.
    pub fn open(settings: Settings) -> Result<Self, ProjectError> {
        for path in &settings.selected {
            path.metadata().map_err(|cause| OpenError::new(path, cause))?;
        }
        Self::open_with_unsaved(settings)
    }

    /// Like [`Self::open`], but a selected script does not have to exist on disk yet.
    pub(crate) fn open_with_unsaved(mut settings: Settings) -> Result<Self, ProjectError> {
        settings.surroundings.extend(outermost_folders(&settings));
        let disk = Arc::new(ListedDisk::default());
        let mut project = Self::list_with_selection(&settings, &disk)?;
        let places = project.files.places.folders.iter().chain(&settings.selected);
        let recovered = journal::recover_above(places.map(|path| &**path), disk.journals())?;
        if !recovered.is_empty() {
            settings.notes.extend(recovered);
            project = Self::list_with_selection(&settings, &Arc::default())?;
        }
        project.take_dialect_from_files();
        Ok(project)
    }

    fn list_with_selection(
        settings: &Settings,
        disk: &Arc<ListedDisk>,
    ) -> Result<Self, ProjectError> {
        let mut roots = settings.own_paths();
        let mut added = settings.selected.clone();
        let mut project = None;
        if !roots.is_empty() {
            let listed = Self::list(settings, &roots, disk, added.is_empty())?;
            let found = listed.0.found_among(&settings.selected, &listed.1).1;
            added.retain(|path| !found.contains(&**path));
            project = Some(listed).filter(|_| added.is_empty() && settings.groups.is_empty());
        }
        roots.extend(added);
        let (mut project, sources) =
            project.map_or_else(|| Self::list(settings, &roots, disk, true), Ok)?;
        let is_everything = |root: &PathBuf| settings.selected.contains(root);
        let selects_all = sources.iter().all(|source| source.as_ref().is_some_and(is_everything));
        if !settings.selected.is_empty() && !selects_all {
            project.selection = Some(project.found_among(&settings.selected, &sources).0);
        }
        for path in settings.selected.iter().filter(|path| settings.excludes(path, path.is_dir())) {
            project.settings.notes.push(format!("the project file excludes {}", path.display()));
        }
        Ok(project)
    }

    /// Lists the files under `roots`. Also returns, for each of the project's own loaders, the path
    /// that it was made from, or `None` for a loader of individual scripts.
    fn list(
        settings: &Settings,
        roots: &[PathBuf],
        disk: &Arc<ListedDisk>,
        checks_groups: bool,
    ) -> Result<(Self, Vec<Option<PathBuf>>), ProjectError> {
        let (mut builder, mut sources, mut known_groups) = (settings.options(), vec![], vec![]);
        let mut scripts = BTreeMap::<_, Vec<_>>::new();
        let is_script =
            |path: &Path| !path.is_dir() && !loader::is_config(path) && !loader::is_zip(path);
        let folder_of = |path: &Path| path.parent().unwrap_or(path).to_owned();
        for path in roots.iter().filter(|path| is_script(path)) {
            let is_model =
                matches!(Asset::of(&path.to_string_lossy()), Some(Asset::Mesh | Asset::Scene));
            let name = path.file_name().filter(|_| !is_model).map(PathBuf::from);
            scripts.entry(folder_of(path)).or_default().extend(name);
            if !settings.selected.contains(path) {
                path.metadata().map_err(|cause| OpenError::new(path, cause))?;
            }
        }
        for path in roots {
            let loader: Box<dyn Loader> = if is_script(path) {
                // The scripts of one folder share a loader.
                let Some((folder, named)) = scripts.remove_entry(&folder_of(path)) else {
                    continue;
                };
                Box::new(Directory::new(&folder, named, settings.own_paths().is_empty()))
            } else if loader::is_config(path) {
                let mut config = ResourcesConfig::open_in(path, settings.encoding)?;
                known_groups.extend(config.groups().map(String::from));
                let wanted = &settings.groups;
                config.retain_groups(|group| {
                    wanted.is_empty() || wanted.iter().any(|name| name == group)
                });
                Box::new(config)
            } else {
                loader::open(path)?
            };
            sources.push((!is_script(path)).then(|| path.clone()));
            builder = builder.loader(loader);
        }
        if checks_groups {
            require_groups(&settings.groups, &known_groups)?;
        }
        for path in &settings.includes {
            builder = builder.include(match loader::is_config(path) {
                true => Box::new(ResourcesConfig::open_in(path, settings.encoding)?),
                false => loader::open(path)?,
            });
        }
        let compiler = builder.build();
        let files = compiler.list(Arc::clone(disk) as _, |listing, first, loader| {
            apply_settings(settings, listing, first, loader);
        });
        let (settings, compiler) = (settings.clone(), compiler.with_files(files.clone()));
        let inner_projects = Default::default();
        Ok((Self { settings, inner_projects, files, selection: None, compiler }, sources))
    }

    /// Returns the project's own files that are at or below any of `paths`, and the subset of
    /// `paths` that contain such a file.
    fn found_among<'p>(
        &self,
        paths: &'p [PathBuf],
        sources: &[Option<PathBuf>],
    ) -> (Selection, HashSet<&'p Path>) {
        let spellings = |path: &Path| [plain_path(path), real_path(path)];
        let wanted =
            paths.iter().flat_map(|path| spellings(path).map(|spelling| (spelling, &**path)));
        let wanted = foldhash::HashMap::from_iter(wanted);
        let containing_paths = |path: &Path| {
            Vec::from_iter(path.ancestors().filter_map(|ancestor| wanted.get(ancestor)))
        };
        // Selecting a `resources.cfg` selects everything that it loads, wherever those files are.
        let by_loader = sources
            .iter()
            .map(|source| source.as_deref().map(|path| containing_paths(&real_path(path))));
        let by_loader = Vec::from_iter(by_loader.map(Option::unwrap_or_default));
        let mut found = HashSet::from_iter(by_loader.iter().flatten().map(|path| **path));
        let mut selection = Selection::default();
        let all = (0..self.files.entries.len()).map(|index| self.files.file(index));
        for file in all.filter(|file| file.is_loaded() && !file.is_included() && !paths.is_empty())
        {
            let Some(path) = file.path() else { continue };
            let mut chosen = containing_paths(&plain_path(&path));
            chosen.extend(file.real_path().into_iter().flat_map(containing_paths));
            chosen.extend(by_loader.get(file.entry.home.loader).into_iter().flatten());
            found.extend(chosen.iter().map(|path| **path));
            selection.extend((!chosen.is_empty()).then_some(path));
        }
        // Also select the files that the listing's diagnostics point to, such as a `resources.cfg`.
        let places = self
            .files
            .diagnostics()
            .iter()
            .filter_map(|diagnostic| diagnostic.span().source().path());
        selection.extend(
            places
                .filter(|place| !containing_paths(&plain_path(place)).is_empty())
                .map(Path::to_owned),
        );
        (selection, found)
    }

    pub(super) fn has_files_at(&self, path: &Path) -> bool {
        let real = real_path(path);
        let own = self.files.files().filter(|file| file.is_loaded() && !file.is_included());
        own.filter_map(File::real_path).any(|file| file.starts_with(&real))
    }

    /// Returns whether a file belongs to a nested project, whose own project file may have
    /// different settings.
    pub(crate) fn is_in_inner_project(&self, real_path: &Path) -> bool {
        let inner = self.inner_projects();
        !inner.is_empty() && real_path.ancestors().any(|folder| inner.contains(folder))
    }

    /// Returns the real folders of the nested projects. There are none if the caller named a
    /// project file, since that file then applies to everything.
    fn inner_projects(&self) -> &BTreeSet<PathBuf> {
        self.inner_projects.get_or_init(|| {
            let root = self.root().map(|root| real_path(&root));
            let is_inner = |folder: &&Path| {
                root.as_ref().is_none_or(|root| folder != root && folder.starts_with(root))
            };
            let files = self.files.files_named(FILE_NAME).filter(|_| self.settings.is_nearest);
            let folders = files.filter_map(|file| file.real_path()?.parent());
            folders.filter(is_inner).map(Path::to_owned).collect()
        })
    }

    /// Returns whether the file is outside the project file's folder, and is loaded only because a
    /// `resources.cfg` lists it. This is how a game loads the media of an SDK.
    pub(super) fn is_external(&self, file: File<'_>) -> bool {
        let by_config = file.real_path().filter(|_| file.entry.home.group != 0);
        let Some((path, root)) = by_config.zip(self.root()) else { return false };
        let named = self.settings.paths.iter().chain(&self.settings.selected);
        let listed = file.path().map(|path| plain_path(&path)).unwrap_or_default();
        let holds = |named: &PathBuf| {
            listed.starts_with(plain_path(named)) || path.starts_with(real_path(named))
        };
        ![&root].into_iter().chain(named).any(holds)
    }

    /// Switches to OGRE 1.10 if the project is a Gazebo model and the settings name no dialect.
    fn take_dialect_from_files(&mut self) {
        if self.settings.dialect.is_some() {
            return;
        }
        let within = self
            .files
            .files_named(MODEL_MANIFEST)
            .find(|file| file.is_loaded() && !file.is_included());
        let roots = self.settings.own_paths().into_iter().chain(self.settings.selected.clone());
        let mut above = roots.filter_map(|root| {
            plain_path(&root)
                .ancestors()
                .map(|ancestor| ancestor.join(MODEL_MANIFEST))
                .find(|manifest| manifest.is_file())
        });
        if let Some(manifest) = within.and_then(File::path).or_else(|| above.next()) {
            let (dialect, manifest) = (Dialect::OF_GAZEBO_CLASSIC, manifest.display());
            let note = format!(
                "using the dialect {dialect}, because {manifest} belongs to a Gazebo model"
            );
            self.settings.notes.push(note);
            self.files = self.files.with(dialect, &Default::default());
            self.compiler = self.compiler.with_files(self.files.clone());
        }
    }
}

/// Returns the folder of the outermost project that contains this one, and so may load its files.
/// Without a project file, returns the folders of the Gazebo models that the selected paths are in.
fn outermost_folders(settings: &Settings) -> Vec<PathBuf> {
    let (starts, marker) = match settings.root() {
        Some(root) => (vec![root], FILE_NAME),
        None => (settings.selected.clone(), MODEL_MANIFEST),
    };
    let outermost = |start: &PathBuf| {
        let start = plain_path(start);
        let folder =
            start.ancestors().skip(1).filter(|ancestor| ancestor.join(marker).is_file()).last()?;
        Some(relative_to(Path::new(""), folder))
    };
    let folders = starts.iter().filter_map(outermost);
    folders.map(|folder| if folder.as_os_str().is_empty() { ".".into() } else { folder }).collect()
}

/// Applies the settings to the files that one loader has listed, which start at the index `first`.
fn apply_settings(settings: &Settings, listing: &mut Listing, first: usize, loader: &dyn Loader) {
    let places = &mut listing.places;
    let inputs = settings.file.iter().chain(&settings.baseline);
    places.watched.extend(inputs.filter(|path| path.is_file()).cloned());
    for folder in settings.root().iter().chain(&settings.surroundings) {
        places.surroundings.extend((!places.surroundings.contains(folder)).then(|| folder.clone()));
    }
    let mut ignored = listing.entries[first..]
        .iter_mut()
        .filter(|entry| entry.load_status == LoadStatus::Ignored)
        .peekable();
    if ignored.peek().is_some() {
        let named = HashSet::from_iter(settings.selected.iter().map(|path| real_path(path)));
        // Selecting a folder loads the ignored files in it, but selecting the project's own folder
        // only means the whole project.
        let root = settings.root().map(|root| real_path(&root));
        for entry in ignored {
            let folder = entry.real_path.as_deref().and_then(Path::parent);
            if folder
                .is_some_and(|folder| named.contains(folder) && Some(folder) != root.as_deref())
            {
                entry.load_status = LoadStatus::Member;
            }
        }
    }
    for entry in listing.entries[first..].iter_mut().filter(|_| !settings.exclude.is_empty()) {
        if loader.locate(&entry.path).is_some_and(|path| settings.excludes(&path, false)) {
            entry.load_status = LoadStatus::Excluded;
        }
    }
}

fn require_groups(wanted: &[String], known: &[String]) -> Result<(), ProjectError> {
    let fault = match wanted.iter().find(|group| !known.contains(group)) {
        None => return Ok(()),
        Some(_) if known.is_empty() => {
            "the option `group` can only be used if one of the paths is a resources.cfg with groups"
                .to_owned()
        }
        Some(group) => format!("there is no group `{group}`; the groups are {}", known.join(", ")),
    };
    Err(ProjectError::Option(fault))
}
