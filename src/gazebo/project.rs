//! Converting the files of a whole project, and the models that they include.

use std::collections::VecDeque;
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
use crate::emit::export::{Export, Model, ModelError, read_model};
use crate::emit::sdf_report::SdfReport;
use crate::{Diagnostic, Span};

/// How a file came to be looked at.
enum Origin {
    Named,
    Found,
    /// It is outside the project, so it is not converted. This is what leads to it.
    Foreign(Span),
}

pub(super) type Save<'a> = dyn FnMut(&Path, &Export) -> Result<(), String> + 'a;

pub(super) struct Project<'a> {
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

impl<'a> Project<'a> {
    pub(super) fn convert(
        options: &'a Options,
        paths: &[PathBuf],
        save: &mut Save<'_>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> SdfReport {
        let (roots, pending, seen, caches, scenes, tally) = Default::default();
        let mut project = Self { options, roots, pending, seen, caches, scenes, tally };
        let workspace = project.explore(paths);
        while let Some((path, origin)) = project.pending.pop_front() {
            project.visit(&path, origin, &workspace, save);
            progress(project.seen.len() - project.pending.len(), project.seen.len());
        }
        project.tally.tell(project.scenes.clashes());
        project.tally.finish(&options.levels)
    }

    fn explore(&mut self, paths: &[PathBuf]) -> Workspace {
        let (mut workspace, mut packages) = (Workspace::default(), HashSet::default());
        let (folders, files): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
        files.into_iter().for_each(|file| self.enqueue(file.clone(), Origin::Named));
        self.roots.extend(folders.iter().map(|folder| folder_of(&folder.join("_"))));
        for file in
            folders.into_iter().flat_map(|folder| workspace.explore(folder)).collect::<Vec<_>>()
        {
            match file {
                Ok(file) => {
                    let link = Span::of_file(&file.to_string_lossy(), Some(file.clone()));
                    let is_own = self.is_own(&real_path(&file));
                    let file = file.strip_prefix(".").map_or(file.clone(), Path::to_owned);
                    self.enqueue(file, if is_own { Origin::Found } else { Origin::Foreign(link) });
                }
                Err(error) => {
                    let folder = error.path.display().to_string();
                    self.tally.unusable(&folder, error);
                }
            }
        }
        // The rest of a package is not converted, but its models and media can be used.
        for path in paths {
            if let Some(Package { folder, .. }) = Package::around(&folder_of(path))
                && !self.is_own(&folder)
                && packages.insert(folder.clone())
            {
                workspace.explore(&folder);
            }
        }
        workspace
    }

    fn is_own(&self, real_path: &Path) -> bool {
        self.roots.iter().any(|root| real_path.starts_with(root))
    }

    fn enqueue(&mut self, path: PathBuf, origin: Origin) {
        if self.seen.insert(real_path(&path)) {
            self.pending.push_back((path, origin));
        }
    }

    fn visit(&mut self, path: &Path, origin: Origin, workspace: &Workspace, save: &mut Save<'_>) {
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
                None => save(path, &export).err(),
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
