//! One project with the unsaved text, and what is known of it since the last change.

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
    /// What is wrong with the settings.
    fault: Option<Diagnostic>,
    /// The place in the listing of each real path.
    places: HashMap<PathBuf, usize>,
    pub(super) watched: Vec<PathBuf>,
    // Each of these is worked out when it is first needed, and all are dropped at the next change.
    checked: OnceCell<Compilation>,
    resolved: OnceCell<Resolved>,
    index: OnceCell<Index>,
}

impl Analysis {
    /// If the settings cannot be used, the project is empty, and says why in the file `root`.
    pub(super) fn open(
        settings: Result<Settings, ProjectError>,
        root: &Path,
        buffers: &Buffers,
    ) -> Self {
        // A folder that is missing now may be made again.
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
        let places =
            files.filter_map(|file| Some((file.real_path()?.to_owned(), file.index?))).collect();
        let (checked, resolved, index) = Default::default();
        let mut analysis =
            Self { project, baseline, fault, places, watched, checked, resolved, index };
        analysis.take(buffers);
        analysis
    }

    /// A project that has `script` selected. `None` if the settings cannot be used.
    pub(super) fn of_script(settings: Settings, script: &Path, buffers: &Buffers) -> Option<Self> {
        let settings = Settings { selected: vec![script.to_owned()], ..settings };
        Some(Self::open(Ok(settings), script, buffers)).filter(|analysis| analysis.fault.is_none())
    }

    pub(super) fn file_at(&self, real_path: &Path) -> Option<File<'_>> {
        Some(self.project.files.file(*self.places.get(real_path)?))
    }

    /// Whether a change to the content of the file at `path` can change an answer.
    pub(super) fn depends_on(&self, path: &Path) -> bool {
        self.watched.iter().any(|watched| watched.file_name() == path.file_name())
            || self.project.files.has_read(&real_path(path))
    }

    /// Forgets what was known of the scripts. From now on, open files are read from their buffers.
    pub(super) fn take(&mut self, buffers: &Buffers) {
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
        self.resolved.get_or_init(|| self.compiler().resolve_unpublished())
    }

    pub(super) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.checked().names(), self.resolved()))
    }

    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.fault.iter().chain(self.checked().diagnostics())
    }
}
