//! One project, and what is known of it since the last change.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::buffers::{Buffers, OnlyOpen};
use crate::base::diagnostic::code;
use crate::base::source::Label;
use crate::compiler::loader::{Directory, has_script_extension};
use crate::compiler::resolve::Resolved;
use crate::names::Index;
use crate::project::{Baseline, ProjectError, Settings, plain_path};
use crate::{Compilation, Compiler, Diagnostic, Loader, Source, Span};

/// Where a project's settings come from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root {
    ProjectFile(PathBuf),
    Folder(PathBuf),
}

pub(super) struct Project {
    pub(super) compiler: Compiler,
    baseline: Option<Baseline>,
    /// What is wrong with the settings.
    fault: Option<Diagnostic>,
    /// Whether its one file is excluded, so that nothing is reported.
    is_silent: bool,
    /// Each file's label, and whether the project answers for that file.
    pub(super) files: HashMap<PathBuf, (Label, bool)>,
    pub(super) watched: Vec<PathBuf>,
    analysis: Analysis,
}

/// Each part is worked out when it is first needed, and all are dropped at the next change.
#[derive(Default)]
struct Analysis {
    checked: OnceCell<Compilation>,
    resolved: OnceCell<Resolved>,
    index: OnceCell<Index>,
}

/// The path by which an editor knows a source.
pub(crate) fn path_of(source: &Source) -> Option<PathBuf> {
    source.path().map(plain_path)
}

impl Root {
    fn settings(&self) -> Result<Settings, ProjectError> {
        match self {
            Self::ProjectFile(file) => Settings::read(file),
            Self::Folder(folder) => {
                let mut settings = Settings::default();
                settings.set("paths", [folder]).map(|()| settings)
            }
        }
    }

    fn path(&self) -> &Path {
        let (Self::ProjectFile(path) | Self::Folder(path)) = self;
        path
    }
}

impl Project {
    /// If the settings cannot be used, the project is empty and says why.
    pub(super) fn open(root: &Root, buffers: &Buffers) -> Self {
        let open = || {
            let settings = root.settings()?;
            let baseline = settings.baseline.as_deref().map(Baseline::read).transpose()?;
            let (own, included) = (settings.open_paths()?, settings.open_includes()?);
            Ok(Self { baseline, ..Self::new(&settings, own, included, buffers) })
        };
        let mut project = open().unwrap_or_else(|error: ProjectError| {
            let whole = || Span::of_file(&root.path().to_string_lossy(), Some(root.path().into()));
            let fault = Some(match error {
                ProjectError::File(mistake) => mistake,
                other => Diagnostic::new(code::INVALID_SETTING, whole(), other.to_string()),
            });
            Self { fault, ..Self::new(&Settings::default(), Vec::new(), Vec::new(), buffers) }
        });
        project.watched.push(root.path().to_owned());
        project
    }

    /// A project for an open file that no other has. It sees the files of the `root` around it.
    pub(super) fn for_guest(path: &Path, root: Option<&Root>, buffers: &Buffers) -> Self {
        let settings = root.and_then(|root| root.settings().ok()).unwrap_or_default();
        let mut included = settings.open_paths().unwrap_or_default();
        included.extend(settings.open_includes().unwrap_or_default());
        let beside = path.parent().and_then(|folder| Directory::with_only(folder, [""; 0]).ok());
        included.extend(beside.map(|folder| Box::new(folder) as _));
        let own = vec![Box::new(OnlyOpen(path.to_owned())) as _];
        Self { is_silent: settings.excludes(path), ..Self::new(&settings, own, included, buffers) }
    }

    fn new(
        settings: &Settings,
        own: Vec<Box<dyn Loader>>,
        included: Vec<Box<dyn Loader>>,
        buffers: &Buffers,
    ) -> Self {
        let unsaved = |loader| buffers.over(loader, settings.encoding);
        let builder = own.into_iter().fold(settings.options(), |it, own| it.loader(unsaved(own)));
        let compiler = included.into_iter().fold(builder, |it, l| it.include(unsaved(l))).build();
        let catalogue = compiler.files();
        let files = catalogue.files().filter_map(|file| {
            let is_loaded = file.entry.rank.is_some() || !has_script_extension(&*file.entry.path);
            Some((plain_path(&file.path()?), (file.label(), is_loaded && !file.is_included())))
        });
        let (files, watched) = (files.collect(), catalogue.watched_paths());
        let (baseline, fault, is_silent, analysis) = Default::default();
        Self { compiler, baseline, fault, is_silent, files, watched, analysis }
    }

    pub(super) fn answers_for(&self, path: &Path) -> bool {
        self.files.get(path).is_some_and(|&(_, answers)| answers)
    }

    pub(super) fn forget(&mut self) {
        self.analysis = Analysis::default();
    }

    pub(super) fn checked(&self) -> &Compilation {
        self.analysis.checked.get_or_init(|| match &self.baseline {
            Some(baseline) => baseline.check(&self.compiler).0,
            None => self.compiler.check(),
        })
    }

    pub(super) fn resolved(&self) -> &Resolved {
        self.analysis.resolved.get_or_init(|| self.compiler.resolve())
    }

    pub(super) fn index(&self) -> &Index {
        self.analysis.index.get_or_init(|| Index::new(self.resolved(), self.checked()))
    }

    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let found = if self.is_silent { &[] } else { self.checked().diagnostics() };
        self.fault.iter().chain(found)
    }
}
