//! Writes a scene's nodes, and stores each of its meshes once.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use glam::{Quat, Vec3};

use super::curve::unit;
use super::files::find;
use super::mesh::{Placement, StoredMesh, Writer};
use super::nodes::{SCALE_TOLERANCE, node, unevenness};
use super::output::Bounded;
use crate::Diagnostic;
use crate::base::diagnostic::{Quoted, code};
use crate::base::source::encoding::lossy_name;
use crate::compiler::loader::{File, FileId};
use crate::formats::mesh::{MeshFault, read_geometry, stem_of};
use crate::formats::scene::layout::{Entity, Layout};

pub(super) fn write<'a>(file: File<'a>, layout: &Layout, writer: &mut Writer<'_, 'a>) -> Bounded {
    layout.lost.iter().for_each(|what| writer.session.lose_from_file(file, what));
    let mut has_children = vec![false; layout.nodes.len()];
    layout
        .nodes
        .iter()
        .filter_map(|node| node.parent)
        .for_each(|parent| has_children[parent] = true);

    let mut meshes = Meshes { scene: file, found: HashMap::default(), stored: HashMap::default() };
    // For each node, its index in the document and the scale that it defers to its children.
    let mut written: Vec<(usize, Vec3)> = Vec::new();
    for (own, has_children) in layout.nodes.iter().zip(has_children) {
        let parent = own.parent.map(|parent| written[parent]);
        let inherited = parent.map_or(Vec3::ONE, |(_, scale)| scale);
        let translation = inherited * Vec3::from(own.transform.translation);
        // In glTF, an uneven scale would shear the children, while OGRE scales each child along its
        // own axes. So such a scale is passed down to them instead.
        let scale = inherited * Vec3::from(own.transform.scale);
        let is_deferred = has_children && unevenness(scale) > SCALE_TOLERANCE;
        let (scale, deferred) = if is_deferred { (Vec3::ONE, scale) } else { (scale, Vec3::ONE) };

        let name = if parent.is_some() { &own.name } else { stem_of(file.entry.file_name()) };
        let entry = node(&lossy_name(name), translation, unit(own.transform.rotation), scale);
        let mut holder = writer.output.add_node(entry, parent.map(|(index, _)| index))?;
        written.push((holder, deferred));
        if is_deferred && !own.entities.is_empty() {
            let entry = node("", Vec3::ZERO, Quat::IDENTITY, deferred);
            holder = writer.output.add_node(entry, Some(holder))?;
        }
        own.entities.iter().try_for_each(|entity| meshes.place(entity, holder, writer))?;
    }
    Ok(())
}

struct Meshes<'a> {
    scene: File<'a>,
    /// The file that each name refers to. `None` means that it has already been reported as missing
    /// or unusable.
    found: HashMap<String, Option<File<'a>>>,
    stored: HashMap<FileId, Option<StoredMesh>>,
}

impl<'a> Meshes<'a> {
    fn place(&mut self, entity: &Entity, parent: usize, writer: &mut Writer<'_, 'a>) -> Bounded {
        let span = self.scene.span();
        let Some(mesh) = self.find_or_store(&entity.mesh, writer)? else { return Ok(()) };
        let name =
            if entity.name.is_empty() { mesh.name.clone() } else { lossy_name(&entity.name) };
        let material = entity.material.as_deref().map(|material| (material, &span));
        let (parent, prefix) = (Some(parent), &format!("{name}/"));
        mesh.place(&Placement { name: &name, parent, material, prefix }, writer)
    }

    fn find_or_store(
        &mut self,
        name: &str,
        writer: &mut Writer<'_, 'a>,
    ) -> Bounded<Option<&mut StoredMesh>> {
        let found = *self.found.entry(name.to_owned()).or_insert_with(|| {
            let found = find(name, self.scene, writer.session);
            writer.session.diagnostics.extend(found.is_none().then(|| {
                let message = format!("cannot find the mesh {}", Quoted(name));
                Diagnostic::new(code::MISSING_FILE, self.scene.span(), message)
                    .with_help("the scene is written without it")
            }));
            found
        });
        let Some(file) = found else { return Ok(None) };
        let stored = match self.stored.entry(file.id()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match read_geometry(file) {
                Ok(geometry) => Some(StoredMesh::new(file, geometry, writer)?),
                Err(fault) => {
                    writer.session.diagnostics.push(unusable_mesh_error(file, &fault));
                    None
                }
            }),
        };
        Ok(stored.as_mut())
    }
}

/// Returns the error for a mesh that is left out of a scene or a batch.
pub(super) fn unusable_mesh_error(file: File<'_>, fault: &MeshFault) -> Diagnostic {
    Diagnostic::new(code::UNUSABLE_MESH, file.span(), format!("cannot export this mesh: {fault}"))
        .with_optional_help(fault.help())
}
