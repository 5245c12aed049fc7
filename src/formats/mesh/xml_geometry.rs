//! The geometry in a `.mesh.xml`. The counts that it states are ignored.

use quick_xml::events::BytesStart;

use super::chunks::MeshResult;
use super::contents::{Mesh, MeshFault};
use super::data::{
    Animation, BoneWeight, Geometry, Pose, PoseVertex, Submesh, Topology, VertexKeyframe,
    VertexTrack, Vertices, lost,
};
use super::xml::{attribute, read_with};
use crate::base::text::Colour;
use crate::compiler::loader::{FileRules, Stream};
use crate::formats::xml::{numbers, value, vector};

pub(super) fn read(stream: &mut Stream<'_>, rules: FileRules) -> MeshResult<Mesh> {
    if stream.left() > rules.size_limit {
        return Err(MeshFault::TooLarge(rules.size_limit));
    }
    let mut reader = Reader::default();
    reader.geometry.vertex_sets.push(Vertices::default());
    let mesh =
        read_with(stream, rules.encoding, |tag, depth, section| reader.take(tag, depth, section))?;
    let geometry = reader.geometry;
    for track in geometry.animations.iter().flat_map(|animation| &animation.tracks) {
        let count = geometry.vertex_sets.get(track.vertex_set).map(|set| set.positions.len());
        let count = count
            .ok_or(MeshFault::damaged("an animation refers to a submesh that does not exist"))?;
        let lengths = track.keyframes.iter().map(|key| [key.positions.len(), key.normals.len()]);
        if lengths.flatten().any(|length| length != 0 && length != count) {
            return Err(MeshFault::damaged("a keyframe has the wrong number of vertices"));
        }
    }
    Ok(Mesh { geometry, ..mesh })
}

#[derive(Default)]
struct Reader {
    geometry: Geometry,
    /// The index of the set to which vertices and weights are being added.
    vertex_set: usize,
    /// Whether the latest submesh says that it uses the shared vertices.
    is_shared: Option<bool>,
    buffer: Buffer,
}

/// The attributes that the latest `vertexbuffer` declares. OGRE ignores any others that a vertex
/// has.
#[derive(Default)]
struct Buffer {
    has_positions: bool,
    has_normals: bool,
    has_tangents: bool,
    has_colours: bool,
    uv_sets: std::ops::Range<usize>,
    /// The set that the vertex's next `texcoord` belongs to.
    next_uv_set: usize,
}

impl Reader {
    fn take(&mut self, tag: &BytesStart<'_>, depth: usize, section: &str) -> MeshResult {
        let name = tag.name().0;
        if depth == 1 {
            self.vertex_set = 0;
        }
        match (section, name) {
            ("submeshes", "submesh") => self.add_submesh(tag)?,
            ("submeshes", "face" | "geometry") => self.add_to_submesh(tag),
            ("submeshes" | "sharedgeometry" | "boneassignments", _) => self.add_to_vertices(tag),
            // OGRE accepts any element here, and blender2ogre writes `<submesh>`.
            ("submeshnames", _) if depth == 2 => {
                self.geometry.name_submesh(index(tag, "index") as usize, attribute(tag, "name")?);
            }
            ("levelofdetail", "lodmanual" | "lodgenerated") => self.geometry.lose(lost::LEVELS),
            ("poses", _) => self.add_to_poses(tag)?,
            ("animations", _) => self.add_to_animations(tag)?,
            _ => {}
        }
        Ok(())
    }

    fn add_submesh(&mut self, tag: &BytesStart<'_>) -> MeshResult {
        let topology = match attribute(tag, "operationtype")?.as_str() {
            "point_list" => Topology::PointList,
            "line_list" => Topology::LineList,
            "line_strip" => Topology::LineStrip,
            "triangle_strip" => Topology::TriangleStrip,
            "triangle_fan" => Topology::TriangleFan,
            other if other.ends_with("_adj") => Topology::Other,
            _ => Topology::TriangleList,
        };
        self.is_shared = value(tag, "usesharedvertices");
        self.vertex_set = self.geometry.vertex_sets.len();
        let vertex_set = if self.is_shared == Some(false) { self.vertex_set } else { 0 };
        self.geometry.vertex_sets.push(Vertices::default());
        self.geometry.submeshes.push(Submesh { vertex_set, topology, ..Submesh::default() });
        Ok(())
    }

    fn add_to_submesh(&mut self, tag: &BytesStart<'_>) {
        let Some(submesh) = self.geometry.submeshes.last_mut() else { return };
        if tag.name().0 == "geometry" {
            submesh.vertex_set = if self.is_shared == Some(true) { 0 } else { self.vertex_set };
            return;
        }
        // After its first face, a strip or a fan gives only the corner that is new.
        let corners = match (submesh.topology, submesh.indices.is_empty()) {
            (Topology::TriangleList, _)
            | (Topology::TriangleStrip | Topology::TriangleFan, true) => 3,
            (Topology::LineList, _) | (Topology::LineStrip, true) => 2,
            _ => 1,
        };
        submesh.indices.extend(["v1", "v2", "v3"][..corners].iter().map(|name| index(tag, name)));
    }

    fn add_to_vertices(&mut self, tag: &BytesStart<'_>) {
        let (vertices, buffer) =
            (&mut self.geometry.vertex_sets[self.vertex_set], &mut self.buffer);
        match tag.name().0 {
            "vertexbuffer" => {
                let [has_positions, has_normals, has_tangents, has_colours] =
                    ["positions", "normals", "tangents", "colours_diffuse"]
                        .map(|name| value(tag, name) == Some(true));
                let next_uv_set = vertices.uv_sets.len();
                let count = index(tag, "texture_coords") as usize;
                let uv_sets = next_uv_set..next_uv_set.saturating_add(count);
                *buffer = Buffer {
                    has_positions,
                    has_normals,
                    has_tangents,
                    has_colours,
                    uv_sets,
                    next_uv_set,
                };
            }
            "vertex" => buffer.next_uv_set = buffer.uv_sets.start,
            "position" if buffer.has_positions => vertices.positions.push(vector(tag)),
            "normal" if buffer.has_normals => vertices.normals.push(vector(tag)),
            "tangent" if buffer.has_tangents => {
                let [x, y, z] = vector(tag);
                vertices.tangents.push([x, y, z, value(tag, "w").unwrap_or(1.0)]);
            }
            "colour_diffuse" if buffer.has_colours => {
                vertices.colours.push(value(tag, "value").unwrap_or(Colour::BLACK).rgba());
            }
            "texcoord" if buffer.uv_sets.contains(&buffer.next_uv_set) => {
                match vertices.uv_sets.get_mut(buffer.next_uv_set) {
                    Some(set) => set.push(numbers(tag, ["u", "v"])),
                    None => vertices.uv_sets.push(vec![numbers(tag, ["u", "v"])]),
                }
                buffer.next_uv_set += 1;
                if value::<f32>(tag, "w").is_some() {
                    self.geometry.lose(lost::DEEP_UVS);
                }
            }
            "vertexboneassignment" => vertices.weights.push(BoneWeight {
                vertex: index(tag, "vertexindex"),
                bone: index(tag, "boneindex") as u16,
                weight: value(tag, "weight").unwrap_or(1.0),
            }),
            "binormal" => self.geometry.lose(lost::BINORMALS),
            "colour_specular" => self.geometry.lose(lost::SPECULAR_COLOURS),
            _ => {}
        }
    }

    fn add_to_poses(&mut self, tag: &BytesStart<'_>) -> MeshResult {
        let poses = &mut self.geometry.poses;
        match (tag.name().0, poses.last_mut()) {
            ("pose", _) => {
                let (name, vertex_set) = (attribute(tag, "name")?, target(tag)?);
                poses.push(Pose { name, vertex_set, vertices: Vec::new() });
            }
            ("poseoffset", Some(pose)) => pose.vertices.push(PoseVertex {
                vertex: index(tag, "index"),
                offset: vector(tag),
                normal: value::<f32>(tag, "nx").map(|_| numbers(tag, ["nx", "ny", "nz"])),
            }),
            _ => {}
        }
        Ok(())
    }

    fn add_to_animations(&mut self, tag: &BytesStart<'_>) -> MeshResult {
        let (animations, name) = (&mut self.geometry.animations, tag.name().0);
        let seconds = |name| value(tag, name).unwrap_or(0.0);
        if name == "animation" {
            animations.push(Animation::new(attribute(tag, "name")?, seconds("length")));
        }
        let Some(Animation { base, tracks, .. }) = animations.last_mut() else { return Ok(()) };
        match (name, tracks.last_mut().map(|track| &mut track.keyframes)) {
            ("baseinfo", _) => {
                *base = Some((attribute(tag, "baseanimationname")?, seconds("basekeyframetime")));
            }
            ("track", _) => {
                tracks.push(VertexTrack { vertex_set: target(tag)?, keyframes: Vec::new() });
            }
            ("keyframe", Some(keyframes)) => {
                keyframes.push(VertexKeyframe { time: seconds("time"), ..Default::default() });
            }
            (_, Some(keyframes)) => match (name, keyframes.last_mut()) {
                ("position", Some(keyframe)) => keyframe.positions.push(vector(tag)),
                ("normal", Some(keyframe)) => keyframe.normals.push(vector(tag)),
                ("poseref", Some(keyframe)) => {
                    let influence = value(tag, "influence").unwrap_or(1.0);
                    keyframe.poses.push((index(tag, "poseindex") as usize, influence));
                }
                _ => {}
            },
            _ => {}
        }
        Ok(())
    }
}

fn index(tag: &BytesStart<'_>, name: &str) -> u32 {
    value(tag, name).unwrap_or(0)
}

/// Returns the index of the vertex set that a pose or a track applies to.
fn target(tag: &BytesStart<'_>) -> MeshResult<usize> {
    let is_shared = attribute(tag, "target")? == "mesh";
    Ok(if is_shared { 0 } else { index(tag, "index").saturating_add(1) as usize })
}
