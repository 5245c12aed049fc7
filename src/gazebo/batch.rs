//! Converts all the files of a project, and the models that they include.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use memchr::memmem;

use super::conversion::{Input, Shared, convert};
use super::document::Document;
use super::era::Era;
use super::includes::{Scenes, files_of, main_file_of};
use super::options::Options;
use super::package::Package;
use super::places::Places;
use super::tally::Tally;
use super::template::Form;
use super::workspace::Workspace;
use super::world;
use super::xml::Element;
use crate::Span;
use crate::base::paths::{folder_of, real_path, shown};
use crate::base::sorting::sorted_unique;
use crate::compiler::loader::disk::{Walked, WalkedKind};
use crate::edit::Plan;
use crate::emit::export::{Model, ModelError, read_model};
use crate::emit::sdf_report::SdfReport;
use crate::project::Project;

/// Why a file is being considered for conversion.
enum Origin {
    Named,
    Found,
    /// The file is outside the project, so it is not converted. The span is the include or the
    /// symbolic link that leads to it.
    Foreign(Span),
}

/// A file that was read in the first pass, and will be converted in the second.
struct Surveyed {
    path: PathBuf,
    origin: Origin,
}

pub(super) struct Batch<'a> {
    project: &'a Project,
    options: &'a Options,
    workspace: Workspace<'a>,
    pending: VecDeque<(PathBuf, Origin)>,
    seen: HashSet<PathBuf>,
    shared: Shared,
    scenes: Scenes,
    plan: Plan,
    /// The new files that are already in the plan. Several files of one model can share an image.
    new_files: HashSet<PathBuf>,
    tally: Tally,
}

/// Reads a file that the user named. Fails if it is not a file that can be converted.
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
        let (pending, seen, shared, scenes, new_files, tally) = Default::default();
        let (workspace, plan) =
            (Workspace::of(project), Plan { folder: project.root(), ..Plan::default() });
        let mut batch = Self {
            project,
            options,
            workspace,
            pending,
            seen,
            shared,
            scenes,
            plan,
            new_files,
            tally,
        };
        batch.explore();
        let mut files = Vec::new();
        while let Some((path, origin)) = batch.pending.pop_front() {
            let file = Surveyed { path, origin };
            match batch.survey(&file) {
                Ok(is_wanted) => files.extend(is_wanted.then_some(file)),
                Err(error) => batch.fail(&file, error),
            }
            progress(0, batch.seen.len());
        }
        batch.shared.textures.make_requested(options.jobs);
        let (eras, skipped) = (batch.scenes.eras(), batch.seen.len() - files.len());
        for (file, done) in files.iter().zip(skipped + 1..) {
            let era = eras.get(&real_path(&file.path)).copied().unwrap_or(Era::Classic);
            batch.convert_file(file, era).unwrap_or_else(|error| batch.fail(file, error));
            progress(done, batch.seen.len());
        }
        batch.tally.add_diagnostics(batch.scenes.clashes());
        let report = batch.tally.finish(&options.levels);
        (Plan { left: report.diagnostics.clone(), ..batch.plan }, report)
    }

    fn explore(&mut self) {
        let project = self.project;
        let (settings, disk) = (&project.settings, &*project.files.disk);
        let paths =
            if settings.selected.is_empty() { &settings.own_paths() } else { &settings.selected };
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        for file in files.into_iter().filter(|file| !settings.excludes(file, false)) {
            self.enqueue(file.clone(), Origin::Named);
        }
        let found = Vec::from_iter(
            folders.into_iter().flat_map(|folder| self.workspace.explore(folder, disk)),
        );
        let is_root = |entry: &&Walked| {
            entry.kind == WalkedKind::Folder && (entry.is_link || paths.contains(&entry.path))
        };
        self.workspace.roots =
            found.iter().filter(is_root).map(|entry| entry.real_path.clone()).collect();
        for Walked { path, real_path, kind, is_ignored, .. } in found {
            let path = path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
            match kind {
                _ if is_ignored || self.workspace.excludes(&path, &real_path) => {}
                WalkedKind::File if Form::of(&path).is_some() && real_path.is_file() => {
                    let link = || {
                        Origin::Foreign(Span::of_file(&path.to_string_lossy(), Some(path.clone())))
                    };
                    let origin = if self.is_own(&real_path) { Origin::Found } else { link() };
                    self.enqueue(path, origin);
                }
                WalkedKind::Unreadable(cause) => {
                    self.tally.add_unreadable_file(
                        &path.to_string_lossy(),
                        ModelError::new(&path, cause),
                    );
                }
                _ => {}
            }
        }
        // The rest of the project or package is not converted, but URIs can still refer to its
        // models.
        let packages =
            paths.iter().filter_map(|path| Some(Package::around(&folder_of(path))?.folder));
        for folder in sorted_unique(packages.chain(project.root().map(|root| real_path(&root)))) {
            if !self.is_own(&folder) {
                self.workspace.explore(&folder, disk);
            }
        }
    }

    fn is_own(&self, real_path: &Path) -> bool {
        self.workspace.owns(real_path, [])
    }

    fn enqueue(&mut self, path: PathBuf, origin: Origin) {
        if self.seen.insert(real_path(&path)) {
            self.pending.push_back((path, origin));
        }
    }

    fn fail(&mut self, file: &Surveyed, error: ModelError) {
        match file.origin {
            Origin::Foreign(_) => {}
            Origin::Named => self.tally.report.failures.push(error),
            Origin::Found => {
                let places = Places::of(&file.path, self.options, &self.workspace);
                self.tally.add_unreadable_file(&model_name(&file.path, &places), error);
            }
        }
    }

    /// Reads and parses a file. Returns `None` if the user did not name the file and it has nothing
    /// to convert, even if it is malformed.
    fn open(&self, file: &Surveyed) -> Result<Option<(Model, Document)>, ModelError> {
        if matches!(file.origin, Origin::Named) {
            return open_named(&file.path, self.options).map(Some);
        }
        let model = read_model(&file.path)?;
        let has = |text: &&str| memmem::find(&model.bytes, text.as_bytes()).is_some();
        if !["<material", "<include", "<visual", "<light", "<scene", "<world", "<gazebo"]
            .iter()
            .any(has)
        {
            return Ok(None);
        }
        match Document::parse(&file.path, &model.bytes, self.options.encoding) {
            Err(_) if !["<script", "<gazebo"].iter().any(has) => Ok(None),
            document => Ok(Some((model, document?))),
        }
    }

    /// Reads a file to find the models that it includes and the textures that it needs. Returns
    /// whether the file should be converted.
    fn survey(&mut self, file: &Surveyed) -> Result<bool, ModelError> {
        let Some((_, document)) = self.open(file)? else { return Ok(false) };
        if matches!(file.origin, Origin::Named) {
            self.adopt_surroundings(&file.path, &document);
        }
        let places = Places::of(&file.path, self.options, &self.workspace);
        let era = Era::of(&document);
        if !matches!(file.origin, Origin::Foreign(_)) {
            self.shared
                .survey(Input { document: &document, places: &places, options: self.options }, era);
        }
        let by_package = places.is_in_new_package();
        self.scenes.evidence.push((real_path(&file.path), era, by_package));
        let is_classic = Era::may_be_classic(era);
        let inlined = if is_classic { world::inlined(&document, &places) } else { Vec::new() };
        let inlined = HashSet::from_iter(inlined.iter().map(|model| model.include.range()));
        let stays = |uri: &Element<'_>| {
            uri.parent().is_none_or(|parent| !inlined.contains(&parent.range()))
        };
        let mut uris = HashSet::default();
        let includes = document.includes().filter(stays).filter(|uri| uris.insert(uri.text()));
        let includes = includes.map(|uri| (uri, places.locate(uri.text()))).collect();
        // gz-sim refuses a world for a mesh that it cannot find.
        let meshes = document.drawn("mesh").filter_map(|mesh| mesh.child("uri"));
        let meshes = meshes.filter(|&uri| !document.computes(uri) && uris.insert(uri.text()));
        let paths = meshes.filter_map(|uri| uri.text().strip_prefix("model://"));
        let models = paths.filter_map(|path| path.trim_start_matches('/').split_once('/'));
        let models = sorted_unique(models.map(|(name, _)| format!("model://{name}")));
        let missing = models.into_iter().filter(|model| places.locate(model).is_none());
        self.tally.report.includes_not_found.extend(missing);
        self.follow_includes(&file.path, includes);
        Ok(true)
    }

    /// Adds the package of a file that the user named to the project. For a world, also adds the
    /// folders of models beside it. A folder outside that of the project file is never added.
    fn adopt_surroundings(&mut self, path: &Path, document: &Document) {
        let places = Places::of(path, self.options, &self.workspace);
        let package = places.package.iter().map(|package| package.folder.clone());
        let beside = places.beside().filter(|_| document.is_world());
        let limit = self.project.root().map(|root| real_path(&root));
        let is_allowed = |root: &Path| limit.as_ref().is_none_or(|limit| root.starts_with(limit));
        let surroundings = package.chain(beside);
        let new =
            Vec::from_iter(surroundings.filter(|root| is_allowed(root) && !self.is_own(root)));
        self.workspace.roots.extend(new);
    }

    /// Queues the files of the included models. `includes` holds each `<uri>` with the model that
    /// it resolves to.
    fn follow_includes(&mut self, path: &Path, includes: Vec<(Element<'_>, Option<PathBuf>)>) {
        let mut included = Vec::new();
        for (uri, model) in includes {
            let Some(model) = model else {
                // The simulator downloads a model from a server itself, so the user has nothing to
                // fix.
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
            if let Some(name) = uri.text().strip_prefix("model://") {
                self.workspace
                    .included_as
                    .entry(model)
                    .or_insert(name.trim_matches('/').to_owned());
            }
            included.push((uri.span(), main_file));
        }
        if !included.is_empty() {
            self.scenes.includes.push((real_path(path), included));
        }
    }

    /// Converts one file. It is read again here, so that only one file is in memory at a time.
    fn convert_file(&mut self, file: &Surveyed, era: Era) -> Result<(), ModelError> {
        let Some((original, document)) = self.open(file)? else { return Ok(()) };
        let (path, options) = (&file.path, self.options);
        let places = Places::of(path, options, &self.workspace);
        let (model, name) = (model_name(path, &places), path.to_string_lossy());
        if let Origin::Foreign(included_at) = &file.origin {
            self.tally.add_foreign_file(&model, &name, &document, era, included_at);
            return Ok(());
        }
        let input = Input { document: &document, places: &places, options };
        let (export, mut outcome) = convert(original, input, era, &mut self.shared)?;
        let denied = outcome
            .all_diagnostics()
            .into_iter()
            .find(|diagnostic| options.levels.denies(diagnostic));
        let refusal = match denied {
            _ if export.original() == Some(export.bytes()) => None,
            Some(diagnostic) => {
                Some(format!("it was not rewritten, because `{}` is denied", diagnostic.code()))
            }
            None => {
                let mut plan = export.into_plan(path);
                let mut is_new = |path: &Path| self.new_files.insert(path.to_owned());
                plan.changes.retain(|change| {
                    change.before().is_some() || change.path().is_some_and(&mut is_new)
                });
                self.plan.append(Plan { protected: Vec::new(), ..plan });
                None
            }
        };
        self.scenes.definitions.insert(real_path(path), std::mem::take(&mut outcome.definitions));
        self.tally.add(&model, &name, outcome, refusal);
        Ok(())
    }
}

/// Returns the name that the summary uses for the model that contains `file`.
fn model_name(file: &Path, places: &Places<'_>) -> String {
    places.model.as_deref().map_or(file.to_owned(), shown).to_string_lossy().into_owned()
}
