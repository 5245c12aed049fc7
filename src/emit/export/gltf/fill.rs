//! Filling in the materials of an existing model.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::buffer::Buffer;
use super::document::{Document, relative_path};
use super::material::MaterialWriter;
use super::prune::InUse;
use super::relevance;
use super::replace::replace;
use crate::base::diagnostic::{Quoted, code};
use crate::base::paths::{folder_of, real_path};
use crate::compiler::model::ResourceKind;
use crate::emit::export::picture::Picture;
use crate::emit::export::read_file;
use crate::emit::export::session::{Session, outside_the_project};
use crate::emit::export::surface::Surface;
use crate::{Diagnostic, Span};

/// Returns the places of the scripts' diagnostics that have no bearing on the model.
pub(super) fn materials(
    session: &mut Session<'_>,
    document: &mut Document,
    buffer: &mut Buffer,
    model: &Path,
) -> Vec<Span> {
    let (compiled, coordinate_sets) = (session.compiled, document.coordinate_sets());
    let (in_use, mut used, mut unmatched) = (InUse::of(document), Vec::new(), Vec::new());
    let mut materials = std::mem::take(document.list("materials"));
    for (index, old) in materials.iter_mut().enumerate() {
        let Value::Object(old) = old else { continue };
        let name = old.get("name").and_then(Value::as_str);
        if let Some(surface) = name
            .and_then(|name| compiled.registry.referred_to(ResourceKind::Material, name))
            .and_then(Surface::of_definition)
        {
            let sets = coordinate_sets.get(&index).copied();
            replace(old, MaterialWriter::new(session, document, buffer, &surface, sets).write());
            used.push(surface.header);
        } else {
            let warning = unmatched_material(session, model, index, name);
            session.diagnostics.push(warning);
            unmatched.extend(name.filter(|name| !name.is_empty()).map(str::to_owned));
        }
    }
    *document.list("materials") = materials;
    in_use.prune(document);
    relevance::unrelated(compiled, &used, &unmatched)
}

fn whole(model: &Path) -> Span {
    Span::of_file(&model.to_string_lossy(), Some(model.to_owned()))
}

fn unmatched_material(
    session: &Session<'_>,
    model: &Path,
    index: usize,
    name: Option<&str>,
) -> Diagnostic {
    let message = match name {
        Some(name) => format!("no script defines {}, which stays as it is", Quoted(name)),
        None => format!("material {index} has no name, and stays as it is"),
    };
    Diagnostic::new(code::UNMATCHED_MATERIAL, whole(model), message)
        .with_optional_help(name.and_then(|name| session.did_you_mean(name)))
}

/// Puts the model's own images inside it too. Their URIs start from `folder`.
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
        // The folder may not exist yet, so the system could not follow a `..` from it.
        let path = real_path(&folder.join(&name));
        let is_inside =
            path.starts_with(folder_of(model)) || session.compiled.catalogue.holds(&path);
        let bytes = if is_inside { read_file(&path) } else { Err(outside_the_project(&path)) };
        let bytes = bytes.and_then(|bytes| {
            let picture = Picture::read(&name, &bytes).map_err(|error| error.to_string())?;
            picture.is_portable().then_some(()).ok_or("it is not a sound PNG or JPEG")?;
            session.attachments.reserve(bytes.len()).map(|()| bytes)
        });
        match bytes.map(|bytes| buffer.image(document, &bytes)) {
            Ok(mut entry) => {
                image.remove("uri");
                image.extend(entry.as_object_mut().map(std::mem::take).unwrap_or_default());
                session.image_paths.push(path);
            }
            Err(reason) => {
                let message = format!("the image {} stays outside: {reason}", Quoted(&name));
                session.diagnostics.push(Diagnostic::new(
                    code::UNUSABLE_IMAGE,
                    whole(model),
                    message,
                ));
            }
        }
    }
    *document.list("images") = images;
}
