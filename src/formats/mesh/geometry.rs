//! Passes over the parts of a binary mesh that hold no name: vertices, edges, poses and animations.

use foldhash::HashMap;

use super::chunks::{Chunks, Format, Step};
use super::contents::MeshFault;
use super::coordinates::COORDINATES;
use crate::Dialect;

const DECLARATION: u16 = 0x5100;
const ELEMENT: u16 = 0x5110;
const BUFFER: u16 = 0x5200;
const BUFFER_DATA: u16 = 0x5210;
const OLD_NORMALS: u16 = 0x5100;
const OLD_COLOURS: u16 = 0x5200;
const OLD_COORDINATES: u16 = 0x5300;
const EDGES_OF_LEVEL: u16 = 0xb100;
const EDGE_GROUP: u16 = 0xb110;
const POSE: u16 = 0xc100;
const POSE_VERTEX: u16 = 0xc111;
const ANIMATION: u16 = 0xd100;
const ANIMATION_BASE: u16 = 0xd105;
const TRACK: u16 = 0xd110;
const MORPH_FRAME: u16 = 0xd111;
const POSE_FRAME: u16 = 0xd112;
const POSE_WEIGHT: u16 = 0xd113;

const FLOAT: u64 = 4;
const VECTOR: u64 = 3 * FLOAT;
const TRIANGLE: u64 = 48;
const EDGE: u64 = 25;

/// The bytes of one element of a vertex, by the number of its type. An unknown type has none.
fn element_size(element_type: u16, dialect: Dialect) -> u64 {
    let number = u64::from(element_type);
    match element_type {
        0..=3 => 4 * (number + 1),
        5..=8 => 2 * (number - 4),
        12..=15 => 8 * (number - 11),
        16..=19 => 2 * (number - 15),
        20..=27 => 4 * (number % 4 + 1),
        4 | 9..=11 | 28..=31 | 33 => 4,
        32 | 34 => 8,
        35 if dialect.has_packed_vertices() => 4,
        // Ogre-Next has other types under these numbers: two and four half floats.
        35 | 36 if dialect.reads_v2_meshes() => 4 * (number - 34),
        36..=39 if dialect.has_packed_vertices() => 2 * (number - 35),
        _ => 0,
    }
}

impl Chunks<'_, '_> {
    /// Returns how many vertices there are.
    pub(super) fn skip_vertices(&mut self, is_shared: bool, dialect: Dialect) -> Step<u64> {
        self.coordinates.start_vertices(is_shared);
        let count = self.count()?;
        if self.format < Format::Of1_30 {
            return self.skip_old_vertices(count).map(|()| count);
        }
        let mut declared_sizes = HashMap::<u16, u64>::default();
        loop {
            if self.accept(DECLARATION)? {
                while self.accept(ELEMENT)? {
                    let (buffer, element_type) = (self.u16()?, self.u16()?);
                    *declared_sizes.entry(buffer).or_default() +=
                        element_size(element_type, dialect);
                    let meaning = self.u16()?;
                    self.coordinates.element(meaning);
                    self.skip(4)?;
                }
            } else if self.accept(BUFFER)? {
                let (buffer, size) = (self.u16()?, u64::from(self.u16()?));
                // OGRE does without shared vertices that have no data.
                if is_shared && self.peek()?.is_some_and(|id| id != BUFFER_DATA) {
                    self.enter()?;
                    return self.skip(self.claimed_length).map(|()| 0);
                }
                self.expect(BUFFER_DATA, "the data of a vertex buffer")?;
                if declared_sizes.get(&buffer).copied().unwrap_or(0) != size {
                    let how =
                        "its vertices are not of the size that this version gives their types";
                    return Err(MeshFault::damaged(how));
                }
                self.skip(count * size)?;
            } else {
                return Ok(count);
            }
        }
    }

    fn skip_old_vertices(&mut self, count: u64) -> Step {
        let mut size = VECTOR;
        loop {
            self.skip(count * size)?;
            size = if self.accept(OLD_NORMALS)? {
                VECTOR
            } else if self.accept(OLD_COLOURS)? {
                4
            } else if self.accept(OLD_COORDINATES)? {
                self.coordinates.element(COORDINATES);
                FLOAT * u64::from(self.u16()?)
            } else {
                return Ok(());
            };
        }
    }

    /// A count of indices, a flag for their width, and the indices.
    pub(super) fn skip_indices(&mut self) -> Step {
        let (count, are_wide) = (self.count()?, self.flag()?);
        self.skip(count * if are_wide { 4 } else { 2 })
    }

    /// One submesh's indices at one level of detail, which can share an earlier level's buffer.
    pub(super) fn skip_shareable_indices(&mut self) -> Step {
        self.skip(8)?;
        if self.u32()? != u32::MAX {
            return Ok(());
        }
        let (are_wide, count) = (self.flag()?, self.count()?);
        self.skip(count * if are_wide { 4 } else { 2 })
    }

    pub(super) fn skip_edge_lists(&mut self) -> Step {
        let (closed_flag, group_header) =
            if self.format > Format::Of1_30 { (1, 12) } else { (0, 4) };
        while self.accept(EDGES_OF_LEVEL)? {
            let (_level, is_manual) = (self.u16()?, self.flag()?);
            if is_manual {
                continue;
            }
            self.skip(closed_flag)?;
            let (triangles, groups) = (self.count()?, self.count()?);
            self.skip(triangles * TRIANGLE)?;
            for _ in 0..groups {
                self.expect(EDGE_GROUP, "a group of edges")?;
                self.skip(group_header)?;
                let edges = self.count()?;
                self.skip(edges * EDGE)?;
            }
        }
        Ok(())
    }

    pub(super) fn skip_poses(&mut self) -> Step {
        while self.accept(POSE)? {
            let (_name, _target) = (self.name()?, self.u16()?);
            let size = self.size_of_moved_vertex()?;
            self.skip_each(POSE_VERTEX, 4 + size)?;
        }
        Ok(())
    }

    /// Later formats have a flag for normals.
    fn size_of_moved_vertex(&mut self) -> Step<u64> {
        Ok(if self.format >= Format::Of1_8 && self.flag()? { 2 * VECTOR } else { VECTOR })
    }

    /// `vertex_counts` has the shared vertices first, and then those of each submesh.
    pub(super) fn skip_animations(&mut self, vertex_counts: &[u64]) -> Step {
        while self.accept(ANIMATION)? {
            self.name()?;
            self.skip(FLOAT)?;
            if self.accept(ANIMATION_BASE)? {
                self.name()?;
                self.skip(FLOAT)?;
            }
            while self.accept(TRACK)? {
                let (_track_type, target) = (self.u16()?, usize::from(self.u16()?));
                let vertices = vertex_counts.get(target).copied();
                self.skip_frames(vertices.ok_or(MeshFault::damaged("it animates no submesh"))?)?;
            }
        }
        Ok(())
    }

    fn skip_frames(&mut self, vertices: u64) -> Step {
        loop {
            if self.accept(MORPH_FRAME)? {
                self.skip(FLOAT)?;
                let size = self.size_of_moved_vertex()?;
                self.skip(vertices * size)?;
            } else if self.accept(POSE_FRAME)? {
                self.skip(FLOAT)?;
                self.skip_each(POSE_WEIGHT, 2 + FLOAT)?;
            } else {
                return Ok(());
            }
        }
    }
}
