//! Exports to glTF 2.0: a whole model, a library of materials, or an existing model with its
//! materials filled in.

mod buffer;
mod constants;
mod container;
mod document;
mod fill;
mod material;
mod model;
mod preview;
mod prune;
mod quantization;
mod replace;

use std::path::Path;

use buffer::Buffer;
use container::Container;
use document::Document;
use material::{MaterialWriter, Replaced};
pub use model::ExportedModel;

use super::attachments::{Attachments, document_path};
use super::session::Session;
use super::{Export, ModelError, read_model};
use crate::Compilation;
use crate::base::paths::folder_of;

const TARGET: &str = "glTF";

/// Exports every material to a glTF document without meshes, which is to be saved at `destination`.
/// The document is binary if that name ends in `.glb`.
///
/// Images are named relative to `destination`. Those that are not PNG or JPEG files on disk become
/// [attachments](Export::attachments) beside it.
///
/// ```
/// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
/// let export = ogre_script::export::gltf(&compiled, "examples/harbour/harbour.gltf");
/// assert_eq!(export.material_count(), 4);
/// assert!(String::from_utf8_lossy(export.bytes()).contains(r#""uri": "textures/buoy.png""#));
/// # Ok::<(), ogre_script::loader::OpenError>(())
/// ```
pub fn gltf(compiled: &Compilation, destination: impl AsRef<Path>) -> Export {
    GltfExporter::default().export(compiled, destination)
}

/// Fills in the materials of `model`, an existing `.gltf` or `.glb` file.
///
/// Each material is replaced if a script defines one with the same name. Everything else is kept,
/// and relative URIs are adjusted to work from `destination`.
///
/// # Errors
///
/// Fails if `model` cannot be read, or is not glTF 2.
pub fn gltf_into(
    compiled: &Compilation,
    model: impl AsRef<Path>,
    destination: impl AsRef<Path>,
) -> Result<Export, ModelError> {
    GltfExporter::default().fill_in(compiled, model, destination)
}

/// Exports [whole models](Self::model), and provides [`gltf`] and [`gltf_into`] with options.
///
/// ```
/// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
/// let exporter = ogre_script::export::GltfExporter::default().embed(true).preview(true);
/// assert_eq!(exporter.export(&compiled, "harbour.glb").attachments().len(), 0);
/// # Ok::<(), ogre_script::loader::OpenError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GltfExporter {
    embed: bool,
    preview: bool,
    jobs: Option<usize>,
}

impl GltfExporter {
    /// Sets whether images are embedded in the document.
    pub fn embed(self, embed: bool) -> Self {
        Self { embed, ..self }
    }

    /// Sets whether [`Self::export`] adds a scene with a labelled cube for each material.
    pub fn preview(self, preview: bool) -> Self {
        Self { preview, ..self }
    }

    /// Sets the number of threads that [`Self::models`] uses, where 0 means one for each core. By
    /// default, no threads are started.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Does the same as [`gltf`], with this exporter's options.
    pub fn export(&self, compiled: &Compilation, destination: impl AsRef<Path>) -> Export {
        let is_binary = is_binary(destination.as_ref());
        let mut session = self.session(compiled, destination.as_ref());
        let mut document = Document::empty();
        let mut buffer = Buffer::new(&mut document, is_binary, None);
        let nothing = Replaced::default();
        for surface in session.surfaces() {
            let writer =
                MaterialWriter::new(&mut session, &mut document, &mut buffer, &surface, &nothing);
            let material = writer.write();
            document.list("materials").push(material.into());
        }
        if self.preview {
            preview::add_to(&mut document, &mut buffer);
        }
        session.finish(TARGET, assemble(Container::default(), document, buffer, is_binary), None)
    }

    /// Does the same as [`gltf_into`], with this exporter's options.
    ///
    /// # Errors
    ///
    /// Fails if `model` cannot be read, or is not glTF 2.
    pub fn fill_in(
        &self,
        compiled: &Compilation,
        model: impl AsRef<Path>,
        destination: impl AsRef<Path>,
    ) -> Result<Export, ModelError> {
        let (model, destination) = (model.as_ref(), destination.as_ref());
        let (is_binary, unusable) =
            (is_binary(destination), |reason: String| ModelError::new(model, reason));
        let mut session = self.session(compiled, destination);
        let original = read_model(model)?;
        let mut container = Container::read(&original.bytes).map_err(unusable)?;
        let mut document = Document::open(std::mem::take(&mut container.json)).map_err(unusable)?;

        let old_folder = session.attachments.reference(&folder_of(&document_path(model)));
        document.rebase(old_folder.as_deref()).map_err(unusable)?;
        if !is_binary && let Some(chunk) = container.binary_buffer() {
            let stem = destination.file_stem().unwrap_or_default().to_string_lossy();
            document
                .locate_buffer(&session.attachments.add(&stem, "bin", chunk).map_err(unusable)?);
        }
        let mut buffer = Buffer::new(&mut document, is_binary, container.binary_buffer());
        let dropped = fill::materials(&mut session, &mut document, &mut buffer, model);
        if self.embed {
            let folder = folder_of(&document_path(destination));
            buffer.absorb(&mut document);
            fill::embed_images(&mut session, &mut document, &mut buffer, (model, folder));
        }
        dropped.into_iter().rev().for_each(|view| buffer.remove_view(&mut document, view));
        let bytes = assemble(container, document, buffer, is_binary);
        Ok(session.finish(TARGET, bytes, Some(original)))
    }

    fn session<'a>(&self, compiled: &'a Compilation, destination: &Path) -> Session<'a> {
        let mut session = Session::new(compiled, Attachments::beside(destination));
        session.embeds = self.embed;
        session
    }
}

fn assemble(
    mut container: Container,
    mut document: Document,
    buffer: Buffer,
    is_binary: bool,
) -> Vec<u8> {
    if let Some(chunk) = buffer.finish(&mut document) {
        container.set_binary_buffer(chunk);
    }
    container.json = document.into_json();
    container.into_bytes(is_binary)
}

/// Returns whether `path` names a GLB file. For a symbolic link, the target's extension decides if
/// it is `.glb` or `.gltf`.
fn is_binary(path: &Path) -> bool {
    let has = |path: &Path, wanted: &str| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    };
    let real = document_path(path);
    has(&real, "glb") || (!has(&real, "gltf") && has(path, "glb"))
}
