//! Gazebo's SDF: replacing each `<material><script>` with the format's own elements.

mod classic;
mod colours;
mod conversion;
mod document;
mod edits;
mod groups;
mod includes;
mod look;
mod material;
mod options;
mod outcome;
mod package;
mod places;
mod project;
mod redraw;
mod repeats;
mod search;
mod stock;
mod tally;
mod template;
mod texture;
mod uses;
mod version;
mod visible;
mod workspace;
mod xml;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Levels;
use crate::emit::export::{Export, ModelError};
use crate::emit::sdf_report::SdfReport;
use crate::{Dialect, Encoding};
use conversion::Caches;
use options::Options;
use places::Places;
use project::{Project, open_named};
use repeats::Repeats;
use workspace::Workspace;

/// Converts the models, worlds and robots of Gazebo Classic, whose materials are OGRE scripts, so
/// that new Gazebo shows them alike.
///
/// ```no_run
/// let converter = ogre_script::export::SdfConverter::default()
///     .model_path("models")
///     .resource_path("/usr/share/gazebo-11");
/// let converted = converter.convert("models/table/model.sdf")?;
/// println!("{} scripts replaced", converted.material_count());
/// # Ok::<(), ogre_script::export::ModelError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SdfConverter {
    options: Options,
}

impl Default for SdfConverter {
    /// A converter for dialect 1.10 with no paths. It does not read the environment.
    fn default() -> Self {
        Self { options: Options { dialect: Dialect::OF_GAZEBO_CLASSIC, ..Options::default() } }
    }
}

impl SdfConverter {
    /// The OGRE version whose results to give.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.options.dialect = dialect;
        self
    }

    /// The encoding of the scripts and of the SDF files, if they have no byte-order mark. Gazebo
    /// compares their names byte by byte. The default is UTF-8.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.options.encoding = encoding;
        self
    }

    /// Adds a folder of models for `model://` URIs, as `GAZEBO_MODEL_PATH` does.
    pub fn model_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.model_paths.push(folder.into());
        self
    }

    /// Adds a folder for `file://` URIs and the stock materials, as `GAZEBO_RESOURCE_PATH` does.
    pub fn resource_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.resource_paths.push(folder.into());
        self
    }

    /// Hides diagnostics, or makes them errors.
    pub fn levels(mut self, levels: Levels) -> Self {
        self.options.levels = levels;
        self
    }

    /// The file at `path` with its scripts replaced, to be saved in the same place.
    ///
    /// A script that cannot be converted stays, with an error among the diagnostics, which also
    /// has the faults in the scripts. Its images become [attachments](Export::attachments) in the
    /// model's `materials/textures`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is neither SDF nor URDF.
    pub fn convert(&self, path: impl AsRef<Path>) -> Result<Export, ModelError> {
        self.convert_with(&mut Caches::default(), &mut Repeats::default(), path.as_ref())
    }

    /// Like [`Self::convert`] for each file in turn, but scripts that several files share are
    /// compiled once, and each of their faults comes with the first file alone. A file is read
    /// when its turn comes, so the ones before it can be saved first.
    pub fn convert_all<P: AsRef<Path>>(
        &self,
        paths: impl IntoIterator<Item = P>,
    ) -> impl Iterator<Item = Result<Export, ModelError>> {
        let (mut caches, mut repeats) = Default::default();
        paths.into_iter().map(move |it| self.convert_with(&mut caches, &mut repeats, it.as_ref()))
    }

    /// Converts files and whole folders, with the project's own models that they include.
    ///
    /// `save` is given each file that has changed, unless one of its diagnostics is denied. If it
    /// fails, the report says so, and the other files are still converted. `progress` is given the
    /// number of files that are done, and of all that are known so far.
    ///
    /// ```no_run
    /// # #[cfg(feature = "save")] {
    /// use ogre_script::{export::SdfConverter, save::Changes};
    ///
    /// let report = SdfConverter::default().convert_project(
    ///     ["my_robot"],
    ///     |path, converted| {
    ///         let mut changes = Changes::default();
    ///         changes.export(path, converted);
    ///         changes.commit()
    ///     },
    ///     |_, _| {},
    /// );
    /// print!("{report}");
    /// # }
    /// ```
    pub fn convert_project<P: AsRef<Path>, E: Display>(
        &self,
        paths: impl IntoIterator<Item = P>,
        mut save: impl FnMut(&Path, &Export) -> Result<(), E>,
        mut progress: impl FnMut(usize, usize),
    ) -> SdfReport {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let mut save = |path: &Path, it: &Export| save(path, it).map_err(|error| error.to_string());
        Project::convert(&self.options, &paths, &mut save, &mut progress)
    }

    fn convert_with(
        &self,
        caches: &mut Caches,
        repeats: &mut Repeats,
        path: &Path,
    ) -> Result<Export, ModelError> {
        let (options, workspace) = (&self.options, Workspace::default());
        let (model, document) = open_named(path, options)?;
        let places = Places::of(path, options, &workspace);
        let (mut export, outcome) =
            conversion::convert(path, model, &document, &places, options, caches)?;
        export.diagnostics = outcome.all_diagnostics();
        repeats.drop_from(&mut export.diagnostics);
        options.levels.apply(&mut export.diagnostics);
        Ok(export)
    }
}
