//! Exports whole models: a mesh with its skeleton, animations and materials, or a scene of such
//! meshes.

mod attributes;
mod batch;
mod clips;
mod curve;
mod faces;
mod files;
mod influences;
mod joints;
mod materials;
mod mesh;
mod morphs;
mod nodes;
mod output;
mod rigging;
mod scene;

use std::path::Path;

pub use batch::ExportedModel;
use materials::Materials;
use mesh::{Placement, StoredMesh, Writer};
use output::{Output, TooLarge};

use super::container::Container;
use super::{GltfExporter, TARGET, assemble, is_binary};
use crate::Compilation;
use crate::compiler::loader::File;
use crate::emit::export::session::Session;
use crate::emit::export::{Export, ModelError};
use crate::formats::mesh::{MeshFault, read_geometry};
use crate::formats::scene::{is_scene, layout};

impl GltfExporter {
    /// Exports a mesh or a `.scene` file of the compilation to a glTF document, which is to be
    /// saved at `destination`. If that name ends in `.glb`, the document is binary and its images
    /// are embedded.
    ///
    /// A missing material, image or skeleton gives a [diagnostic](Export::diagnostics).
    ///
    /// ```
    /// let compiled = ogre_script::Compiler::open("examples/harbour")?.compile();
    /// let mesh = compiled.file("beacon.mesh").ok_or("no such file")?;
    /// let exporter = ogre_script::export::GltfExporter::default();
    /// assert!(exporter.model(&compiled, mesh, "beacon.glb")?.bytes().starts_with(b"glTF"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, is damaged, or is too large.
    pub fn model<'a>(
        &self,
        compiled: &'a Compilation,
        file: File<'a>,
        destination: impl AsRef<Path>,
    ) -> Result<Export, ModelError> {
        let is_binary = is_binary(destination.as_ref());
        let mut session = self.session(compiled, destination.as_ref());
        session.embeds |= is_binary;
        let bytes = write(file, is_binary, &mut session).map_err(|fault| {
            let advice = fault.help().map(|help| format!("; {help}")).unwrap_or_default();
            let path = file.path().unwrap_or_else(|| file.name().as_ref().into());
            ModelError::new(&path, format_args!("{fault}{advice}"))
        })?;
        Ok(session.finish(TARGET, bytes, None))
    }
}

fn write<'a>(
    file: File<'a>,
    is_binary: bool,
    session: &mut Session<'a>,
) -> Result<Vec<u8>, MeshFault> {
    session.has_meshes = true;
    session.note_input(file);
    let (output, materials) = (Output::new(is_binary), Materials::default());
    let mut writer = Writer { session, output, materials };
    let written = if is_scene(&file.entry.path) {
        scene::write(file, &layout::read(file)?, &mut writer)
    } else {
        StoredMesh::new(file, read_geometry(file)?, &mut writer).and_then(|mut mesh| {
            let name = &mesh.name.clone();
            mesh.place(&Placement { name, parent: None, material: None, prefix: "" }, &mut writer)
        })
    };
    written.map_err(|too_large: TooLarge| MeshFault::Unsuitable(too_large.to_string()))?;
    let (document, buffer) = writer.output.finish();
    Ok(assemble(Container::default(), document, buffer, is_binary))
}
