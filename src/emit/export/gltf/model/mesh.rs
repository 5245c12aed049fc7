//! Writes a mesh's data to the document once, so that many nodes can use it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::{Value, json};

use super::attributes::Attributes;
use super::clips::{Clips, Target};
use super::curve::Ending;
use super::faces::Faces;
use super::influences::Influences;
use super::joints::Joints;
use super::materials::Materials;
use super::morphs::{Morphs, Rest};
use super::output::{Bounded, Output};
use super::rigging::Rigging;
use crate::base::source::encoding::lossy_name;
use crate::compiler::loader::File;
use crate::emit::export::session::Session;
use crate::formats::mesh::{Geometry, Submesh, stem_of};
use crate::{Dialect, Span};

/// The state that is needed to write a model.
pub(super) struct Writer<'s, 'a> {
    pub(super) session: &'s mut Session<'a>,
    pub(super) output: Output,
    pub(super) materials: Materials,
}

pub(super) struct StoredMesh {
    pub(super) name: String,
    span: Span,
    /// The vertex sets that some face uses, keyed by their index in the mesh.
    sets: BTreeMap<usize, VertexSet>,
    parts: Vec<Part>,
    joints: Option<Joints>,
    clips: Clips,
    /// The index of each part's glTF mesh, keyed by the material that overrides the mesh's own
    /// materials, if any.
    written: HashMap<Option<String>, Vec<usize>>,
}

struct VertexSet {
    attributes: Attributes,
    morphs: Morphs,
    is_skinned: bool,
}

/// The submeshes that become one glTF mesh.
struct Part {
    kind: PartKind,
    primitives: Vec<Primitive>,
}

/// What the submeshes of a part have in common. A glTF mesh has one name, and its primitives must
/// agree on whether they have a skin and on their morph targets.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PartKind {
    name: Option<String>,
    is_skinned: bool,
    morphed_set: Option<usize>,
}

struct Primitive {
    /// The submesh, with its indices removed.
    submesh: Submesh,
    indices: usize,
    mode: usize,
}

/// Describes one instance of a mesh in the scene.
pub(super) struct Placement<'p> {
    /// The name of the instance's node.
    pub(super) name: &'p str,
    pub(super) parent: Option<usize>,
    /// A material that overrides all the mesh's own, and the span of the file that specifies it.
    pub(super) material: Option<(&'p str, &'p Span)>,
    /// The prefix for the names of the instance's animations.
    pub(super) prefix: &'p str,
}

impl StoredMesh {
    pub(super) fn new<'a>(
        file: File<'a>,
        geometry: Geometry,
        writer: &mut Writer<'_, 'a>,
    ) -> Bounded<Self> {
        let Writer { session, output, .. } = writer;
        let (sets, parts, joints, clips, written) = Default::default();
        let (name, span) = (lossy_name(stem_of(file.entry.file_name())), file.span());
        let mut mesh = Self { name, span, sets, parts, joints, clips, written };
        geometry.lost.iter().for_each(|what| session.lose_from_file(file, what));

        if let Some(name) = &geometry.skeleton
            && let Some(rigging) = Rigging::load(name, file, session, output)?
            && !rigging.bones.is_empty()
        {
            let joints = mesh.joints.insert(Joints::of(&rigging, output)?);
            joints.animate(&rigging, &mut mesh.clips, output)?;
        }
        let mut faces = Vec::new();
        for submesh in &geometry.submeshes {
            let positions = &geometry.vertex_sets[submesh.vertex_set].positions;
            output.spend(if submesh.indices.is_empty() { positions.len() } else { 0 }, 12)?;
            let found = Faces::of(submesh, positions);
            match &found {
                None => session.lose_from_file(file, "patches, and faces with adjacency"),
                Some(found) if found.are_incomplete => {
                    session.lose_from_file(file, "faces with a corner that has no position");
                }
                Some(_) => {}
            }
            faces.push(found.filter(|found| !found.indices.is_empty()));
        }
        mesh.add_vertex_sets(&geometry, &faces, output)?;
        mesh.add_morphs(&geometry, file.rules().dialect, output)?;
        mesh.add_parts(geometry.submeshes, faces, output)?;
        Ok(mesh)
    }

    fn add_vertex_sets(
        &mut self,
        geometry: &Geometry,
        faces: &[Option<Faces>],
        output: &mut Output,
    ) -> Bounded {
        let mut by_set = BTreeMap::<_, Vec<_>>::new();
        for (submesh, faces) in geometry.submeshes.iter().zip(faces) {
            if let Some(faces) = faces {
                by_set.entry(submesh.vertex_set).or_default().push(faces);
            }
        }
        for (index, faces) in by_set {
            let vertices = &geometry.vertex_sets[index];
            output.check_room(vertices.positions.len(), 48)?;
            let mut attributes = Attributes::write(vertices, faces.into_iter(), output)?;
            let influences =
                self.joints.as_ref().and_then(|joints| Influences::of(vertices, &joints.by_handle));
            if let Some(Influences { joints, weights }) = &influences {
                attributes
                    .add_skin(output.joints(joints)?, output.attribute(weights.iter().copied())?);
            }
            let (morphs, is_skinned) = (Morphs::default(), influences.is_some());
            self.sets.insert(index, VertexSet { attributes, morphs, is_skinned });
        }
        Ok(())
    }

    fn add_morphs(
        &mut self,
        geometry: &Geometry,
        dialect: Dialect,
        output: &mut Output,
    ) -> Bounded {
        for (index, pose) in geometry.poses.iter().enumerate() {
            if let Some((morphs, rest)) = self.morphs_of(pose.vertex_set, geometry) {
                morphs.add_pose(index, pose, &rest, output)?;
            }
        }
        for animation in &geometry.animations {
            self.clips.find_or_add(&animation.name, animation.length);
            let keyframes = animation.tracks.iter().flat_map(|track| &track.keyframes);
            let ending = Ending::of(animation.length, keyframes.map(|key| key.time), dialect);
            for track in &animation.tracks {
                if let Some((morphs, rest)) = self.morphs_of(track.vertex_set, geometry) {
                    morphs.add_track((animation, track), ending, &rest, output)?;
                }
            }
        }
        for (&index, set) in &self.sets {
            set.morphs.animate(index, geometry, &mut self.clips, output)?;
        }
        Ok(())
    }

    fn morphs_of<'m>(
        &'m mut self,
        set: usize,
        geometry: &'m Geometry,
    ) -> Option<(&'m mut Morphs, Rest<'m>)> {
        let VertexSet { attributes, morphs, .. } = self.sets.get_mut(&set)?;
        let vertices = &geometry.vertex_sets[set];
        let normals = (!vertices.normals.is_empty()).then_some(&attributes.normals[..]);
        Some((morphs, Rest { vertices, normals }))
    }

    fn add_parts(
        &mut self,
        submeshes: Vec<Submesh>,
        faces: Vec<Option<Faces>>,
        output: &mut Output,
    ) -> Bounded {
        let mut part_indices = HashMap::default();
        for (submesh, faces) in submeshes.into_iter().zip(faces) {
            let (Some(faces), Some(set)) = (faces, self.sets.get(&submesh.vertex_set)) else {
                continue;
            };
            let kind = PartKind {
                name: submesh.name.as_deref().map(lossy_name),
                is_skinned: set.is_skinned,
                morphed_set: (!set.morphs.targets.is_empty()).then_some(submesh.vertex_set),
            };
            let index = *part_indices.entry(kind).or_insert_with_key(|kind| {
                self.parts.push(Part { kind: kind.clone(), primitives: Vec::new() });
                self.parts.len() - 1
            });
            self.parts[index].primitives.push(Primitive {
                submesh: Submesh { indices: Vec::new(), ..submesh },
                indices: output.indices(&faces.indices)?,
                mode: faces.mode(),
            });
        }
        Ok(())
    }

    /// Adds the nodes for one instance of the mesh, which gets its own joints and animations.
    pub(super) fn place(
        &mut self,
        placement: &Placement<'_>,
        writer: &mut Writer<'_, '_>,
    ) -> Bounded {
        let meshes = self.meshes_with(placement.material, writer)?;
        let output = &mut writer.output;
        // A mesh with a single unnamed part and no joints needs no extra root node.
        let is_plain =
            self.joints.is_none() && matches!(&self.parts[..], [part] if part.kind.name.is_none());
        let root = match is_plain {
            true => placement.parent,
            false => Some(output.add_node(json!({ "name": placement.name }), placement.parent)?),
        };
        let skeleton = self.joints.as_ref().zip(root);
        let skeleton = skeleton.map(|(joints, root)| joints.place(root, output)).transpose()?;
        let (joints, skin) = skeleton.unwrap_or_default();
        let mut morphed = HashMap::<_, Vec<_>>::default();
        for (Part { kind, .. }, mesh) in self.parts.iter().zip(meshes) {
            let name = kind.name.as_deref().unwrap_or(placement.name);
            let (mut node, mut parent) = (json!({ "name": name, "mesh": mesh }), root);
            // Only its joints move a skinned mesh, so glTF wants its node to have no parent.
            if kind.is_skinned {
                (node["skin"], parent) = (skin.into(), None);
            }
            morphed.entry(kind.morphed_set).or_default().push(output.add_node(node, parent)?);
        }
        let nodes_of = |target| match target {
            Target::Joint(joint, _) => &joints[joint..=joint],
            Target::Weights(set) => morphed.get(&Some(set)).map_or(&[][..], Vec::as_slice),
        };
        self.clips.write(placement.prefix, nodes_of, output)
    }

    fn meshes_with(
        &mut self,
        material: Option<(&str, &Span)>,
        writer: &mut Writer<'_, '_>,
    ) -> Bounded<Vec<usize>> {
        let key = material.map(|(name, _)| name.to_owned());
        if let Some(meshes) = self.written.get(&key) {
            return Ok(meshes.clone());
        }
        let Writer { session, output, materials } = writer;
        let mut meshes = Vec::new();
        for Part { kind, primitives } in &self.parts {
            let mut mesh = json!({ "name": kind.name.as_ref().unwrap_or(&self.name) });
            let mut entries = Vec::new();
            for Primitive { submesh, indices, mode } in primitives {
                let Some(set) = self.sets.get_mut(&submesh.vertex_set) else { continue };
                let own = ((&*submesh.material, &submesh.texture_aliases[..]), &self.span);
                let (named, user) = material.map_or(own, |(name, user)| ((name, &[]), user));
                let (material, needs) = materials.find_or_write(named, user, session, output)?;
                let mut entry = json!({ "indices": indices, "material": material, "mode": mode });
                entry["attributes"] = set.attributes.for_material(needs, output)?;
                if kind.morphed_set.is_some() {
                    output.spend_entries(set.morphs.targets.len())?;
                    entry["targets"] = set.morphs.targets.clone().into();
                    // glTF has no names for morph targets, but by convention importers look for
                    // them here.
                    mesh["extras"] = json!({ "targetNames": set.morphs.names });
                }
                entries.push(entry);
            }
            mesh["primitives"] = Value::Array(entries);
            meshes.push(output.add("meshes", mesh)?);
        }
        self.written.insert(key, meshes.clone());
        Ok(meshes)
    }
}
