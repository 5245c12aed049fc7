//! The open files, and the project that each belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::buffers::Buffers;
use super::document::Document;
use super::matching::resembles;
use super::project::{Project, Root, path_of};
use crate::compiler::loader::read_whole;
use crate::names::{Kind, Role};
use crate::project::{FILE_NAME, Settings};
use crate::{Diagnostic, Source, Span};

/// Every path is absolute, and free of `.` and `..`.
#[derive(Default)]
pub(crate) struct Workspace {
    folders: Vec<PathBuf>,
    buffers: Buffers,
    projects: BTreeMap<Root, Project>,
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
            let root = Settings::file_for(&folder).map_or(Root::Folder(folder), Root::ProjectFile);
            let project = Project::open(&root, &self.buffers);
            let inner = project.files.keys().filter(|file| file.ends_with(FILE_NAME));
            let inner = Vec::from_iter(inner.cloned().map(Root::ProjectFile));
            // A folder that holds projects is none itself.
            if inner.is_empty() || matches!(root, Root::ProjectFile(_)) {
                self.projects.insert(root, project);
            } else {
                inner.into_iter().for_each(|root| self.load(root));
            }
        }
        for path in self.buffers.paths() {
            self.find_project_for(&path);
        }
    }

    fn load(&mut self, root: Root) {
        self.projects.entry(root).or_insert_with_key(|root| Project::open(root, &self.buffers));
    }

    fn find_project_for(&mut self, path: &Path) {
        if self.project_of(path).is_some() {
            return;
        }
        let root = path.parent().and_then(Settings::file_for).map(Root::ProjectFile);
        root.iter().for_each(|root| self.load(root.clone()));
        if self.project_of(path).is_none() {
            let holds = |root: &&Root| matches!(root, Root::Folder(it) if path.starts_with(it));
            let root = root.as_ref().or(self.projects.keys().find(holds));
            self.guests.insert(path.to_owned(), Project::for_guest(path, root, &self.buffers));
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
        let on_disk = || read_whole(path, options.limits.file_size).ok();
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
