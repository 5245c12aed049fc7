//! One project with its unsaved text, and the results that have been computed since the last
//! change.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::buffers::{Buffers, bytes_of};
use crate::base::diagnostic::code;
use crate::base::paths::real_path;
use crate::compiler::loader::{Contents, File};
use crate::compiler::resolve::Resolved;
use crate::names::Index;
use crate::project::{Baseline, Project, ProjectError, Settings};
use crate::{Compilation, Compiler, Diagnostic, Span};

pub(super) struct Analysis {
    pub(super) project: Project,
    baseline: Option<Baseline>,
    /// The error in the project's settings, if any.
    fault: Option<Diagnostic>,
    /// The index of each file in the catalogue, keyed by its real path.
    file_indices: HashMap<PathBuf, usize>,
    pub(super) watched: Vec<PathBuf>,
    // These are computed on first use, and are all dropped at the next change.
    checked: OnceCell<Compilation>,
    resolved: OnceCell<Resolved>,
    index: OnceCell<Index>,
}

impl Analysis {
    /// Opens a project. If the settings cannot be used, the project is empty, and has a diagnostic
    /// for the file `root` that says why.
    pub(super) fn open(
        settings: Result<Settings, ProjectError>,
        root: &Path,
        buffers: &Buffers,
    ) -> Self {
        // A folder that is missing now may be created later, so it is watched too.
        let mut watched = vec![root.to_owned()];
        let opened = settings.and_then(|settings| {
            watched.extend(
                settings.paths.iter().chain(&settings.includes).chain(&settings.baseline).cloned(),
            );
            let baseline = settings.baseline.as_deref().map(Baseline::read).transpose()?;
            Ok((Project::open_with_unsaved(settings)?, baseline, None))
        });
        let (mut project, baseline, fault) = opened.unwrap_or_else(|error| {
            let whole = || Span::of_file(&root.to_string_lossy(), Some(root.into()));
            let fault = match error {
                ProjectError::File(mistake) => mistake,
                other => Diagnostic::new(code::INVALID_SETTING, whole(), other.to_string()),
            };
            (Project::of(&Compiler::default()), None, Some(fault))
        });
        project.files = project.files.with_cache();
        watched.extend(project.files.watched_paths());
        watched.extend(project.files.places.folders_of_scripts.iter().cloned());
        let files = project.files.listed_files();
        let file_indices =
            files.filter_map(|file| Some((file.real_path()?.to_owned(), file.index?))).collect();
        let (checked, resolved, index) = Default::default();
        let mut analysis =
            Self { project, baseline, fault, file_indices, watched, checked, resolved, index };
        analysis.update_buffers(buffers);
        analysis
    }

    /// Opens a project with `script` selected. Returns `None` if the settings cannot be used.
    pub(super) fn of_script(settings: Settings, script: &Path, buffers: &Buffers) -> Option<Self> {
        let settings = Settings { selected: vec![script.to_owned()], ..settings };
        Some(Self::open(Ok(settings), script, buffers)).filter(|analysis| analysis.fault.is_none())
    }

    pub(super) fn file_at(&self, real_path: &Path) -> Option<File<'_>> {
        Some(self.project.files.file(*self.file_indices.get(real_path)?))
    }

    /// Returns whether a change to the contents of the file at `path` can affect any query.
    pub(super) fn depends_on(&self, path: &Path) -> bool {
        self.watched.iter().any(|watched| watched.file_name() == path.file_name())
            || self.project.files.has_read(&real_path(path))
    }

    /// Drops the computed results, and reads the open files from `buffers` from now on.
    pub(super) fn update_buffers(&mut self, buffers: &Buffers) {
        let encoding = self.project.files.rules.encoding;
        let contents = Contents::from_iter(buffers.iter().filter_map(|(path, (_, text))| {
            Some((self.file_at(path)?.id(), bytes_of(text, path, encoding).into()))
        }));
        self.project.files.contents = contents.into();
        self.project.compiler = self.project.compiler.with_files(self.project.files.clone());
        (self.checked, self.resolved, self.index) = Default::default();
    }

    pub(super) fn compiler(&self) -> &Compiler {
        &self.project.compiler
    }

    pub(super) fn checked(&self) -> &Compilation {
        self.checked.get_or_init(|| self.project.check_each_place(self.baseline.as_ref()))
    }

    pub(super) fn resolved(&self) -> &Resolved {
        self.resolved.get_or_init(|| self.compiler().resolve_unfiltered())
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.checked().names(), self.resolved()))
    }

    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.fault.iter().chain(self.checked().diagnostics())
    }
}
