//! The open files, and the project that each belongs to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::analysis::Analysis;
use super::buffers::Buffers;
use super::document::Document;
use super::matching::resembles;
use crate::base::paths::{plain_path, real_path};
use crate::base::sorting::IndirectSort;
use crate::compiler::loader::{File, has_script_extension};
use crate::names::{Kind, Role};
use crate::project::{self, FILE_NAME, Settings, nearest_file};
use crate::{Diagnostic, Span};

/// The editor's folders, open files and projects. Every path is absolute, and has no `.` or `..`.
#[derive(Default)]
pub(crate) struct Workspace {
    folders: Vec<PathBuf>,
    buffers: Buffers,
    /// The projects, keyed by the path of the project file, or by the folder if there is no such
    /// file.
    projects: BTreeMap<PathBuf, Analysis>,
    /// An analysis for each *guest*, keyed by its real path. A guest is an open file that no
    /// project loads. It is added to a copy of the surrounding project, like a path on the command
    /// line.
    guests: BTreeMap<PathBuf, Analysis>,
}

/// Reads the settings from a project file, or returns the defaults for a folder that has none.
fn settings_of(root: &Path) -> Result<Settings, project::ProjectError> {
    match root.ends_with(FILE_NAME) {
        true => Ok(Settings { is_nearest: true, ..Settings::read(root)? }),
        false => Ok(Settings { paths: vec![root.to_owned()], ..Settings::default() }),
    }
}

impl Workspace {
    pub(crate) fn change_folders(&mut self, change: impl FnOnce(&mut Vec<PathBuf>)) {
        change(&mut self.folders);
        self.reload();
    }

    /// Reads the settings and lists the files again, after something on disk has changed.
    pub(crate) fn reload(&mut self) {
        let earlier = [&mut self.projects, &mut self.guests].map(std::mem::take);
        for folder in self.folders.clone() {
            let root = nearest_file(&folder).unwrap_or(folder);
            self.load(&root);
            let files = &self.projects[&root].project.files;
            let inner = files.files_named(FILE_NAME).filter(|file| file.is_loaded());
            let inner = Vec::from_iter(inner.filter_map(File::path));
            // A folder that contains projects is not a project itself.
            if !inner.is_empty() && !root.ends_with(FILE_NAME) {
                self.projects.remove(&root);
            }
            inner.iter().for_each(|root| self.load(root));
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

    /// Returns whether a change to the contents of a file requires [`Self::reload`].
    pub(crate) fn depends_on(&self, path: &Path) -> bool {
        let is_configuration = [FILE_NAME, ".gitignore"].iter().any(|name| path.ends_with(name))
            || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cfg"));
        is_configuration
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
            // An error in the settings is ignored here, since the project's own analysis reports
            // it.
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
        let answers_for = |analysis: &&Analysis| {
            analysis.file_at(real).is_some_and(|file| {
                !file.is_included()
                    && !analysis.project.is_in_inner_project(real)
                    && !matches!(analysis.project.role(file), project::Role::Neighbour(_))
            })
        };
        self.guests.get(real).or_else(|| self.projects.values().find(answers_for))
    }

    /// Sets the text of an open file, or closes the file if `text` is `None`.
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
        all.filter(|analysis| analysis.file_at(&real).is_some())
            .for_each(|analysis| analysis.update_buffers(&self.buffers));
    }

    /// Returns the document for a file that is open or belongs to a project.
    pub(crate) fn document(&self, path: &Path) -> Option<Document<'_>> {
        let real = real_path(path);
        let analysis = self.project_of(&real)?;
        let file = analysis.file_at(&real)?;
        Some(Document::new(analysis, file, file.decode(file.read().ok()?)))
    }

    /// Finds an open file, other than `except`, that contains `text` and has never been saved. No
    /// project can see such a file when it verifies an edit.
    pub(crate) fn guest_with(&self, text: &str, except: &Path) -> Option<&Path> {
        let except = real_path(except);
        let unsaved = self.guests.keys().filter(|real| **real != except && !real.exists());
        let mut buffers = unsaved.filter_map(|real| self.buffers.get(real));
        buffers.find(|(_, content)| content.contains(text)).map(|(path, _)| &**path)
    }

    fn all_projects(&self) -> impl Iterator<Item = &Analysis> {
        self.projects.values().chain(self.guests.values())
    }

    /// Returns the diagnostics, keyed by the real path of their file. A guest's analysis reports
    /// only on the guest itself, and a nested project reports on its own files.
    pub(crate) fn diagnostics(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        let projects = self.projects.values().map(|analysis| (None, analysis));
        for (guest, analysis) in
            projects.chain(self.guests.iter().map(|(path, analysis)| (Some(path), analysis)))
        {
            let all = Vec::from_iter(analysis.diagnostics());
            let reports_on = |path: &PathBuf| match guest {
                Some(guest) => guest == path,
                None => !analysis.project.is_in_inner_project(path),
            };
            for run in all.chunk_by(|a, b| a.span().source().id() == b.span().source().id()) {
                let path = run[0].span().source().path().map(real_path);
                if let Some(path) = path.filter(reports_on) {
                    by_file.entry(path).or_default().extend(run.iter().copied().cloned());
                }
            }
        }
        by_file
    }

    /// Returns the folders in which a change requires [`Self::reload`]. They need not be watched
    /// recursively.
    pub(crate) fn watched_folders(&self) -> BTreeSet<PathBuf> {
        let paths = self.all_projects().flat_map(|project| &project.watched).chain(&self.folders);
        paths
            .filter_map(|path| {
                Some(plain_path(path.ancestors().find(|ancestor| ancestor.is_dir())?))
            })
            .collect()
    }

    /// Returns the definitions and bases whose names resemble `typed`, best match first.
    pub(crate) fn symbols(&self, typed: &str) -> Vec<(&str, Kind, &Span)> {
        let all = self.all_projects().flat_map(|project| &project.index().occurrences);
        let defined =
            all.filter(|symbol| symbol.role == Role::Definition && symbol.kind != Kind::Variable);
        let similar = defined.filter(|symbol| resembles(&symbol.name, typed));
        let mut found = Vec::from_iter(
            similar.map(|symbol| (symbol.name.as_str(), symbol.kind, symbol.span())),
        );
        found.indirect_sort_by_key(|(name, ..)| (!name.contains(typed), name.len()));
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
