//! The materials of a model, each written when a submesh first names it.

use foldhash::HashMap;
use serde_json::json;

use super::output::{Bounded, Output};
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::encoding::lossy_name;
use crate::compiler::dictionary::Link;
use crate::compiler::model::{Material, ResourceKind};
use crate::emit::export::gltf::material::{MaterialWriter, Replaced, UNLIT};
use crate::emit::export::session::Session;
use crate::inspect::surface::{Surface, VERTEX_COLOURS};
use crate::{Diagnostic, Dialect, Span};

/// The maximum number of texture coordinate sets in OGRE.
const MAX_UV_SETS: u32 = 8;

/// The vertex attributes that a material needs.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) uv_sets: usize,
    pub(super) normals: bool,
    /// Whether the material shows vertex colours.
    pub(super) colours: bool,
}

/// A material's name, and the submesh's texture aliases that apply to it.
type Key = (String, Vec<(String, String)>);

#[derive(Default)]
pub(super) struct Materials(HashMap<Key, (usize, Needs)>);

impl Materials {
    /// Returns the material's index in the document and its needs, and writes the material if it is
    /// new. `user` is the span of the file that refers to it.
    pub(super) fn find_or_write(
        &mut self,
        (name, aliases): (&str, &[(String, String)]),
        user: &Span,
        session: &mut Session<'_>,
        output: &mut Output,
    ) -> Bounded<(usize, Needs)> {
        let (compiled, dialect) = (session.compiled, session.compiled.dialect());
        let aliases = if dialect.applies_mesh_aliases() { aliases } else { &[] };
        let key = (name.to_owned(), aliases.to_vec());
        if let Some(&known) = self.0.get(&key) {
            return Ok(known);
        }
        let aliased = compiled.material(name).filter(|_| !aliases.is_empty());
        let aliased = aliased.map(|material| with_aliases(material, aliases, dialect));
        let (mut material, needs) =
            match aliased.as_ref().map(Surface::of).or_else(|| compiled.surface(name)) {
                Some(surface) => surface_material(surface, session, output),
                None => fallback_material(name, user, session, output),
            };
        if !name.is_empty() {
            material["name"] = lossy_name(name).into();
        }
        output.spend_entries(8)?;
        let written = (output.add("materials", material)?, needs);
        self.0.insert(key, written);
        Ok(written)
    }
}

fn surface_material(
    mut surface: Surface<'_>,
    session: &mut Session<'_>,
    output: &mut Output,
) -> (serde_json::Value, Needs) {
    let colours = surface.shows_vertex_colours;
    surface.lost.retain(|setting| !colours || setting != VERTEX_COLOURS);
    let replaced = Replaced { coordinate_sets: Some(MAX_UV_SETS), ..Replaced::default() };
    let Output { document, buffer, .. } = output;
    let material = MaterialWriter::new(session, document, buffer, &surface, &replaced).write();
    let sets = surface.maps().map(|map| map.coordinate_set).filter(|&set| set < MAX_UV_SETS);
    let uv_sets = sets.max().map_or(0, |last| last as usize + 1);
    let normals = material.contains_key("normalTexture");
    (material.into(), Needs { uv_sets, normals, colours })
}

/// Returns the plain white material that OGRE draws when no script defines `name`.
fn fallback_material(
    name: &str,
    user: &Span,
    session: &mut Session<'_>,
    output: &mut Output,
) -> (serde_json::Value, Needs) {
    let target = session.compiled.names().definition(ResourceKind::Material, name);
    let (is_missing, is_unlit) = (target.is_missing(), name == "BaseWhiteNoLighting");
    if is_missing && !name.is_empty() {
        let message = format!("no script defines {}, so it is plain white", Quoted(name));
        let warning = Diagnostic::new(code::UNMATCHED_MATERIAL, user.clone(), message);
        session.diagnostics.push(warning.with_optional_help(session.did_you_mean(name)));
        session.unmatched.push(name.to_owned());
    }
    let mut material = json!({ "pbrMetallicRoughness": { "metallicFactor": 0.0 } });
    if is_unlit {
        output.document.share("extensionsUsed", UNLIT.into());
        material["extensions"] = json!({ UNLIT: {} });
    }
    // Without the material, the vertex colours are the best guess at how the surface looks.
    (material, Needs { uv_sets: 0, normals: false, colours: is_missing || is_unlit })
}

fn with_aliases(material: &Material, aliases: &[(String, String)], dialect: Dialect) -> Material {
    let mut material = material.clone();
    let units = material.passes_mut().flat_map(|pass| pass.texture_units.iter_mut().enumerate());
    for (index, unit) in units {
        let found = aliases.iter().rfind(|(alias, _)| unit.answers_to_alias(alias, index, dialect));
        if let Some((_, image)) = found {
            unit.replace_image(&Link::from(image.as_str()), Some(dialect));
        }
    }
    material
}
