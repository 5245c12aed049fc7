//! Writes a set of vertices as glTF attributes, whose rules are stricter than OGRE's.

use std::iter::repeat_n;

use glam::Vec3;
use serde_json::{Value, json};

use super::faces::Faces;
use super::materials::Needs;
use super::output::{Bounded, Output, finite};
use crate::emit::export::number::linear;
use crate::formats::mesh::Vertices;

/// The accessors of a set of vertices. Accessors that only some materials need are written on first
/// use.
pub(super) struct Attributes {
    /// The attributes that every primitive has.
    common: Value,
    /// The unit normal of each vertex. These are computed even if they have not been written.
    pub(super) normals: Vec<Vec3>,
    uv_sets: usize,
    count: usize,
    colours: Vec<[f32; 4]>,
    computed_normals: Option<usize>,
    zero_uvs: Option<usize>,
    shown_colours: Option<usize>,
    hidden_colours: Option<usize>,
}

impl Attributes {
    /// Writes the attributes that every primitive has. `faces` are all the faces that use the
    /// vertices.
    pub(super) fn write<'f>(
        vertices: &Vertices,
        faces: impl Iterator<Item = &'f Faces>,
        output: &mut Output,
    ) -> Bounded<Self> {
        let positions = Vec::from_iter(vertices.positions.iter().copied().map(Vec3::from));
        let normals = unit_normals(&positions, &vertices.normals, faces);
        let mut common = json!({ "POSITION": output.positions(&positions)? });
        // glTF ignores tangents that come without normals.
        if !vertices.normals.is_empty() || !vertices.tangents.is_empty() {
            common["NORMAL"] = output.attribute(normals.iter().map(Vec3::to_array))?.into();
        }
        if !vertices.tangents.is_empty() {
            let tangents = vertices.tangents.iter().zip(&normals).map(|(&[x, y, z, w], normal)| {
                let tangent = direction(Vec3::new(x, y, z));
                let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
                tangent.extend(if w < 0.0 { -1.0 } else { 1.0 }).to_array()
            });
            common["TANGENT"] = output.attribute(tangents)?.into();
        }
        let uv_sets = Vec::from_iter(vertices.uv_sets.iter().filter(|set| !set.is_empty()));
        for (number, set) in uv_sets.iter().enumerate() {
            common[format!("TEXCOORD_{number}")] = output.attribute(set.iter().copied())?.into();
        }
        let (computed_normals, zero_uvs, shown_colours, hidden_colours) = Default::default();
        let (uv_sets, count, colours) = (uv_sets.len(), positions.len(), vertices.colours.clone());
        Ok(Self {
            common,
            normals,
            uv_sets,
            count,
            colours,
            computed_normals,
            zero_uvs,
            shown_colours,
            hidden_colours,
        })
    }

    pub(super) fn add_skin(&mut self, joints: usize, weights: usize) {
        (self.common["JOINTS_0"], self.common["WEIGHTS_0"]) = (joints.into(), weights.into());
    }

    /// Returns the `attributes` of a primitive whose material has these needs.
    pub(super) fn for_material(&mut self, needs: Needs, output: &mut Output) -> Bounded<Value> {
        output.spend_entries(1 + self.uv_sets / 8)?;
        let mut attributes = self.common.clone();
        if needs.normals && attributes.get("NORMAL").is_none() {
            let normals = self.normals.iter().map(Vec3::to_array);
            attributes["NORMAL"] =
                get_or_write(&mut self.computed_normals, || output.attribute(normals))?;
        }
        // If a mesh lacks a set of coordinates, OGRE shows the corner of the image. glTF requires
        // the set, so we write zeros.
        for number in self.uv_sets..needs.uv_sets {
            let zeros = || output.attribute(repeat_n([0.0; 2], self.count));
            attributes[format!("TEXCOORD_{number}")] = get_or_write(&mut self.zero_uvs, zeros)?;
        }
        if self.colours.is_empty() {
            return Ok(attributes);
        }
        // glTF always multiplies by `COLOR_0`, so the colours that OGRE ignores get another name.
        let colours = self.colours.iter().copied();
        if needs.colours {
            let decoded = colours.map(|[red, green, blue, alpha]| {
                [linear(red), linear(green), linear(blue), finite(alpha).clamp(0.0, 1.0)]
            });
            attributes["COLOR_0"] =
                get_or_write(&mut self.shown_colours, || output.attribute(decoded))?;
        } else {
            attributes["_COLOR_0"] =
                get_or_write(&mut self.hidden_colours, || output.attribute(colours))?;
        }
        Ok(attributes)
    }
}

fn get_or_write(
    accessor: &mut Option<usize>,
    write: impl FnOnce() -> Bounded<usize>,
) -> Bounded<Value> {
    Ok((*accessor.insert(accessor.map_or_else(write, Ok)?)).into())
}

/// Normalizes a vector, even a very short or very long one. Returns `None` if it has no direction.
pub(super) fn direction(vector: Vec3) -> Option<Vec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

/// Returns a unit normal for each vertex. A normal that is missing or has no direction is computed
/// from the triangles around its vertex.
fn unit_normals<'f>(
    positions: &[Vec3],
    given: &[[f32; 3]],
    faces: impl Iterator<Item = &'f Faces>,
) -> Vec<Vec3> {
    let given = |vertex: usize| direction(Vec3::from(*given.get(vertex)?));
    if let Some(all) = (0..positions.len()).map(given).collect() {
        return all;
    }
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in faces.flat_map(Faces::triangles) {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        triangle.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
    }
    let normal = |(vertex, sum)| given(vertex).or_else(|| direction(sum)).unwrap_or(Vec3::Y);
    sums.into_iter().enumerate().map(normal).collect()
}
