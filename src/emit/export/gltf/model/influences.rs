//! Chooses the four joints that move each vertex, in the same way as OGRE.

use foldhash::HashMap;

use crate::formats::mesh::{BoneWeight, Vertices};

/// The number of weights that OGRE keeps for a vertex. One glTF attribute holds the same number.
const MAX_WEIGHTS: usize = 4;

pub(super) struct Influences {
    pub(super) joints: Vec<[u16; MAX_WEIGHTS]>,
    pub(super) weights: Vec<[f32; MAX_WEIGHTS]>,
}

impl Influences {
    /// Returns the influences on `vertices`, or `None` if no bone moves any of them. `joints` maps
    /// each bone's handle to its joint.
    pub(super) fn of(vertices: &Vertices, joints: &HashMap<u16, u16>) -> Option<Self> {
        let known = vertices.weights.iter().filter(|share| joints.contains_key(&share.bone));
        // Among equal weights, OGRE drops the earliest.
        let mut all = Vec::from_iter(known.rev().copied());
        all.sort_by(|a, b| a.vertex.cmp(&b.vertex).then(b.weight.total_cmp(&a.weight)));
        let by_vertex = all.chunk_by(|a, b| a.vertex == b.vertex);
        let heaviest = by_vertex.map(|shares| &shares[..shares.len().min(MAX_WEIGHTS)]);

        // A vertex without weights follows the lowest-numbered bone that the other vertices use.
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

/// Returns the joints and weights of one vertex. glTF requires each joint to appear only once, and
/// the weights to be positive and add up to exactly 1.
fn blend(
    shares: &[BoneWeight],
    by_handle: &HashMap<u16, u16>,
) -> Option<([u16; MAX_WEIGHTS], [f32; MAX_WEIGHTS])> {
    let shares = shares.iter().filter(|share| share.weight > 0.0 && share.weight.is_finite());
    let total: f64 = shares.clone().map(|share| f64::from(share.weight)).sum();
    let (mut joints, mut weights, mut count) = ([0; MAX_WEIGHTS], [0.0; MAX_WEIGHTS], 0);
    for share in shares {
        let (joint, weight) = (by_handle[&share.bone], (f64::from(share.weight) / total) as f32);
        let slot = joints[..count].iter().position(|&other| other == joint).unwrap_or(count);
        if weight > 0.0 {
            (joints[slot], count) = (joint, count.max(slot + 1));
            weights[slot] += weight;
        }
    }
    weights[0] = 1.0 - weights[1..].iter().sum::<f32>();
    (count > 0).then_some((joints, weights))
}
