//! glTF 2.0: a library of materials, or an existing model with its materials filled in.

mod container;
mod document;
mod material;

use std::path::Path;

use serde_json::Value;

use super::attachments::{Attachments, document_path};
use super::session::{Inventory, Session};
use super::surface::Surface;
use super::{Export, ModelError, read_model};
use crate::diagnostic::{Quoted, code};
use crate::paths::folder_of;
use crate::{Compilation, Diagnostic, Span};
use container::Container;
use document::Document;
use material::MaterialWriter;

const TARGET: &str = "glTF";

/// Every material as a glTF document without meshes that is to be saved at `destination`. It is
/// binary if that name ends in `.glb`.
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
    let destination = destination.as_ref();
    let inventory = Inventory::of(compiled);
    let mut session = Session::new(compiled, &inventory, Attachments::beside(destination));
    let mut document = Document::empty();
    for surface in session.surfaces() {
        let material = MaterialWriter::new(&mut session, &mut document, &surface, None).write();
        document.list("materials").push(material.into());
    }
    let container = Container { json: document.into_json(), chunks: Vec::new() };
    session.finish(TARGET, container.into_bytes(is_binary(destination)), None)
}

/// The `.gltf` or `.glb` file `model`, with each material that a script defines under the same name
/// filled in. All else is kept, and its relative URIs are made to work from `destination`.
///
/// # Errors
///
/// If `model` cannot be read, or is not glTF 2.
pub fn gltf_into(
    compiled: &Compilation,
    model: impl AsRef<Path>,
    destination: impl AsRef<Path>,
) -> Result<Export, ModelError> {
    let (model, destination) = (model.as_ref(), destination.as_ref());
    let unusable = |reason: String| ModelError::new(model, reason);
    let inventory = Inventory::of(compiled);
    let mut session = Session::new(compiled, &inventory, Attachments::beside(destination));
    let original = read_model(model)?;
    let mut container = Container::read(&original.bytes).map_err(unusable)?;
    let mut document = Document::open(std::mem::take(&mut container.json)).map_err(unusable)?;

    let way_back = session.attachments.reference(&folder_of(&document_path(model)));
    document.rebase(way_back.as_deref()).map_err(unusable)?;
    if !is_binary(destination)
        && let Some(buffer) = container.binary_buffer()
    {
        let stem = destination.file_stem().unwrap_or_default().to_string_lossy();
        document.locate_buffer(&session.attachments.add(&stem, "bin", buffer).map_err(unusable)?);
    }
    fill_in(&mut session, &mut document, model);
    container.json = document.into_json();
    Ok(session.finish(TARGET, container.into_bytes(is_binary(destination)), Some(original)))
}

fn fill_in(session: &mut Session<'_>, document: &mut Document, model: &Path) {
    let (compiled, coordinate_sets) = (session.compiled, document.coordinate_sets());
    let mut materials = std::mem::take(document.list("materials"));
    for (index, old) in materials.iter_mut().enumerate() {
        let Value::Object(old) = old else { continue };
        let name = old.get("name").and_then(Value::as_str);
        if let Some(material) = name.and_then(|name| compiled.material(name)) {
            let (surface, sets) = (Surface::of(material), coordinate_sets.get(&index).copied());
            material::replace(old, MaterialWriter::new(session, document, &surface, sets).write());
        } else {
            let warning = unmatched(session, model, index, name);
            session.diagnostics.push(warning);
        }
    }
    *document.list("materials") = materials;
}

fn unmatched(session: &Session<'_>, model: &Path, index: usize, name: Option<&str>) -> Diagnostic {
    let message = match name {
        Some(name) => format!("no script defines {}, which stays as it is", Quoted(name)),
        None => format!("material {index} has no name, and stays as it is"),
    };
    let span = Span::of_file(&model.to_string_lossy(), Some(model.to_owned()));
    Diagnostic::new(code::UNMATCHED_MATERIAL, span, message)
        .with_optional_help(name.and_then(|name| session.did_you_mean(name)))
}

/// Goes by the name of the file that a link leads to, if that is a glTF file's.
fn is_binary(path: &Path) -> bool {
    let has = |path: &Path, wanted: &str| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted))
    };
    let real = document_path(path);
    has(&real, "glb") || (!has(&real, "gltf") && has(path, "glb"))
}
