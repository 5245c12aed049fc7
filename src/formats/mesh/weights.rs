//! Counts the bones that move each vertex of a binary mesh.

use foldhash::HashMap;

use super::chunks::{Chunks, MeshResult, Wanted};
use super::contents::BadWeights;
use super::data::{BoneWeight, Vertices};

/// The number of weights that OGRE keeps for a vertex.
const MAX_WEIGHTS: u8 = 4;

/// The size of a bone's handle and a weight.
const BONE_AND_WEIGHT: u64 = 6;

/// The number of weights for each vertex of one buffer. Vertices without weights have no entry.
#[derive(Default)]
pub(super) struct Weights(HashMap<u32, u8>);

impl Weights {
    /// Reads the body of one bone assignment.
    pub(super) fn read(
        &mut self,
        chunks: &mut Chunks<'_, '_>,
        vertices: &mut Vertices,
    ) -> MeshResult {
        let vertex = chunks.u32()?;
        let count = self.0.entry(vertex).or_default();
        *count = count.saturating_add(1);
        if chunks.wanted == Wanted::Names {
            return chunks.skip(BONE_AND_WEIGHT);
        }
        vertices.weights.push(BoneWeight { vertex, bone: chunks.u16()?, weight: chunks.f32()? });
        Ok(())
    }

    /// Adds the numbers of vertices with no weights or too many to `bad`. Like OGRE, this ignores a
    /// buffer that has no weights at all.
    pub(super) fn add_to(&self, bad: &mut BadWeights, vertices: u64) {
        if self.0.is_empty() {
            return;
        }
        let counts = self.0.iter().filter(|(vertex, _)| u64::from(**vertex) < vertices);
        bad.with_none += vertices - counts.clone().count() as u64;
        bad.with_too_many += counts.filter(|(_, count)| **count > MAX_WEIGHTS).count() as u64;
    }
}
