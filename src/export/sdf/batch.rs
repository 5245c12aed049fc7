//! What the conversions of several files share.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::SdfConverter;
use super::resources::{Group, Locations, Resources};
use super::xml::Element;
use crate::{Diagnostic, Limits};

/// The groups that are kept are dropped when they take more bytes than this.
const MOST_KEPT: usize = 256 << 20;

const BYTES_PER_LISTED_FILE: usize = 256;

#[derive(Default)]
pub(super) struct Batch {
    /// By the real paths of their locations.
    groups: HashMap<Vec<PathBuf>, Rc<Group>>,
    bytes_kept: usize,
    told: HashSet<Fault>,
    real_paths: HashMap<PathBuf, PathBuf>,
}

/// What makes two diagnostics from different compilations the same.
#[derive(PartialEq, Eq, Hash)]
struct Fault {
    file: PathBuf,
    range: Range<usize>,
    code: &'static str,
    message: String,
}

impl Batch {
    /// The resources of a file in `folder`, and their scripts' faults if they are new.
    pub(super) fn resources(
        &mut self,
        converter: &SdfConverter,
        folder: &Path,
        scripts: &[Element<'_>],
    ) -> (Resources, Vec<Diagnostic>) {
        let Locations { folders, real_paths, missing } = Locations::of(converter, folder, scripts);
        if let Some(group) = self.groups.get(&real_paths) {
            return (Resources { group: Rc::clone(group), missing }, Vec::new());
        }
        if self.bytes_kept > MOST_KEPT {
            self.groups.clear();
            self.bytes_kept = 0;
        }
        let group = Rc::new(Group::compile(converter, folders));
        let listing = group.compiled.catalogue.files().len() * BYTES_PER_LISTED_FILE;
        self.bytes_kept += Limits::default().memory - group.compiled.spare_memory + listing;
        self.groups.insert(real_paths, Rc::clone(&group));
        let faults = group.own_faults();
        (Resources { group, missing }, faults)
    }

    /// Keeps the diagnostics that no earlier file has had.
    pub(super) fn drop_repeats(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain(|diagnostic| {
            let source = diagnostic.span().source();
            let path = source.path().unwrap_or(Path::new(source.name())).to_owned();
            let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
            self.told.insert(Fault {
                file: self.real_paths.entry(path).or_insert_with_key(real).clone(),
                range: diagnostic.span().range(),
                code: diagnostic.code(),
                message: diagnostic.message().to_owned(),
            })
        });
    }
}
