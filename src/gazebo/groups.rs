//! Compiles the folders that scripts' URIs refer to, and caches the results for all the files that
//! use the same folders.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::boundary::Boundary;
use super::options::Options;
use super::stock;
use crate::base::diagnostic::Levels;
use crate::base::paths::shown;
use crate::compiler::lineage::{Lineage, MISSING_BASE_CODES};
use crate::compiler::loader::Directory;
use crate::compiler::model::Material;
use crate::emit::export::inventory::Inventory;
use crate::emit::export::losses::header_of;
use crate::{Compilation, Compiler, Diagnostic, Limits};

/// The cache is cleared when its groups take more bytes than this.
const MAX_CACHED_BYTES: usize = 256 << 20;

const BYTES_PER_LISTED_FILE: usize = 256;

/// Once this many groups have contained a folder, it is compiled separately and shared, provided
/// that the result is the same.
const GROUPS_BEFORE_SHARING: usize = 3;

/// The real paths of a group's folders.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Folders {
    /// The folders that URIs name.
    pub(super) named: Vec<PathBuf>,
    /// The folders that Classic loads at start-up.
    pub(super) media: Vec<PathBuf>,
}

pub(super) struct Group {
    pub(super) compiled: Compilation,
    pub(super) inventory: Inventory,
    /// The problems in the user's own scripts. They are all warnings, because they do not prevent
    /// conversion.
    faults: Vec<Diagnostic>,
    /// The index of the first fault that is denied. It is set once the faults have been reported.
    first_denied: OnceCell<Option<usize>>,
    boundary: OnceCell<Option<Boundary>>,
    /// The inheritance graph, and the objects with a direct or indirect base that was not found.
    /// `None` if no base or import is missing.
    orphans: Option<(Lineage, HashSet<usize>)>,
}

#[derive(Default)]
pub(super) struct Groups {
    kept: HashMap<Folders, Rc<Group>>,
    parts: HashMap<Folders, Rc<[Rc<Group>]>>,
    /// How many sets of folders have named each folder.
    counts: HashMap<PathBuf, usize>,
    bytes_kept: usize,
}

impl Groups {
    /// Returns the folders compiled as one group, or as two groups that together give the same
    /// result.
    ///
    /// The split matters when a thousand models each name their own folder and a common one. The
    /// common folder is then not compiled a thousand times.
    pub(super) fn parts(&mut self, folders: &Folders, options: &Options) -> Rc<[Rc<Group>]> {
        if let Some(parts) = self.parts.get(folders) {
            return Rc::clone(parts);
        }
        let (common, rest): (Vec<_>, Vec<_>) = folders.named.iter().cloned().partition(|folder| {
            let count = self.counts.entry(folder.clone()).or_default();
            *count += 1;
            *count > GROUPS_BEFORE_SHARING
        });
        let halves = (!common.is_empty() && !rest.is_empty()).then(|| {
            [common, rest]
                .map(|named| self.get(Folders { named, media: folders.media.clone() }, options))
        });
        let parts: Rc<[_]> = match halves.filter(|[common, rest]| common.is_independent_of(rest)) {
            Some(halves) => halves.into(),
            None => [self.get(folders.clone(), options)].into(),
        };
        self.parts.insert(folders.clone(), Rc::clone(&parts));
        parts
    }

    pub(super) fn get(&mut self, folders: Folders, options: &Options) -> Rc<Group> {
        if let Some(group) = self.kept.get(&folders) {
            return Rc::clone(group);
        }
        if self.bytes_kept > MAX_CACHED_BYTES {
            *self = Self { counts: std::mem::take(&mut self.counts), ..Self::default() };
        }
        let group = Rc::new(Group::compile(&folders, options));
        let listing = group.compiled.catalogue.entries.len() * BYTES_PER_LISTED_FILE;
        self.bytes_kept += Limits::default().memory - group.compiled.spare_memory + listing;
        self.kept.insert(folders, Rc::clone(&group));
        group
    }
}

impl Group {
    fn compile(folders: &Folders, options: &Options) -> Self {
        let mut builder = Compiler::builder().dialect(options.dialect).encoding(options.encoding);
        let mut all = folders.named.iter().chain(&folders.media);
        if !all.any(|folder| stock::is_in(folder) || stock::is_in(&folder.join("scripts"))) {
            builder = builder.include(stock::loader());
        }
        let open = |folder: &PathBuf| Directory::open(shown(folder)).ok();
        for folder in folders.named.iter().filter_map(open) {
            builder = builder.loader(folder);
        }
        for folder in folders.media.iter().filter_map(open) {
            builder = builder.include(folder);
        }
        let mut compiler = builder.build();
        if let Some(files) = &options.files {
            compiler = compiler.with_files(compiler.list(files.disk.clone(), |_, _, _| {}));
        }
        let compiled = compiler.compile();
        let is_classics = |fault: &&Diagnostic| {
            fault.span().source().path().and_then(Path::parent).is_some_and(stock::is_in)
        };
        let faults = compiled.diagnostics().iter().filter(|fault| !is_classics(fault));
        let faults = faults.cloned().map(Diagnostic::into_warning).collect();
        let orphans = orphans_of(&compiled);
        let (inventory, (first_denied, boundary)) = (Inventory::of(&compiled), Default::default());
        Self { compiled, inventory, faults, first_denied, boundary, orphans }
    }

    fn is_independent_of(&self, other: &Self) -> bool {
        let boundaries =
            [self, other].map(|group| group.boundary.get_or_init(|| Boundary::of(&group.compiled)));
        matches!(boundaries, [Some(own), Some(others)] if own.is_independent_of(others))
    }

    /// Returns all the group's faults on the first call. Later calls return only the first denied
    /// fault, if any, which is enough to stop another file from being saved.
    pub(super) fn faults_to_report(&self, levels: &Levels) -> &[Diagnostic] {
        if let Some(denied) = self.first_denied.get() {
            return denied.map_or(&[], |index| &self.faults[index..=index]);
        }
        self.first_denied.get_or_init(|| self.faults.iter().position(|fault| levels.denies(fault)));
        &self.faults
    }

    /// Returns whether one of the group's own folders has a file that could match `name`.
    pub(super) fn may_own(&self, name: &str) -> bool {
        self.compiled.catalogue.files_named(name).any(|file| !file.is_included())
    }

    /// Returns whether `material` is incomplete because one of its direct or indirect bases was not
    /// found.
    pub(super) fn is_incomplete(&self, material: &Material) -> bool {
        self.orphans.as_ref().is_some_and(|(lineage, orphans)| {
            lineage.object_at(&header_of(material)).is_some_and(|object| orphans.contains(&object))
        })
    }

    /// Returns the file that the image `name` refers to in `material`, with a diagnostic if the
    /// name is ambiguous.
    pub(super) fn image(
        &self,
        material: &Material,
        name: &str,
    ) -> Option<(PathBuf, Option<Diagnostic>)> {
        let found = self.inventory.find(&self.compiled, &header_of(material), name)?;
        Some((found.file.path()?, material.span().and_then(|span| found.ambiguity(name, span))))
    }
}

fn orphans_of(compiled: &Compilation) -> Option<(Lineage, HashSet<usize>)> {
    compiled.diagnostics().iter().find(|fault| fault.is_among(&MISSING_BASE_CODES))?;
    let lineage = Lineage::of(compiled.parse_again().values());
    let orphans = lineage.with_missing_bases(compiled.diagnostics());
    Some((lineage, orphans))
}
