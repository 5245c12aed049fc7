//! The exporters for glTF, MTL and Ogre-Next's JSON, and the code that they share with the Gazebo
//! converter.

pub(crate) mod attachments;
#[cfg(feature = "export")]
mod channels;
#[cfg(feature = "export")]
mod conversions;
#[cfg(feature = "export")]
mod datablocks;
#[cfg(feature = "export")]
mod gltf;
pub(crate) mod inventory;
mod leniency;
#[cfg(feature = "export")]
mod library;
pub(crate) mod losses;
#[cfg(feature = "export")]
mod mtl;
pub(crate) mod number;
pub(crate) mod picture;
#[cfg(feature = "export")]
mod session;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[cfg(feature = "export")]
pub use datablocks::datablocks;
#[cfg(feature = "export")]
pub use gltf::{ExportedModel, GltfExporter, gltf, gltf_into};
#[cfg(feature = "export")]
pub use mtl::mtl;

use foldhash::HashSet;

use crate::base::sorting::sorted_unique;
use crate::base::source::Label;
use crate::base::source::encoding::has_utf16_mark;
use crate::compiler::loader::read_whole;
use crate::{Diagnostic, Limits};
use attachments::Attachments;

/// The result of an export: the document, the new files that it refers to, and what was lost.
///
/// [`Self::into_plan`] returns the changes that write it to disk.
#[derive(Clone)]
#[must_use]
pub struct Export {
    pub(crate) bytes: Vec<u8>,
    pub(crate) attachments: Vec<(PathBuf, Vec<u8>)>,
    /// The existing files that already have an attachment's path and contents.
    pub(crate) reused: Vec<PathBuf>,
    /// The glTF or SDF file whose materials were replaced.
    pub(crate) model: Option<Model>,
    /// The paths of the scripts, which many exports from one group share.
    pub(crate) scripts: Arc<[PathBuf]>,
    /// The other input files, such as images and meshes.
    pub(crate) images: Vec<PathBuf>,
    /// Whether the document was made from a mesh or a scene.
    pub(crate) has_meshes: bool,
    inputs: OnceLock<Vec<PathBuf>>,
    pub(crate) material_count: usize,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The location and code of each script diagnostic that cannot have affected the export.
    unrelated: HashSet<((Label, u32), &'static str)>,
}

/// The path of a glTF or SDF file, and its contents when it was read.
#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

impl Export {
    pub(crate) fn new(
        bytes: Vec<u8>,
        attachments: Attachments,
        model: Option<Model>,
        scripts: Arc<[PathBuf]>,
    ) -> Self {
        Self {
            bytes,
            reused: attachments.reused.clone(),
            attachments: attachments.into_files(),
            model,
            scripts,
            images: Vec::new(),
            has_meshes: false,
            inputs: OnceLock::new(),
            material_count: 0,
            diagnostics: Vec::new(),
            unrelated: HashSet::default(),
        }
    }

    /// Returns the contents of the document.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Returns the files to write along with the document, such as converted images.
    ///
    /// Nothing existed at these paths when the export was made, and their folders may not exist
    /// either.
    pub fn attachments(&self) -> impl ExactSizeIterator<Item = (&Path, &[u8])> {
        self.attachments.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()))
    }

    /// Returns the paths of the scripts, images, meshes and archives that the export was made from.
    pub fn inputs(&self) -> &[PathBuf] {
        self.inputs.get_or_init(|| sorted_unique(self.scripts.iter().chain(&self.images).cloned()))
    }

    /// Returns the original contents of the glTF or SDF file whose materials were replaced, if any.
    pub fn original(&self) -> Option<&[u8]> {
        Some(&self.model.as_ref()?.bytes)
    }

    /// Returns the number of materials that were written to the document.
    pub fn material_count(&self) -> usize {
        self.material_count
    }

    /// Returns the diagnostics about what could not be exported.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns whether the problem that a script's diagnostic reports may have affected this
    /// export. A diagnostic about a program, or about a material that was not exported, cannot
    /// have.
    pub fn is_affected_by(&self, diagnostic: &Diagnostic) -> bool {
        !self.unrelated.contains(&(diagnostic.span().place(), diagnostic.code()))
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").field("diagnostics", &self.diagnostics).finish_non_exhaustive()
    }
}

/// The error for an input that cannot be used: a mesh, a scene, or a glTF or SDF file whose
/// materials were to be replaced.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {reason}", path.display())]
pub struct ModelError {
    pub(crate) path: PathBuf,
    pub(crate) reason: String,
    source: Option<std::io::Error>,
}

impl ModelError {
    pub(crate) fn new(path: &Path, reason: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), reason: reason.to_string(), source: None }
    }

    /// Returns the path of the file that cannot be used.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    read_whole(path, Limits::default().file_size).map_err(|error| error.cause.to_string())
}

/// Reads a glTF or SDF file, neither of which can be UTF-16.
pub(crate) fn read_model(path: &Path) -> Result<Model, ModelError> {
    let bytes = read_whole(path, Limits::default().file_size).map_err(|error| {
        let described = ModelError::new(path, &error.cause);
        ModelError { source: Some(error.cause), ..described }
    })?;
    if has_utf16_mark(&bytes) || matches!(bytes[..], [b'<' | b'{', 0, ..] | [0, b'<' | b'{', ..]) {
        return Err(ModelError::new(path, "it is in UTF-16; save it as UTF-8"));
    }
    Ok(Model { path: path.to_owned(), bytes })
}
