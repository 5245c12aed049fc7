//! The four joints that move each vertex, as OGRE picks them.

use foldhash::HashMap;

use crate::formats::mesh::{BoneWeight, Vertices};

/// OGRE keeps this many of a vertex's weights, and so does one attribute of glTF.
const MOST: usize = 4;

pub(super) struct Influences {
    pub(super) joints: Vec<[u16; MOST]>,
    pub(super) weights: Vec<[f32; MOST]>,
}

impl Influences {
    /// `None` if no bone moves any of the vertices. `joints` has the joint for each bone's handle.
    pub(super) fn of(vertices: &Vertices, joints: &HashMap<u16, u16>) -> Option<Self> {
        let known = vertices.weights.iter().filter(|share| joints.contains_key(&share.bone));
        // Of equal weights, OGRE drops the earliest.
        let mut all = Vec::from_iter(known.rev().copied());
        all.sort_by(|a, b| a.vertex.cmp(&b.vertex).then(b.weight.total_cmp(&a.weight)));
        let by_vertex = all.chunk_by(|a, b| a.vertex == b.vertex);
        let heaviest = by_vertex.map(|shares| &shares[..shares.len().min(MOST)]);

        // A vertex without weights follows the lowest bone that the others use.
        let lowest = joints[&heaviest.clone().flatten().map(|share| share.bone).min()?];
        let count = vertices.positions.len();
        let mut influences = Self {
            joints: vec![[lowest, 0, 0, 0]; count],
            weights: vec![[1.0, 0.0, 0.0, 0.0]; count],
        };
        for shares in heaviest.filter(|shares| (shares[0].vertex as usize) < count) {
            let vertex = shares[0].vertex as usize;
            if let Some(blend) = blend(shares, joints) {
                (influences.joints[vertex], influences.weights[vertex]) = blend;
            }
        }
        Some(influences)
    }
}

/// glTF wants each joint once, and weights above 0 that add up to exactly 1.
fn blend(
    shares: &[BoneWeight],
    by_handle: &HashMap<u16, u16>,
) -> Option<([u16; MOST], [f32; MOST])> {
    let shares = shares.iter().filter(|share| share.weight > 0.0 && share.weight.is_finite());
    let total: f64 = shares.clone().map(|share| f64::from(share.weight)).sum();
    let (mut joints, mut weights, mut count) = ([0; MOST], [0.0; MOST], 0);
    for share in shares {
        let (joint, weight) = (by_handle[&share.bone], (f64::from(share.weight) / total) as f32);
        let place = joints[..count].iter().position(|&other| other == joint).unwrap_or(count);
        if weight > 0.0 {
            (joints[place], count) = (joint, count.max(place + 1));
            weights[place] += weight;
        }
    }
    weights[0] = 1.0 - weights[1..].iter().sum::<f32>();
    (count > 0).then_some((joints, weights))
}
