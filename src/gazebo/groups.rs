//! Compiling the folders that scripts' URIs lead to, once for all the files that share them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::options::Options;
use super::stock;
use crate::base::diagnostic::code;
use crate::base::paths::shown;
use crate::compiler::lineage::Lineage;
use crate::compiler::loader::Directory;
use crate::compiler::model::Material;
use crate::emit::export::inventory::Inventory;
use crate::emit::export::losses::header_of;
use crate::{Compilation, Compiler, Diagnostic, Limits};

/// The groups that are kept are dropped when they take more bytes than this.
const MOST_KEPT: usize = 256 << 20;

const BYTES_PER_LISTED_FILE: usize = 256;

/// The real paths of a group's folders.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Folders {
    /// Those that URIs name.
    pub(super) named: Vec<PathBuf>,
    /// Those that Classic loads at start-up.
    pub(super) media: Vec<PathBuf>,
}

pub(super) struct Group {
    pub(super) folders: Folders,
    pub(super) compiled: Compilation,
    pub(super) inventory: Inventory,
    /// The mistakes in the user's own scripts, as warnings, since they stop no conversion.
    pub(super) faults: Vec<Diagnostic>,
    /// Who inherits from whom, and the objects whose base was not found, if there are any.
    orphans: Option<(Lineage, HashSet<usize>)>,
}

#[derive(Default)]
pub(super) struct Groups {
    kept: HashMap<Folders, Rc<Group>>,
    bytes_kept: usize,
}

impl Groups {
    pub(super) fn get(&mut self, folders: Folders, options: &Options) -> Rc<Group> {
        if let Some(group) = self.kept.get(&folders) {
            return Rc::clone(group);
        }
        if self.bytes_kept > MOST_KEPT {
            *self = Self::default();
        }
        let group = Rc::new(Group::compile(folders.clone(), options));
        let listing = group.compiled.catalogue.entries.len() * BYTES_PER_LISTED_FILE;
        self.bytes_kept += Limits::default().memory - group.compiled.spare_memory + listing;
        self.kept.insert(folders, Rc::clone(&group));
        group
    }
}

impl Group {
    fn compile(folders: Folders, options: &Options) -> Self {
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
        Self { inventory: Inventory::of(&compiled), folders, compiled, faults, orphans }
    }

    /// Whether a part of `material` is missing, because it or one of its bases lacks a base.
    pub(super) fn is_incomplete(&self, material: &Material) -> bool {
        self.orphans.as_ref().is_some_and(|(lineage, orphans)| {
            !lineage.with_ancestors(&[header_of(material)]).is_disjoint(orphans)
        })
    }

    /// The file that an image's name stands for in `material`, and any doubt about that.
    pub(super) fn image(
        &self,
        material: &Material,
        name: &str,
    ) -> Option<(PathBuf, Option<Diagnostic>)> {
        // OGRE joins a name to each location, so `../textures/a.png` is found from `scripts`.
        let script = material.span().and_then(|span| span.source().path()).and_then(Path::parent);
        let locations = script.into_iter().chain(self.folders.named.iter().map(PathBuf::as_path));
        let mut joined = locations.map(|folder| folder.join(name)).filter(|_| name.contains('/'));
        if let Some(path) = joined.find(|path| path.is_file()) {
            return Some((path, None));
        }
        let found = self.inventory.find(&self.compiled, &header_of(material), name)?;
        Some((found.file.path()?, material.span().and_then(|span| found.ambiguity(name, span))))
    }
}

fn orphans_of(compiled: &Compilation) -> Option<(Lineage, HashSet<usize>)> {
    let all = compiled.diagnostics().iter();
    let mut faults = all.filter(|fault| fault.is_among(&[code::BASE_NOT_FOUND])).peekable();
    faults.peek()?;
    let lineage = Lineage::of(compiled.parse_again().values());
    let orphans = faults.filter_map(|fault| lineage.object_at(fault.span())).collect();
    Some((lineage, orphans))
}
