//! Converting the files of a whole project, and the models that they include.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use memchr::memmem;

use super::conversion::{Caches, convert};
use super::document::Document;
use super::includes::{Scenes, files_of, main_file_of};
use super::options::Options;
use super::package::Package;
use super::places::Places;
use super::tally::Tally;
use super::template::Form;
use super::workspace::Workspace;
use crate::base::diagnostic::{Quoted, code};
use crate::base::paths::{folder_of, real_path, shown};
use crate::compiler::loader::disk::{Walked, WalkedKind};
use crate::edit::Plan;
use crate::emit::export::{Model, ModelError, read_model};
use crate::emit::sdf_report::SdfReport;
use crate::project::Project;
use crate::{Diagnostic, Span};

/// How a file came to be looked at.
enum Origin {
    Named,
    Found,
    /// It is outside the project, so it is not converted. This is what leads to it.
    Foreign(Span),
}

pub(super) struct Batch<'a> {
    project: &'a Project,
    plan: Plan,
    /// Several files of one model can share an image.
    new_images: HashSet<PathBuf>,
    options: &'a Options,
    /// The real paths of the folders whose files may be rewritten.
    roots: Vec<PathBuf>,
    pending: VecDeque<(PathBuf, Origin)>,
    seen: HashSet<PathBuf>,
    caches: Caches,
    scenes: Scenes,
    tally: Tally,
}

/// Reads a file that the user has named, and which must therefore be one that can be converted.
pub(super) fn open_named(path: &Path, options: &Options) -> Result<(Model, Document), ModelError> {
    let model = read_model(path)?;
    let document = Document::parse(path, &model.bytes, options.encoding)?;
    let root = document.root().map(|root| root.name());
    if document.form == Form::Plain && !matches!(root, Some("sdf" | "gazebo" | "robot")) {
        return Err(ModelError::new(
            path,
            "it is not SDF or URDF: its root is not <sdf> or <robot>",
        ));
    }
    Ok((model, document))
}

impl<'a> Batch<'a> {
    pub(super) fn convert(
        options: &'a Options,
        project: &'a Project,
        progress: &mut dyn FnMut(usize, usize),
    ) -> (Plan, SdfReport) {
        let (new_images, roots, pending, seen, caches, scenes, tally) = Default::default();
        let plan = Plan { folder: project.root(), ..Plan::default() };
        let mut batch = Self {
            project,
            plan,
            new_images,
            options,
            roots,
            pending,
            seen,
            caches,
            scenes,
            tally,
        };
        let workspace = batch.explore();
        while let Some((path, origin)) = batch.pending.pop_front() {
            batch.visit(&path, origin, &workspace);
            progress(batch.seen.len() - batch.pending.len(), batch.seen.len());
        }
        batch.tally.tell(batch.scenes.clashes());
        let report = batch.tally.finish(&options.levels);
        (Plan { left: report.diagnostics.clone(), ..batch.plan }, report)
    }

    fn explore(&mut self) -> Workspace {
        let (project, mut workspace) = (self.project, Workspace::default());
        let (settings, disk) = (&project.settings, &*project.files.disk);
        let paths =
            if settings.selected.is_empty() { &settings.own_paths() } else { &settings.selected };
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        for file in files.into_iter().filter(|file| !settings.excludes(file, false)) {
            self.enqueue(file.clone(), Origin::Named);
        }
        let found = Vec::from_iter(folders.into_iter().flat_map(|it| workspace.explore(it, disk)));
        let is_root = |it: &&Walked| {
            it.kind == WalkedKind::Folder && (it.is_link || paths.contains(&it.path))
        };
        self.roots.extend(found.iter().filter(is_root).map(|it| it.real_path.clone()));
        for Walked { path, real_path, kind, is_ignored, .. } in found {
            let path = path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
            match kind {
                _ if is_ignored || self.is_kept_out(&path) => {}
                WalkedKind::File if Form::of(&path).is_some() && real_path.is_file() => {
                    let link = || {
                        Origin::Foreign(Span::of_file(&path.to_string_lossy(), Some(path.clone())))
                    };
                    let origin = if self.is_own(&real_path) { Origin::Found } else { link() };
                    self.enqueue(path, origin);
                }
                WalkedKind::Unreadable(cause) => {
                    self.tally.unusable(&path.to_string_lossy(), ModelError::new(&path, cause));
                }
                _ => {}
            }
        }
        // The rest of the project or the package is not converted, but its models can be used.
        let packages =
            paths.iter().filter_map(|path| Some(Package::around(&folder_of(path))?.folder));
        for folder in BTreeSet::from_iter(packages.chain(project.root().map(|it| real_path(&it)))) {
            if !self.is_own(&folder) {
                workspace.explore(&folder, disk);
            }
        }
        workspace
    }

    fn is_kept_out(&self, path: &Path) -> bool {
        self.project.settings.excludes(path, false) || self.project.is_in_inner_project(path)
    }

    fn is_own(&self, real_path: &Path) -> bool {
        self.roots.iter().any(|root| real_path.starts_with(root)) && !self.is_kept_out(real_path)
    }

    fn enqueue(&mut self, path: PathBuf, origin: Origin) {
        if self.seen.insert(real_path(&path)) {
            self.pending.push_back((path, origin));
        }
    }

    fn visit(&mut self, path: &Path, origin: Origin, workspace: &Workspace) {
        let opened = match origin {
            Origin::Named => open_named(path, self.options).map(Some),
            _ => self.open_found(path),
        };
        let places = Places::of(path, self.options, workspace);
        let file = path.to_string_lossy();
        let model = places.model.as_deref().map(shown);
        let model = model.as_ref().map_or(file.clone(), |model| model.to_string_lossy());
        let result = opened.and_then(|opened| {
            let Some((original, document)) = opened else { return Ok(()) };
            self.follow_includes(path, &document, &places, &origin);
            if let Origin::Foreign(lead) = &origin {
                self.name_foreign(&model, &file, &document, lead);
                return Ok(());
            }
            let (export, mut outcome) =
                convert(path, original, &document, &places, self.options, &mut self.caches)?;
            let levels = &self.options.levels;
            let denied = outcome.all_diagnostics().into_iter().find(|it| levels.denies(it));
            let refusal = match denied {
                _ if outcome.converted == 0 => None,
                Some(it) => Some(format!("it is not rewritten, since `{}` is denied", it.code())),
                None => {
                    let mut plan = export.into_plan(path);
                    let mut is_new = |path: &Path| self.new_images.insert(path.to_owned());
                    plan.changes
                        .retain(|it| it.before().is_some() || it.path().is_some_and(&mut is_new));
                    self.plan.append(Plan { protected: Vec::new(), ..plan });
                    None
                }
            };
            self.scenes
                .definitions
                .insert(real_path(path), std::mem::take(&mut outcome.definitions));
            self.tally.add(&model, &file, outcome, refusal);
            Ok(())
        });
        match (result, origin) {
            (Ok(()), _) | (Err(_), Origin::Foreign(_)) => {}
            (Err(error), Origin::Named) => self.tally.report.failures.push(error),
            (Err(error), Origin::Found) => self.tally.unusable(&model, error),
        }
    }

    /// `None` for a file that has nothing to convert, however broken it may be.
    fn open_found(&self, path: &Path) -> Result<Option<(Model, Document)>, ModelError> {
        let model = read_model(path)?;
        let has = |text: &str| memmem::find(&model.bytes, text.as_bytes()).is_some();
        if !has("<material") && !has("<include") {
            return Ok(None);
        }
        match Document::parse(path, &model.bytes, self.options.encoding) {
            Err(_) if !has("<script") && !has("<gazebo") => Ok(None),
            document => Ok(Some((model, document?))),
        }
    }

    fn follow_includes(
        &mut self,
        path: &Path,
        document: &Document,
        places: &Places<'_>,
        origin: &Origin,
    ) {
        // A file that is named alone brings its package and the models beside it into the project.
        if matches!(origin, Origin::Named) {
            let package = places.package.iter().map(|package| package.folder.clone());
            let beside = places.beside().filter(|_| document.is_world());
            let new: Vec<_> = package.chain(beside).filter(|root| !self.is_own(root)).collect();
            self.roots.extend(new);
        }
        let (mut included, mut uris) = (Vec::new(), HashSet::default());
        for uri in document.includes().filter(|uri| uris.insert(uri.text())) {
            let Some(model) = places.locate(uri.text()) else {
                // A model on a server is fetched by the simulator, and is not the user's to mend.
                if !uri.text().starts_with("http") {
                    self.tally.report.includes_not_found.insert(uri.text().to_owned());
                }
                continue;
            };
            let main_file = real_path(&main_file_of(&model));
            for file in files_of(&model).iter().map(|file| real_path(file)) {
                if self.is_own(&file) {
                    self.enqueue(shown(&file), Origin::Found);
                } else if file == main_file {
                    self.enqueue(shown(&file), Origin::Foreign(uri.span()));
                }
            }
            included.push((uri.span(), main_file));
        }
        if !included.is_empty() {
            self.scenes.includes.push((real_path(path), included));
        }
    }

    fn name_foreign(&mut self, model: &str, file: &str, document: &Document, lead: &Span) {
        if document.uses().is_empty() {
            return;
        }
        let reason = "it is outside the project, and still has a script";
        let message = format!("{} stays as it is: {reason}", Quoted(file));
        let warning = Diagnostic::new(code::UNCONVERTED_SCRIPT.as_warning(), lead.clone(), message);
        self.tally.tell(vec![warning.with_help("give it as a PATH too")]);
        self.tally.leave_file(model, file, reason.to_owned());
    }
}
