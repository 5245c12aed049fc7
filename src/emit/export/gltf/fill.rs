//! Filling in the materials of an existing model.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::buffer::Buffer;
use super::document::{Document, relative_path};
use super::material::{MaterialWriter, Replaced};
use super::prune::InUse;
use super::quantization::Decoding;
use super::replace::replace;
use crate::base::diagnostic::{Quoted, code};
use crate::base::paths::{folder_of, real_path};
use crate::compiler::model::ResourceKind;
use crate::emit::export::picture::Picture;
use crate::emit::export::read_file;
use crate::emit::export::session::{Session, outside_the_project};
use crate::inspect::surface::Surface;
use crate::{Diagnostic, Span};

/// Replaces each of the model's materials that a script defines. Returns the buffer views of the
/// images that were dropped as a result.
pub(super) fn materials(
    session: &mut Session<'_>,
    document: &mut Document,
    buffer: &mut Buffer,
    model: &Path,
) -> BTreeSet<usize> {
    let (compiled, coordinates, in_use) =
        (session.compiled, document.coordinates(), InUse::of(document));
    let mut materials = std::mem::take(document.list("materials"));
    for (index, old) in materials.iter_mut().enumerate().filter(|(_, old)| old.is_object()) {
        let name = old["name"].as_str();
        let definition =
            name.and_then(|name| compiled.registry.referred_to(ResourceKind::Material, name));
        let Some(surface) = definition.and_then(Surface::of_definition) else {
            let warning = unmatched_material(session, model, index, name);
            session.diagnostics.push(warning);
            session.unmatched.extend(name.filter(|name| !name.is_empty()).map(str::to_owned));
            continue;
        };
        let coordinates = coordinates.get(&index);
        let replaced = Replaced {
            decoding: Decoding::of(old, coordinates.map_or(&[], |sets| &sets.quantized)),
            coordinate_sets: coordinates.map(|coordinate| coordinate.sets),
            material: old.clone(),
        };
        let new = MaterialWriter::new(session, document, buffer, &surface, &replaced).write();
        if let Value::Object(old) = old {
            replace(old, new);
        }
    }
    *document.list("materials") = materials;
    let views = views_of_images(document);
    in_use.prune(document);
    &views - &views_of_images(document)
}

fn views_of_images(document: &mut Document) -> BTreeSet<usize> {
    let views = document.list("images").iter().filter_map(|image| image["bufferView"].as_u64());
    views.map(|index| index as usize).collect()
}

fn whole_file_span(model: &Path) -> Span {
    Span::of_file(&model.to_string_lossy(), Some(model.to_owned()))
}

fn unmatched_material(
    session: &Session<'_>,
    model: &Path,
    index: usize,
    name: Option<&str>,
) -> Diagnostic {
    let message = match name {
        Some(name) => format!("no script defines {}, so it was not changed", Quoted(name)),
        None => format!("material {index} has no name, so it was not changed"),
    };
    Diagnostic::new(code::UNMATCHED_MATERIAL, whole_file_span(model), message)
        .with_optional_help(name.and_then(|name| session.did_you_mean(name)))
}

/// Embeds the external images that the model already refers to. Their URIs are relative to
/// `folder`.
pub(super) fn embed_images(
    session: &mut Session<'_>,
    document: &mut Document,
    buffer: &mut Buffer,
    (model, folder): (&Path, PathBuf),
) {
    let mut images = std::mem::take(document.list("images"));
    for image in images.iter_mut().filter_map(Value::as_object_mut) {
        let Some(name) = image.get("uri").and_then(Value::as_str).and_then(relative_path) else {
            continue;
        };
        // The folder may not exist yet, so we cannot leave it to the system to follow a `..`.
        let path = real_path(&folder.join(&name));
        let is_inside =
            path.starts_with(folder_of(model)) || session.compiled.catalogue.holds(&path);
        let bytes = if is_inside { read_file(&path) } else { Err(outside_the_project(&path)) };
        let bytes = bytes.and_then(|bytes| {
            let picture = Picture::read(&name, &bytes).map_err(|error| error.to_string())?;
            picture.is_portable().then_some(()).ok_or("it is not a valid PNG or JPEG")?;
            session.attachments.reserve(bytes.len()).map(|()| bytes)
        });
        match bytes.map(|bytes| buffer.image(document, &bytes)) {
            Ok(mut entry) => {
                image.remove("uri");
                image.extend(entry.as_object_mut().map(std::mem::take).unwrap_or_default());
                session.image_paths.push(path);
            }
            Err(reason) => {
                let message = format!("the image {} was not embedded: {reason}", Quoted(&name));
                session.diagnostics.push(Diagnostic::new(
                    code::UNUSABLE_IMAGE,
                    whole_file_span(model),
                    message,
                ));
            }
        }
    }
    *document.list("images") = images;
}
