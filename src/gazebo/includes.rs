//! Finds the files of included models, and tracks which file includes which.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::document::Document;
use super::era::Era;
use super::outcome::Definitions;
use super::template::Form;
use crate::base::sorting::IndirectSort;
use crate::emit::export::read_model;
use crate::project::MODEL_MANIFEST;
use crate::{Diagnostic, Encoding, Span};

/// Returns the files in a model's folder that could be converted. If `model` is a file, returns
/// just that file.
pub(super) fn files_of(model: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(model) else { return vec![model.to_owned()] };
    let paths = entries.filter_map(|entry| Some(entry.ok()?.path()));
    let mut files: Vec<_> =
        paths.filter(|path| Form::of(path).is_some() && path.is_file()).collect();
    files.indirect_sort();
    files
}

/// Returns the file that Gazebo loads for a model, which is the one with the latest SDF version in
/// the model's manifest.
pub(super) fn main_file_of(model: &Path) -> PathBuf {
    let manifest = model.join(MODEL_MANIFEST);
    let named = || {
        let bytes = read_model(&manifest).ok()?.bytes;
        let document = Document::parse(&manifest, &bytes, Encoding::default()).ok()?;
        let latest = document.root()?.children("sdf").max_by_key(|file| {
            let version = file.attribute_text("version").unwrap_or_default();
            Vec::from_iter(version.split('.').map(|number| number.parse::<u32>().ok()))
        });
        Some(model.join(latest?.text()))
    };
    if model.is_dir() {
        named().unwrap_or_else(|| model.join("model.sdf"))
    } else {
        model.to_owned()
    }
}

/// The materials that each file defines and the models that it includes. Files are identified by
/// their real paths.
#[derive(Default)]
pub(super) struct Scenes {
    pub(super) definitions: HashMap<PathBuf, Definitions>,
    /// Each file, the era detected from its own contents, and whether its package is for new
    /// Gazebo.
    pub(super) evidence: Vec<(PathBuf, Option<Era>, bool)>,
    /// Each file with its includes, in the order in which the files were read.
    pub(super) includes: Vec<(PathBuf, Vec<(Span, PathBuf)>)>,
}

impl Scenes {
    /// Returns the era of each file.
    ///
    /// A file with no evidence of its own is for Classic if a Classic file includes it. Otherwise
    /// it is new if a new file includes it, if its package is new, or if all the evidence in the
    /// project is new.
    pub(super) fn eras(&self) -> HashMap<PathBuf, Era> {
        let detected =
            self.evidence.iter().filter_map(|(file, era, _)| Some((file.clone(), (*era)?)));
        let mut eras: HashMap<_, _> = detected.collect();
        let is_all_new = !eras.is_empty() && eras.values().all(|&era| era == Era::New);
        let includes: HashMap<_, _> = self.includes.iter().map(|(file, all)| (file, all)).collect();
        for inherited in [Era::Classic, Era::New] {
            let is_source = |era: Era| (era == Era::New) == (inherited == Era::New);
            let sources = self.evidence.iter().filter(|(_, era, _)| era.is_some_and(is_source));
            let mut pending: Vec<_> = sources.map(|(file, ..)| file).collect();
            while let Some(file) = pending.pop() {
                for (_, included) in includes.get(file).into_iter().copied().flatten() {
                    if !eras.contains_key(included) {
                        eras.insert(included.clone(), inherited);
                        pending.push(included);
                    }
                }
            }
        }
        for (file, _, is_package_new) in &self.evidence {
            let era = if *is_package_new || is_all_new { Era::New } else { Era::Classic };
            eras.entry(file.clone()).or_insert(era);
        }
        eras
    }

    /// Returns a warning for each material name that two models in one scene define differently.
    pub(super) fn clashes(&self) -> Vec<Diagnostic> {
        let includes: HashMap<_, _> = self.includes.iter().map(|(file, all)| (file, all)).collect();
        let mut warnings = Vec::new();
        for (file, direct) in &self.includes {
            let mut scene = self.definitions.get(file).cloned().unwrap_or_default();
            let mut seen = HashSet::from_iter([file]);
            for (at, included) in direct {
                let mut pending = vec![included];
                while let Some(next) = pending.pop() {
                    if seen.insert(next) {
                        let own = self.definitions.get(next);
                        warnings.extend(own.into_iter().flat_map(|own| scene.include(own, at)));
                        let further = includes.get(next).into_iter().copied().flatten();
                        pending.extend(further.map(|(_, file)| file));
                    }
                }
            }
        }
        warnings
    }
}
