//! The names and the nodes in a `.scene` file, as OGRE's DotScene plug-in reads it.

#[cfg(feature = "export")]
pub(crate) mod layout;
#[cfg(feature = "mesh-xml")]
mod xml;

use super::Placeholder;
use super::mesh::{MeshFault, has_ending};
use crate::compiler::loader::File;
use crate::compiler::model::ResourceKind;
use crate::{Source, Span};

#[derive(Default)]
pub(crate) struct Scene {
    /// The kind and the name of each resource that the scene uses, with the span of the attribute's
    /// value.
    pub(crate) names: Vec<(ResourceKind, String, Span)>,
    /// The root element, if it lacks the `formatVersion` that the plug-in requires.
    pub(crate) unversioned: Option<Span>,
}

/// Returns whether `path` names a scene, and this build can read scenes.
pub(crate) fn is_scene(path: &str) -> bool {
    cfg!(feature = "mesh-xml") && has_ending(path, ".scene")
}

/// Reads the names in a scene. Other tools use the extension too, so a file that is not XML with
/// the root `scene` simply has no names.
pub(crate) fn read(file: File<'_>) -> Result<Scene, MeshFault> {
    let _source = source_of(file)?;
    #[cfg(feature = "mesh-xml")]
    return xml::read(&_source, |_, _| {});
    #[cfg(not(feature = "mesh-xml"))]
    Ok(Scene::default())
}

fn source_of(file: File<'_>) -> Result<Source, MeshFault> {
    let bytes = file.read().map_err(MeshFault::Unreadable)?;
    match Placeholder::of(&bytes) {
        Some(placeholder) => Err(MeshFault::Placeholder(placeholder)),
        None => Ok(file.decode(bytes)),
    }
}
