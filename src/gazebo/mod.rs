//! Converts Gazebo Classic's SDF and URDF files for gz-sim. That covers material scripts, plain
//! colours, meshes and lights.
//!
//! `batch` walks a project, and `conversion` rewrites one file. A "use" is a place in a file that
//! determines how something looks, such as a `<script>`. `scripts` works out what a use looks like
//! in Classic, and `world` converts the lights.

mod aside;
mod batch;
mod boundary;
mod classic;
mod collada;
mod colours;
mod conversion;
mod document;
mod edits;
mod era;
mod groups;
mod heightmap;
mod includes;
mod install;
mod jpeg;
mod lighting;
mod lights;
mod links;
mod look;
mod material;
mod meshes;
mod new_files;
mod options;
mod outcome;
mod package;
mod places;
mod pose;
mod redraw;
mod repeats;
mod scripts;
mod search;
mod stock;
mod tally;
mod template;
mod texture;
mod textures;
mod uses;
mod values;
mod version;
mod visible;
mod workspace;
mod world;
mod xml;

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Levels;
use crate::edit::Plan;
use crate::emit::export::{Export, ModelError};
use crate::emit::sdf_report::SdfReport;
use crate::project::Project;
use crate::{Dialect, Encoding};
use batch::{Batch, open_named};
use conversion::{Input, Shared};
use era::Era;
use options::Options;
use places::Places;
use repeats::Repeats;
use workspace::Workspace;

/// Converts the models, worlds and robots of Gazebo Classic, whose materials are OGRE scripts, so
/// that they look the same in new Gazebo.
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
    /// Creates a converter for dialect 1.10 with no search paths. It does not read environment
    /// variables.
    fn default() -> Self {
        Self { options: Options { dialect: Dialect::OF_GAZEBO_CLASSIC, ..Options::default() } }
    }
}

impl SdfConverter {
    /// Sets the OGRE version whose behaviour to reproduce.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.options.dialect = dialect;
        self
    }

    /// Sets the encoding of the scripts and SDF files that have no byte-order mark. The default is
    /// UTF-8. Both kinds of file share the setting, because Gazebo compares the names in them byte
    /// by byte.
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

    /// Converts the file at `path` for new Gazebo. The result is meant to be saved at the same
    /// path.
    ///
    /// A script that cannot be converted is set aside in the file, and reported as an error in the
    /// export's diagnostics. The diagnostics also include problems in the scripts themselves. New
    /// images and meshes become [attachments](Export::attachments).
    ///
    /// # Errors
    ///
    /// Returns an error if the file cannot be read, or is neither SDF nor URDF.
    pub fn convert(&self, path: impl AsRef<Path>) -> Result<Export, ModelError> {
        let (path, options, workspace) = (path.as_ref(), &self.options, Workspace::default());
        let (model, document) = open_named(path, options)?;
        let places = Places::of(path, options, &workspace);
        let by_package = if places.is_in_new_package() { Era::New } else { Era::Classic };
        let era = Era::of(&document).unwrap_or(by_package);
        let (input, mut shared) =
            (Input { document: &document, places: &places, options }, Shared::default());
        shared.survey(input, Some(era));
        shared.textures.make_requested(None);
        let (mut export, outcome) = conversion::convert(model, input, era, &mut shared)?;
        export.scripts = outcome.scripts.concat().into();
        export.diagnostics = outcome.all_diagnostics();
        Repeats::default().drop_from(&mut export.diagnostics);
        options.levels.apply(&mut export.diagnostics);
        Ok(export)
    }

    /// Converts the project's selected files and folders, and the project's own models that they
    /// include.
    ///
    /// The plan contains each file that changes, unless one of the file's diagnostics is denied.
    /// `progress` is called with the number of files that are done and the number found so far.
    pub fn convert_project(
        &self,
        project: &Project,
        mut progress: impl FnMut(usize, usize),
    ) -> (Plan, SdfReport) {
        let (files, jobs) = (Some(project.files.clone()), project.settings.jobs);
        let options = Options { files, jobs, ..self.options.clone() };
        Batch::convert(&options, project, &mut progress)
    }
}
