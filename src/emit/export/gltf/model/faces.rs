//! Converts a submesh's faces to plain lists, since not every engine supports strips and fans.

use glam::Vec3;

use crate::formats::mesh::{Submesh, Topology};

pub(super) struct Faces {
    /// 1 for points, 2 for lines and 3 for triangles.
    corners: usize,
    pub(super) indices: Vec<u32>,
    /// Whether any face was left out because a corner's index is out of range, or its position is
    /// not finite.
    pub(super) are_incomplete: bool,
}

impl Faces {
    /// Returns the faces of `submesh`, or `None` if only a shader can draw its topology.
    pub(super) fn of(submesh: &Submesh, positions: &[[f32; 3]]) -> Option<Self> {
        let in_order;
        let run = if submesh.indices.is_empty() {
            in_order = Vec::from_iter(0..positions.len() as u32);
            &in_order
        } else {
            &submesh.indices
        };
        let pairs = run.windows(2).map(|pair| [pair[0], pair[1]]);
        Some(match submesh.topology {
            Topology::PointList => Self::new(run.iter().map(|&index| [index]), positions),
            Topology::LineList => Self::new(run.as_chunks::<2>().0.iter().copied(), positions),
            Topology::LineStrip => Self::new(pairs, positions),
            Topology::TriangleList => Self::new(run.as_chunks::<3>().0.iter().copied(), positions),
            Topology::TriangleFan => {
                Self::new(pairs.skip(1).map(|[b, c]| [run[0], b, c]), positions)
            }
            Topology::TriangleStrip => {
                // Every other triangle of a strip has the opposite winding.
                let triangles = run.windows(3).enumerate().map(|(index, corners)| {
                    [corners[index % 2], corners[1 - index % 2], corners[2]]
                });
                Self::new(triangles, positions)
            }
            Topology::Other => return None,
        })
    }

    fn new<const N: usize>(faces: impl Iterator<Item = [u32; N]>, positions: &[[f32; 3]]) -> Self {
        let has_position = |index: &u32| {
            positions.get(*index as usize).is_some_and(|&position| Vec3::from(position).is_finite())
        };
        let mut kept = Self { corners: N, indices: Vec::new(), are_incomplete: false };
        for face in faces {
            let repeats_a_corner = (1..N).any(|corner| face[..corner].contains(&face[corner]));
            match face.iter().all(has_position) {
                true if repeats_a_corner => {}
                true => kept.indices.extend(face),
                false => kept.are_incomplete = true,
            }
        }
        kept
    }

    /// Returns glTF's primitive mode for these faces.
    pub(super) fn mode(&self) -> usize {
        match self.corners {
            1 => 0,
            2 => 1,
            _ => 4,
        }
    }

    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        if self.corners == 3 { self.indices.as_chunks().0 } else { &[] }
    }
}
