//! The open files, and the project that each belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::buffers::Buffers;
use super::document::Document;
use super::project::{Home, Project, path_of};
use crate::index::{Kind, Role};
use crate::loader::read_whole;
use crate::project::{FILE_NAME, Settings};
use crate::{Diagnostic, Source, Span};

/// Every path is absolute, and free of `.` and `..`.
#[derive(Default)]
pub(crate) struct Workspace {
    folders: Vec<PathBuf>,
    buffers: Buffers,
    projects: BTreeMap<Home, Project>,
    /// The open files that no project answers for, each with one of its own.
    guests: BTreeMap<PathBuf, Project>,
}

impl Workspace {
    pub(crate) fn change_folders(&mut self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        change(&mut self.folders);
        self.reload();
    }

    /// Reads the settings and lists the files again, since something on disk has changed.
    pub(crate) fn reload(&mut self) {
        (self.projects, self.guests) = Default::default();
        for folder in self.folders.clone() {
            let home = Settings::file_for(&folder).map_or(Home::Folder(folder), Home::ProjectFile);
            let project = Project::open(&home, &self.buffers);
            let inner = project.files.keys().filter(|file| file.ends_with(FILE_NAME));
            let inner = Vec::from_iter(inner.cloned().map(Home::ProjectFile));
            // A folder that holds projects is none itself.
            if inner.is_empty() || matches!(home, Home::ProjectFile(_)) {
                self.projects.insert(home, project);
            } else {
                inner.into_iter().for_each(|home| self.load(home));
            }
        }
        for path in self.buffers.paths() {
            self.find_project_for(&path);
        }
    }

    fn load(&mut self, home: Home) {
        self.projects.entry(home).or_insert_with_key(|home| Project::open(home, &self.buffers));
    }

    fn find_project_for(&mut self, path: &Path) {
        if self.project_of(path).is_some() {
            return;
        }
        let home = path.parent().and_then(Settings::file_for).map(Home::ProjectFile);
        home.iter().for_each(|home| self.load(home.clone()));
        if self.project_of(path).is_none() {
            let holds = |home: &&Home| matches!(home, Home::Folder(it) if path.starts_with(it));
            let home = home.as_ref().or(self.projects.keys().find(holds));
            self.guests.insert(path.to_owned(), Project::for_guest(path, home, &self.buffers));
        }
    }

    fn project_of(&self, path: &Path) -> Option<&Project> {
        self.guests.get(path).or_else(|| self.projects.values().find(|it| it.answers_for(path)))
    }

    /// `None` closes the file.
    pub(crate) fn set_text(&mut self, path: &Path, text: Option<Arc<str>>) {
        let is_open = text.is_some();
        self.buffers.set(path, text);
        let all = self.projects.values_mut().chain(self.guests.values_mut());
        all.filter(|project| project.files.contains_key(path)).for_each(Project::forget);
        if is_open {
            self.find_project_for(path);
        } else {
            self.guests.remove(path);
        }
    }

    /// A file that is open, or that a project has.
    pub(crate) fn document(&self, path: &Path) -> Option<Document<'_>> {
        let project = self.project_of(path)?;
        let options = &project.compiler.options;
        let on_disk = || read_whole(path, options.limits.file_size()).ok();
        let bytes = self.buffers.bytes(path, options.encoding).or_else(on_disk)?;
        let label = project.files.get(path)?.0.clone();
        Some(Document::new(project, Source::of_bytes(label, bytes.into(), options.encoding)))
    }

    fn all_projects(&self) -> impl Iterator<Item = &Project> {
        self.projects.values().chain(self.guests.values())
    }

    pub(crate) fn diagnostics(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let all = Vec::from_iter(self.all_projects().flat_map(Project::diagnostics));
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for run in all.chunk_by(|a, b| a.span().source().id() == b.span().source().id()) {
            if let Some(path) = path_of(run[0].span().source()) {
                by_file.entry(path).or_default().extend(run.iter().copied().cloned());
            }
        }
        by_file
    }

    /// The folders in which a change calls for [`Self::reload`], without their subfolders.
    pub(crate) fn watched_folders(&self) -> BTreeSet<PathBuf> {
        let paths = self.all_projects().flat_map(|project| &project.watched).chain(&self.folders);
        let folders = paths.filter_map(|it| if it.is_dir() { Some(&**it) } else { it.parent() });
        folders.map(Path::to_owned).collect()
    }

    /// The names of the definitions and the bases, with the kind and the place of each.
    pub(crate) fn symbols(&self) -> impl Iterator<Item = (&str, Kind, &Span)> {
        let all = self.all_projects().flat_map(|project| &project.index().occurrences);
        let defined = all.filter(|it| it.role == Role::Definition && it.kind != Kind::Variable);
        defined.map(|it| (it.name.as_str(), it.kind, it.span()))
    }
}
