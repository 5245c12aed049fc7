//! The poses of a binary mesh, and the animations that move its vertices without bones.

use super::chunks::{Chunks, Format, MeshResult};
use super::contents::MeshFault;
use super::data::{Animation, Pose, PoseVertex, VertexKeyframe, VertexTrack};
use super::elements::{Storage, first};

const POSE: u16 = 0xc100;
const POSE_VERTEX: u16 = 0xc111;
const ANIMATION: u16 = 0xd100;
const ANIMATION_BASE: u16 = 0xd105;
const TRACK: u16 = 0xd110;
const MORPH_FRAME: u16 = 0xd111;
const POSE_FRAME: u16 = 0xd112;
const POSE_WEIGHT: u16 = 0xd113;

/// The size of three floats.
const VECTOR_SIZE: usize = 12;

impl Chunks<'_, '_> {
    pub(super) fn poses(&mut self, poses: &mut Vec<Pose>) -> MeshResult {
        while self.accept(POSE)? {
            let (name, vertex_set) = (self.name()?, self.u16()?.into());
            let (has_normals, mut vertices) = (self.has_moved_normals()?, Vec::new());
            while self.accept(POSE_VERTEX)? {
                let (vertex, offset) = (self.u32()?, self.floats()?);
                let normal = has_normals.then(|| self.floats()).transpose()?;
                self.keep(&mut vertices, PoseVertex { vertex, offset, normal });
            }
            self.keep(poses, Pose { name, vertex_set, vertices });
        }
        Ok(())
    }

    /// Reads the flag that says whether normals are included. Formats before 1.8 have no such flag.
    fn has_moved_normals(&mut self) -> MeshResult<bool> {
        Ok(self.format >= Format::Of1_8 && self.flag()?)
    }

    /// Reads the vertex animations. `vertex_counts` has the number of shared vertices, followed by
    /// the number in each submesh.
    pub(super) fn animations(
        &mut self,
        vertex_counts: &[u64],
        animations: &mut Vec<Animation<VertexTrack>>,
    ) -> MeshResult {
        while self.accept(ANIMATION)? {
            let mut animation = Animation::new(self.name()?, self.f32()?);
            if self.accept(ANIMATION_BASE)? {
                animation.base = Some((self.name()?, self.f32()?));
            }
            while self.accept(TRACK)? {
                let (_track_type, vertex_set) = (self.u16()?, usize::from(self.u16()?));
                let vertices = vertex_counts.get(vertex_set).copied();
                let vertices = vertices.ok_or(MeshFault::damaged(
                    "an animation refers to a submesh that does not exist",
                ))?;
                let keyframes = self.keyframes(vertices)?;
                self.keep(&mut animation.tracks, VertexTrack { vertex_set, keyframes });
            }
            self.keep(animations, animation);
        }
        Ok(())
    }

    fn keyframes(&mut self, vertices: u64) -> MeshResult<Vec<VertexKeyframe>> {
        let mut keyframes = Vec::new();
        loop {
            let keyframe = if self.accept(MORPH_FRAME)? {
                self.morph_keyframe(vertices)?
            } else if self.accept(POSE_FRAME)? {
                self.pose_keyframe()?
            } else {
                return Ok(keyframes);
            };
            self.keep(&mut keyframes, keyframe);
        }
    }

    fn morph_keyframe(&mut self, vertices: u64) -> MeshResult<VertexKeyframe> {
        let (time, has_normals) = (self.f32()?, self.has_moved_normals()?);
        let stride = if has_normals { 2 * VECTOR_SIZE } else { VECTOR_SIZE };
        let buffer = self.block(vertices * stride as u64)?;
        let vectors_at = |offset: usize| {
            let vectors =
                buffer.chunks_exact(stride).map(|vertex| &vertex[offset..][..VECTOR_SIZE]);
            vectors
                .map(|bytes| first(Storage::floats(3).decode(bytes, self.is_big_endian)))
                .collect()
        };
        let normals = if has_normals { vectors_at(VECTOR_SIZE) } else { Vec::new() };
        Ok(VertexKeyframe { time, poses: Vec::new(), positions: vectors_at(0), normals })
    }

    fn pose_keyframe(&mut self) -> MeshResult<VertexKeyframe> {
        let mut keyframe = VertexKeyframe { time: self.f32()?, ..VertexKeyframe::default() };
        while self.accept(POSE_WEIGHT)? {
            let influence = (self.u16()?.into(), self.f32()?);
            self.keep(&mut keyframe.poses, influence);
        }
        Ok(keyframe)
    }
}
