//! A set of vertices as glTF's attributes, within its stricter rules.

use std::iter::repeat_n;

use glam::Vec3;
use serde_json::{Value, json};

use super::faces::Faces;
use super::materials::Needs;
use super::output::{Bounded, Output, finite};
use crate::emit::export::number::linear;
use crate::formats::mesh::Vertices;

/// The accessors of a set of vertices. Those that depend on a material are written when one first
/// asks for them.
pub(super) struct Attributes {
    /// What every primitive has.
    common: Value,
    /// Each has a length of 1. They are there even if they are not written yet.
    pub(super) normals: Vec<Vec3>,
    uv_sets: usize,
    count: usize,
    colours: Vec<[f32; 4]>,
    made_normals: Option<usize>,
    zero_uvs: Option<usize>,
    shown_colours: Option<usize>,
    hidden_colours: Option<usize>,
}

impl Attributes {
    /// `faces` are all that use the vertices.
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
        let (made_normals, zero_uvs, shown_colours, hidden_colours) = Default::default();
        let (uv_sets, count, colours) = (uv_sets.len(), positions.len(), vertices.colours.clone());
        Ok(Self {
            common,
            normals,
            uv_sets,
            count,
            colours,
            made_normals,
            zero_uvs,
            shown_colours,
            hidden_colours,
        })
    }

    pub(super) fn add_skin(&mut self, joints: usize, weights: usize) {
        (self.common["JOINTS_0"], self.common["WEIGHTS_0"]) = (joints.into(), weights.into());
    }

    /// The `attributes` of a primitive whose material has these needs.
    pub(super) fn for_material(&mut self, needs: Needs, output: &mut Output) -> Bounded<Value> {
        output.spend_entries(1 + self.uv_sets / 8)?;
        let mut attributes = self.common.clone();
        if needs.normals && attributes.get("NORMAL").is_none() {
            let normals = self.normals.iter().map(Vec3::to_array);
            attributes["NORMAL"] = once(&mut self.made_normals, || output.attribute(normals))?;
        }
        // Where a mesh lacks the coordinates, OGRE shows the corner of the image. glTF needs them.
        for number in self.uv_sets..needs.uv_sets {
            let zeros = || output.attribute(repeat_n([0.0; 2], self.count));
            attributes[format!("TEXCOORD_{number}")] = once(&mut self.zero_uvs, zeros)?;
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
            attributes["COLOR_0"] = once(&mut self.shown_colours, || output.attribute(decoded))?;
        } else {
            attributes["_COLOR_0"] = once(&mut self.hidden_colours, || output.attribute(colours))?;
        }
        Ok(attributes)
    }
}

fn once(accessor: &mut Option<usize>, write: impl FnOnce() -> Bounded<usize>) -> Bounded<Value> {
    Ok((*accessor.insert(accessor.map_or_else(write, Ok)?)).into())
}

/// The vector with a length of 1, however short or long it is, unless it has no direction.
pub(super) fn direction(vector: Vec3) -> Option<Vec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

/// A normal that is absent or has no direction is made from the triangles around its vertex.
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
