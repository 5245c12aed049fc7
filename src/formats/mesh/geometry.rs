//! The vertices, indices and edges of a binary mesh.

use foldhash::HashMap;

use super::chunks::{Chunks, Format, MeshResult};
use super::contents::MeshFault;
use super::data::{Geometry, Vertices};
use super::elements::{COLOUR, Element, NORMAL, POSITION, Storage, UV, Unpacker};

const DECLARATION: u16 = 0x5100;
const ELEMENT: u16 = 0x5110;
const BUFFER: u16 = 0x5200;
const BUFFER_DATA: u16 = 0x5210;
const OLD_NORMALS: u16 = 0x5100;
const OLD_COLOURS: u16 = 0x5200;
const OLD_COORDINATES: u16 = 0x5300;
const EDGES_OF_LEVEL: u16 = 0xb100;
const EDGE_GROUP: u16 = 0xb110;

const TRIANGLE_SIZE: u64 = 48;
const EDGE_SIZE: u64 = 25;

/// The layout of a vertex in one buffer.
#[derive(Default)]
struct Declaration {
    size: u64,
    elements: Vec<Element>,
}

impl Chunks<'_, '_> {
    /// Reads a set of vertices. Also returns their number, which is known even if the data is
    /// skipped.
    pub(super) fn vertices(
        &mut self,
        is_shared: bool,
        geometry: &mut Geometry,
    ) -> MeshResult<(u64, Vertices)> {
        self.coordinates.start_vertices(is_shared);
        let count = self.count()?;
        let mut unpacker = Unpacker::new(self.is_big_endian, self.types);
        if self.format < Format::Of1_30 {
            self.old_buffers(count, &mut unpacker)?;
        } else if !self.buffers(count, is_shared, &mut unpacker)? {
            return Ok((0, Vertices::default()));
        }
        let mut vertices = unpacker.finish(geometry);
        if self.format == Format::Of1_10 {
            vertices.uv_sets.iter_mut().flatten().for_each(|[_, v]| *v = 1.0 - *v);
        }
        Ok((count, vertices))
    }

    /// Reads the vertex buffers. Returns `false` for shared vertices that have no data, which OGRE
    /// ignores.
    fn buffers(
        &mut self,
        count: u64,
        is_shared: bool,
        unpacker: &mut Unpacker,
    ) -> MeshResult<bool> {
        let mut declarations = HashMap::<u16, Declaration>::default();
        loop {
            if self.accept(DECLARATION)? {
                while self.accept(ELEMENT)? {
                    let declaration = declarations.entry(self.u16()?).or_default();
                    let storage = Storage::from_id(self.u16()?, self.types);
                    let (semantic, offset, index) = (self.u16()?, self.u16()?.into(), self.u16()?);
                    self.coordinates.element(semantic);
                    declaration.size += storage.size();
                    self.keep(
                        &mut declaration.elements,
                        Element { storage, semantic, index, offset },
                    );
                }
            } else if self.accept(BUFFER)? {
                let (declaration, size) =
                    (declarations.entry(self.u16()?).or_default(), self.u16()?);
                if is_shared && self.peek()?.is_some_and(|id| id != BUFFER_DATA) {
                    self.enter()?;
                    return self.skip(self.claimed_length).map(|()| false);
                }
                self.expect(BUFFER_DATA, "the data of a vertex buffer")?;
                if declaration.size != u64::from(size) {
                    let how = "its vertex size does not match the sizes of the element types in \
                        this version";
                    return Err(MeshFault::damaged(how));
                }
                let buffer = self.block(count * declaration.size)?;
                for element in declaration.elements.drain(..) {
                    unpacker.take(element, &buffer, size.into())?;
                }
            } else {
                return Ok(true);
            }
        }
    }

    /// Reads the vertex buffers of the oldest formats, where each element has its own buffer and
    /// the positions come first.
    fn old_buffers(&mut self, count: u64, unpacker: &mut Unpacker) -> MeshResult {
        let (mut storage, mut semantic, mut index) = (Storage::floats(3), POSITION, 0_u16);
        loop {
            let (element, size) = (Element { storage, semantic, index, offset: 0 }, storage.size());
            unpacker.take(element, &self.block(count * size)?, size as usize)?;
            index = index.saturating_add(1);
            (storage, semantic) = if self.accept(OLD_NORMALS)? {
                (Storage::floats(3), NORMAL)
            } else if self.accept(OLD_COLOURS)? {
                (Storage::COLOUR, COLOUR)
            } else if self.accept(OLD_COORDINATES)? {
                self.coordinates.element(UV);
                (Storage::floats(self.u16()?), UV)
            } else {
                return Ok(());
            };
        }
    }

    /// Reads the number of indices, a flag for their width, and the indices.
    pub(super) fn indices(&mut self) -> MeshResult<Vec<u32>> {
        let count = self.count()?;
        self.counted_indices(count)
    }

    /// Reads a flag for the width of the indices, followed by `count` indices.
    pub(super) fn counted_indices(&mut self, count: u64) -> MeshResult<Vec<u32>> {
        let are_wide = self.flag()?;
        let bytes = self.block(count * if are_wide { 4 } else { 2 })?;
        let (wide, narrow) = (bytes.as_chunks().0.iter(), bytes.as_chunks().0.iter());
        Ok(match (are_wide, self.is_big_endian) {
            (true, true) => wide.map(|index| u32::from_be_bytes(*index)).collect(),
            (true, false) => wide.map(|index| u32::from_le_bytes(*index)).collect(),
            (false, true) => narrow.map(|index| u16::from_be_bytes(*index).into()).collect(),
            (false, false) => narrow.map(|index| u16::from_le_bytes(*index).into()).collect(),
        })
    }

    /// Skips one submesh's indices at one level of detail, which may share an earlier level's
    /// buffer.
    pub(super) fn skip_shareable_indices(&mut self) -> MeshResult {
        self.skip(8)?;
        if self.u32()? != u32::MAX {
            return Ok(());
        }
        let (are_wide, count) = (self.flag()?, self.count()?);
        self.skip(count * if are_wide { 4 } else { 2 })
    }

    pub(super) fn skip_edge_lists(&mut self) -> MeshResult {
        let (closed_flag, group_header) =
            if self.format > Format::Of1_30 { (1, 12) } else { (0, 4) };
        while self.accept(EDGES_OF_LEVEL)? {
            let (_level, is_manual) = (self.u16()?, self.flag()?);
            if is_manual {
                continue;
            }
            self.skip(closed_flag)?;
            let (triangles, groups) = (self.count()?, self.count()?);
            self.skip(triangles * TRIANGLE_SIZE)?;
            for _ in 0..groups {
                self.expect(EDGE_GROUP, "a group of edges")?;
                self.skip(group_header)?;
                let edges = self.count()?;
                self.skip(edges * EDGE_SIZE)?;
            }
        }
        Ok(())
    }
}
