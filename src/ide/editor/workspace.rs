//! The open files, and the project that each belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::analysis::Analysis;
use super::buffers::Buffers;
use super::document::Document;
use super::matching::resembles;
use crate::base::paths::{plain_path, real_path};
use crate::compiler::loader::{File, has_script_extension};
use crate::names::{Kind, Role};
use crate::project::{self, FILE_NAME, Settings, nearest_file};
use crate::{Diagnostic, Span};

/// Every path is absolute, and free of `.` and `..`.
#[derive(Default)]
pub(crate) struct Workspace {
    folders: Vec<PathBuf>,
    buffers: Buffers,
    /// By the project file or, for a project that has none, by its folder.
    projects: BTreeMap<PathBuf, Analysis>,
    /// The open files that no project loads, by their real paths. Each is added to a copy of the
    /// project around it, as a PATH would be.
    guests: BTreeMap<PathBuf, Analysis>,
}

/// The settings of a project file, or of a folder that has none.
fn settings_of(root: &Path) -> Result<Settings, project::ProjectError> {
    match root.ends_with(FILE_NAME) {
        true => Settings::read(root),
        false => Ok(Settings { paths: vec![root.to_owned()], ..Settings::default() }),
    }
}

impl Workspace {
    pub(crate) fn change_folders(&mut self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        change(&mut self.folders);
        self.reload();
    }

    /// Reads the settings and lists the files again, since something on disk has changed.
    pub(crate) fn reload(&mut self) {
        let earlier = [&mut self.projects, &mut self.guests].map(std::mem::take);
        for folder in self.folders.clone() {
            let root = nearest_file(&folder).unwrap_or(folder);
            self.load(&root);
            let files = &self.projects[&root].project.files;
            let inner = files.namesakes(FILE_NAME).filter(|file| file.is_loaded());
            let inner = Vec::from_iter(inner.filter_map(File::path));
            // A folder that holds projects is none itself.
            if !inner.is_empty() && !root.ends_with(FILE_NAME) {
                self.projects.remove(&root);
                inner.iter().for_each(|root| self.load(root));
            }
        }
        for (real, (path, _)) in self.buffers.clone() {
            self.find_project_for(&path, &real);
        }
        for (now, earlier) in [&self.projects, &self.guests].into_iter().zip(&earlier) {
            for (key, new) in now {
                let old = earlier.get(key).into_iter();
                old.for_each(|old| new.project.files.inherit_cache(&old.project.files));
            }
        }
    }

    /// Whether a change to the content of a file calls for [`Self::reload`].
    pub(crate) fn depends_on(&self, path: &Path) -> bool {
        let says_what_loads = [FILE_NAME, ".gitignore"].iter().any(|name| path.ends_with(name))
            || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cfg"));
        says_what_loads
            || has_script_extension(path)
            || self.all_projects().any(|project| project.depends_on(path))
    }

    fn load(&mut self, root: &Path) {
        let open = || Analysis::open(settings_of(root), root, &self.buffers);
        self.projects.entry(root.to_owned()).or_insert_with(open);
    }

    fn find_project_for(&mut self, path: &Path, real: &Path) {
        if self.project_of(real).is_some() {
            return;
        }
        let file = nearest_file(path);
        file.iter().for_each(|file| self.load(file));
        if self.project_of(real).is_none() {
            let root = file.as_ref().or(self.projects.keys().find(|key| path.starts_with(key)));
            // The project's own analysis says what is wrong with its settings.
            let settings = root.and_then(|root| settings_of(root).ok()).unwrap_or_default();
            let surroundings = Vec::from_iter(
                self.folders.iter().filter(|folder| path.starts_with(folder)).cloned(),
            );
            let open = |settings| {
                let settings = Settings { surroundings: surroundings.clone(), ..settings };
                Analysis::of_script(settings, path, &self.buffers)
            };
            let guest = open(settings).or_else(|| open(Settings::default()));
            self.guests.extend(guest.map(|guest| (real.to_owned(), guest)));
        }
    }

    fn project_of(&self, real: &Path) -> Option<&Analysis> {
        let answers_for = |it: &&Analysis| {
            it.file_at(real).is_some_and(|file| {
                !file.is_included() && !matches!(it.project.role(file), project::Role::Neighbour(_))
            })
        };
        self.guests.get(real).or_else(|| self.projects.values().find(answers_for))
    }

    /// `None` closes the file.
    pub(crate) fn set_text(&mut self, path: &Path, text: Option<Arc<str>>) {
        let real = real_path(path);
        if let Some(text) = text {
            self.buffers.insert(real.clone(), (path.to_owned(), text));
            self.find_project_for(path, &real);
        } else {
            self.buffers.remove(&real);
            self.guests.remove(&real);
        }
        let all = self.projects.values_mut().chain(self.guests.values_mut());
        all.filter(|it| it.file_at(&real).is_some()).for_each(|it| it.take(&self.buffers));
    }

    /// A file that is open, or that a project has.
    pub(crate) fn document(&self, path: &Path) -> Option<Document<'_>> {
        let real = real_path(path);
        let project = self.project_of(&real)?;
        let file = project.file_at(&real)?;
        Some(Document::new(project, file, file.decode(file.read().ok()?)))
    }

    /// An open file, other than `except`, that has this text and that no project's proof can see.
    pub(crate) fn guest_with(&self, text: &str, except: &Path) -> Option<&Path> {
        let except = real_path(except);
        let unsaved = self.guests.keys().filter(|real| **real != except && !real.exists());
        let mut buffers = unsaved.filter_map(|real| self.buffers.get(real));
        buffers.find(|(_, content)| content.contains(text)).map(|(path, _)| &**path)
    }

    fn all_projects(&self) -> impl Iterator<Item = &Analysis> {
        self.projects.values().chain(self.guests.values())
    }

    /// By the real paths of their files. A guest's project reports on the guest alone.
    pub(crate) fn diagnostics(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        let projects = self.projects.values().map(|it| (None, it));
        for (guest, project) in
            projects.chain(self.guests.iter().map(|(path, it)| (Some(path), it)))
        {
            let all = Vec::from_iter(project.diagnostics());
            for run in all.chunk_by(|a, b| a.span().source().id() == b.span().source().id()) {
                let path = run[0].span().source().path().map(real_path);
                if let Some(path) = path.filter(|path| guest.is_none_or(|guest| guest == path)) {
                    by_file.entry(path).or_default().extend(run.iter().copied().cloned());
                }
            }
        }
        by_file
    }

    /// The folders in which a change calls for [`Self::reload`], without their subfolders.
    pub(crate) fn watched_folders(&self) -> BTreeSet<PathBuf> {
        let paths = self.all_projects().flat_map(|project| &project.watched).chain(&self.folders);
        paths
            .filter_map(|path| {
                Some(plain_path(path.ancestors().find(|ancestor| ancestor.is_dir())?))
            })
            .collect()
    }

    /// The definitions and the bases whose names resemble `typed`, the likeliest first.
    pub(crate) fn symbols(&self, typed: &str) -> Vec<(&str, Kind, &Span)> {
        let all = self.all_projects().flat_map(|project| &project.index().occurrences);
        let defined = all.filter(|it| it.role == Role::Definition && it.kind != Kind::Variable);
        let similar = defined.filter(|it| resembles(&it.name, typed));
        let mut found = Vec::from_iter(similar.map(|it| (it.name.as_str(), it.kind, it.span())));
        found.sort_by_key(|(name, ..)| (!name.contains(typed), name.len()));
        found
    }
}

#[test]
fn a_file_that_nothing_names_starts_no_work() {
    let folder = real_path(Path::new("examples/harbour"));
    let mut workspace = Workspace::default();
    workspace.change_folders(|folders| folders.push(folder.clone()));
    workspace.diagnostics();
    let names = ["harbour.material", "textures/net.png", "game.log"];
    assert_eq!(names.map(|name| workspace.depends_on(&folder.join(name))), [true, true, false]);
}
